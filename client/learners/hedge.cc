// Hedge: draw from p = softmin(η, L), see the whole cost c, and set L += c.
#include "client/learners/learners.h"
#include "client/learners/learning_rate.h"
#include "client/learners/softmin.h"

namespace arena {
namespace {

class Hedge final : public Learner {
 public:
  Hedge(const Game& game, LearningRate rate)
      : range_(game.loss_range()), rate_(rate), weights_(game.width(), rate.At(round_)) {}

  Decision Act(Round /*round*/, Rng& rng) override { return weights_.Draw(rng); }

  void Observe(const Feedback& feedback) override {
    weights_.AddToAll([&](uint32_t arm) { return range_.ToUnit(feedback.cost[arm]); },
                      rate_.At(++round_));
  }

 private:
  Interval range_;
  LearningRate rate_;
  Round round_ = 1;  // Its own count, as a stand-in joins late.
  Softmin weights_;
};

Result<LearnerPtr> MakeHedge(const Args& args, const Game& game) {
  const double log_n = std::log(game.width());
  const auto rate =
      LearningRate::From(args, std::sqrt(8 * log_n / game.rounds), 2 * std::sqrt(log_n));
  return PerLane(game, Hedge(game, rate));
}

std::optional<double> HedgeBound(const Args& args, const Game& game) {
  const double n = game.width();
  const double t = game.rounds;
  return std::sqrt(t * std::log(n) / (args.Text("rate") == "anytime" ? 1 : 2));
}

}  // namespace

LearnerRow HedgeRow() {
  return {.name = "hedge",
          .summary = "Exponential weights on each arm's total cost.",
          .source = "Freund and Schapire 1997",
          .guarantee = "√(T ln n / 2); with rate=anytime, √(T ln n)",
          .bound = HedgeBound,
          .holds = Holds::kAdaptive,
          .needs = {.arms = true, .full_feedback = true},
          .params = LearningRate::Params(),
          .estimate = EstimateVectors<Softmin::kDoublesPerArm>,
          .make = MakeHedge};
}

}  // namespace arena
