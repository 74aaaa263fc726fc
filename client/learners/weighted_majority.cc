// Weighted majority: every arm starts with weight 1, and a cost c multiplies it by 1 - (1 - β) c,
// so a whole mistake multiplies it by β. Play an arm in proportion to its weight, or the heaviest.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "client/learners/draw_arm.h"
#include "client/learners/learners.h"

namespace arena {
namespace {

// A weight is a fraction times a power of two of its own, so a round only multiplies, and an arm
// that has fallen further behind than a double can say may still come back.
class WeightedMajority final : public Learner {
 public:
  WeightedMajority(const Game& game, double beta, bool heaviest)
      : range_(game.loss_range()),
        penalty_(1 - beta),
        heaviest_(heaviest),
        period_(static_cast<Round>(kMostFall / std::max(1e-6, -std::log2(beta)))),
        fractions_(game.width(), 1),
        exponents_(game.width()),
        scales_(fractions_),
        weights_(fractions_) {}

  Decision Act(Round /*round*/, Rng& rng) override {
    if (heaviest_) return std::ranges::max_element(weights_) - weights_.begin();
    return DrawArm(weights_, std::accumulate(weights_.begin(), weights_.end(), 0.0), rng);
  }

  void Observe(const Feedback& feedback) override {
    if (++observed_ % period_ == 0) Rescale();
    // Copies cannot alias the weights, so the loop vectorises.
    const Interval range = range_;
    const double penalty = penalty_;
    for (size_t arm = 0; arm < weights_.size(); ++arm) {
      fractions_[arm] *= 1 - penalty * range.ToUnit(feedback.cost[arm]);
      weights_[arm] = fractions_[arm] * scales_[arm];
    }
  }

 private:
  // In powers of two. Together they keep subnormal numbers out.
  static constexpr int kMostFall = 300;  // Of a fraction, in a period.
  static constexpr int kMostLag = 700;   // An arm further behind has weight 0 for the period.

  void Rescale() {
    for (size_t arm = 0; arm < weights_.size(); ++arm) {
      int exponent = 0;
      fractions_[arm] = std::frexp(fractions_[arm], &exponent);
      exponents_[arm] += exponent;
    }
    const int64_t lead = std::ranges::max(exponents_);
    for (size_t arm = 0; arm < weights_.size(); ++arm) {
      const int64_t lag = lead - exponents_[arm];
      scales_[arm] = lag > kMostLag ? 0 : std::ldexp(1.0, static_cast<int>(-lag));
    }
  }

  Interval range_;
  double penalty_;
  bool heaviest_;
  Round period_;
  Round observed_ = 0;
  std::vector<double> fractions_;
  std::vector<int64_t> exponents_;
  std::vector<double> scales_;  // 2^exponent, over the greatest such.
  std::vector<double> weights_;
};

Result<LearnerPtr> MakeWeightedMajority(const Args& args, const Game& game) {
  const double tuned = 1 - std::min(0.5, std::sqrt(std::log(game.width()) / game.rounds));
  return PerLane(
      game, WeightedMajority(game, args.NumberOr("beta", tuned), args.Text("play") == "heaviest"));
}

std::optional<double> WeightedMajorityBound(const Args& args, const Game& game) {
  if (args.Text("play") == "heaviest") return std::nullopt;
  return 2 * std::sqrt(game.rounds * std::log(game.width()));
}

}  // namespace

LearnerRow WeightedMajorityRow() {
  return {.name = "weighted-majority",
          .summary = "Each arm has a weight, which a mistake multiplies by beta.",
          .source = "Littlestone and Warmuth 1994",
          .guarantee = "2 √(T ln n); none with play=heaviest",
          .bound = WeightedMajorityBound,
          .holds = Holds::kAdaptive,
          .needs = {.arms = true, .full_feedback = true},
          .params = {Param::Number("beta", {1e-9, 1},
                                   "what a mistake leaves of a weight; by default, the theory's"),
                     Param::Choice("play", {"random", "heaviest"},
                                   "draw an arm by weight, or follow the heaviest")},
          .estimate = EstimateVectors<4>,
          .make = MakeWeightedMajority};
}

}  // namespace arena
