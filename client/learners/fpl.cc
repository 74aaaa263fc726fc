// Follow the perturbed leader: draw z uniformly from [0, 1/ε]^d, play the best decision for L + z,
// see the whole cost c, and set L += c. As z ≥ 0, it makes no cost negative.
#include <algorithm>
#include <cmath>

#include "client/learners/learners.h"
#include "client/learners/learning_rate.h"
#include "client/learners/perturbed_leader.h"
#include "game/game_estimate.h"

namespace arena {
namespace {

class Fpl final : public Learner {
 public:
  Fpl(const Game& game, Interval scale, LearningRate epsilon, bool fresh)
      : space_(game.space),
        scale_(scale),
        epsilon_(epsilon),
        totals_(space_->dimension()),
        perturbed_(totals_.size()),
        kept_noise_(fresh ? 0 : totals_.size()) {}

  void Start(Rng& rng) override {
    for (double& z : kept_noise_) z = rng.Uniform();
  }

  Decision Act(Round /*round*/, Rng& rng) override {
    const double epsilon = epsilon_.At(++round_);
    if (kept_noise_.empty()) Perturb(totals_, epsilon, rng, perturbed_);
    for (size_t i = 0; i < kept_noise_.size(); ++i) {
      perturbed_[i] = totals_[i] + kept_noise_[i] / epsilon;
    }
    return space_->Minimise(perturbed_);
  }

  void Observe(const Feedback& feedback) override {
    const Interval scale = scale_;  // A copy cannot alias the totals, so the loop vectorises.
    for (size_t i = 0; i < totals_.size(); ++i) totals_[i] += scale.ToUnit(feedback.cost[i]);
  }

 private:
  std::shared_ptr<const Space> space_;
  Interval scale_;
  LearningRate epsilon_;
  Round round_ = 0;  // Its own count, as a stand-in joins late.
  std::vector<double> totals_;
  std::vector<double> perturbed_;
  std::vector<double> kept_noise_;  // Empty if the noise is fresh.
};

// Kalai and Vempala's √(D/(BA)) for scaled costs: D is the ℓ1 diameter, B the spread, and A ≥ ‖c‖₁.
double OneRoundEpsilon(const Space& space, Interval scale) {
  if (space.spread() == 0 || scale.width() == 0) return 1;  // No decision is better than another.
  double l1_norm = 0;
  for (const Interval& bounds : space.cost_set().bounds) {
    l1_norm += Interval{scale.ToUnit(bounds.low), scale.ToUnit(bounds.high)}.magnitude();
  }
  if (const std::optional<double> norm = space.cost_set().max_norm) {
    l1_norm = std::min(l1_norm, std::sqrt(space.dimension()) * *norm / scale.width());
  }
  const double spread = space.spread() / scale.width();
  return std::clamp(std::sqrt(space.l1_diameter() / (spread * l1_norm)), kNoiseRates.low,
                    kNoiseRates.high);
}

Result<LearnerPtr> MakeFpl(const Args& args, const Game& game) {
  const Interval scale = CoordinateScale(*game.space);
  const bool anytime = args.Text("rate") == "anytime";
  const double tuned = OneRoundEpsilon(*game.space, scale) / std::sqrt(anytime ? 2 : game.rounds);
  const LearningRate epsilon = {args.NumberOr("epsilon", tuned), anytime};
  return PerLane(game, Fpl(game, scale, epsilon, args.Text("noise") == "fresh"));
}

std::optional<double> FplBound(const Args& args, const Game& game) {
  if (args.Text("rate") == "anytime" || args.Text("noise") == "once") return std::nullopt;
  const Interval scale = CoordinateScale(*game.space);
  const double epsilon = OneRoundEpsilon(*game.space, scale);
  if (epsilon == kNoiseRates.low || epsilon == kNoiseRates.high)
    return std::nullopt;  // It was clamped.
  // At the theory's ε, the two terms of εBAT + D/ε are equal.
  const double scaled = 2 * game.space->l1_diameter() * std::sqrt(game.rounds) / epsilon;
  return scaled * scale.width() / game.loss_range().width();
}

BotEstimate EstimateFpl(const Args& /*args*/, const Game& game) {
  BotEstimate estimate = EstimateVectorBot(game, 3);
  estimate.lane_work += EstimateSpace(game).oracle_work;
  return estimate;
}

}  // namespace

LearnerRow FplRow() {
  return {.name = "fpl",
          .summary = "Follows the perturbed leader: the best decision for past costs plus noise.",
          .source = "Hannan 1957; Kalai and Vempala 2005. The anytime rate is a reconstruction",
          .guarantee = "2√(DAT), for ℓ1 diameter D and costs of ℓ1 norm A; on arms, 2√(2nT)",
          .bound = FplBound,
          .holds = Holds::kAdaptive,
          .needs = {.full_feedback = true},
          .params = {EpsilonParam(),
                     Param::Choice("rate", {"horizon", "anytime"},
                                   "one epsilon, tuned to the game's length, or Hannan's "
                                   "epsilon/√t in round t"),
                     Param::Choice("noise", {"fresh", "once"},
                                   "a new draw each round, or one for the whole game, which an "
                                   "adaptive adversary can exploit")},
          .estimate = EstimateFpl,
          .make = MakeFpl};
}

}  // namespace arena
