#include "client/learners/exp3ix.h"

#include "client/learners/learners.h"

namespace arena {
namespace {

double Exp3IxHorizonRate(const Game& game) {
  const double n = game.width();
  return std::sqrt(2 * std::log(n + 1) / (n * game.rounds));
}

// A lane that lost nothing has nothing to learn, and no processor can predict which did. So the
// lanes are sorted without a branch, and each kind learns in a run of its own.
class Exp3IxLanes final : public BatchLearner {
 public:
  Exp3IxLanes(const Game& game, const Exp3Ix& first)
      : least_loss_(game.loss_range().low),
        lanes_(game.lanes, first),
        arms_(game.lanes),
        order_(game.lanes) {}

  void Act(Round /*round*/, std::span<Rng> rngs, Decisions& decisions) override {
    for (size_t lane = 0; lane < arms_.size(); ++lane) arms_[lane] = lanes_[lane].Draw(rngs[lane]);
    decisions.indices = arms_;
  }

  void Observe(const Observation& observation) override {
    const std::vector<double>& losses = observation.losses;
    for (size_t lane = 0, losers = 0; lane < losses.size(); ++lane) {
      order_[losers] = order_[losses.size() - 1 - (lane - losers)] = lane;
      losers += losses[lane] > least_loss_ ? 1 : 0;
    }
    for (const uint32_t lane : order_) lanes_[lane].Learn(arms_[lane], losses[lane]);
  }

 private:
  double least_loss_;
  std::vector<Exp3Ix> lanes_;
  std::vector<uint32_t> arms_;
  std::vector<uint32_t> order_;
};

Result<LearnerPtr> MakeExp3Ix(const Args& args, const Game& game) {
  const double n = game.width();
  const auto rate = LearningRate::From(args, Exp3IxHorizonRate(game), std::sqrt(std::log(n) / n));
  return std::make_unique<Exp3IxLanes>(game, Exp3Ix(game, rate));
}

}  // namespace

Exp3Ix::Exp3Ix(const Game& game) : Exp3Ix(game, {.eta = Exp3IxHorizonRate(game)}) {}

namespace {

std::optional<double> Exp3IxBound(const Args& args, const Game& game) {
  if (args.Text("rate") == "anytime") return std::nullopt;
  const double n = game.width();
  const double t = game.rounds;
  const double log = std::log(n + 1);
  return std::sqrt(8 * n * t * log) + std::sqrt(n * t / (2 * log)) + log + 1;
}

}  // namespace

LearnerRow Exp3IxRow() {
  return {.name = "exp3ix",
          .summary = "Exp3 with implicit exploration: slightly low estimates, of small variance.",
          .source = "Neu 2015",
          .guarantee = "√(8nT ln(n+1)) + √(nT / (2 ln(n+1))) + ln(n+1) + 1, with rate=horizon",
          .bound = Exp3IxBound,
          .holds = Holds::kAdaptive,
          .needs = {.arms = true},
          .params = LearningRate::Params(),
          .estimate = EstimateVectors<Softmin::kDoublesPerArm>,
          .make = MakeExp3Ix};
}

}  // namespace arena
