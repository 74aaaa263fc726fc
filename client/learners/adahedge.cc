#include "client/learners/adahedge.h"

#include <algorithm>
#include <cmath>

#include "client/learners/learners.h"

namespace arena {

AdaHedge::AdaHedge(const Game& game)
    : range_(game.loss_range()),
      log_arms_(std::log(game.width())),
      sums_(game.width()),
      weights_(game.width(), 1),
      total_(game.width()) {}

double AdaHedge::Reweigh() {
  constexpr double kMostExponent = 400;  // Smaller weights count as 0: subnormal numbers are slow.
  total_ = 0;
  for (size_t i = 0; i < sums_.size(); ++i) {
    const double exponent = sums_[i] > 0 ? sums_[i] / temperature_ : 0;
    weights_[i] = exponent > kMostExponent ? 0 : std::exp(-exponent);
    total_ += weights_[i];
  }
  return -temperature_ * std::log(total_);
}

void AdaHedge::Observe(const Feedback& feedback) {
  double expected_loss = 0;
  for (uint32_t arm = 0; arm < sums_.size(); ++arm) {
    const double cost = range_.ToUnit(feedback.cost[arm]);
    expected_loss += Probability(arm) * cost;
    sums_[arm] += cost;
  }
  const double least = std::ranges::min(sums_);
  for (double& sum : sums_) sum -= least;

  const double before = soft_minimum_;
  soft_minimum_ = Reweigh();
  const double mix_loss = least + soft_minimum_ - before;
  if (expected_loss > mix_loss) {  // Never so on one arm, where ln n is 0.
    temperature_ += (expected_loss - mix_loss) / log_arms_;
    soft_minimum_ = Reweigh();
  }
}

namespace {

std::optional<double> AdaHedgeBound(const Args& /*args*/, const Game& game) {
  const double log_n = std::log(game.width());
  return std::sqrt(game.rounds * log_n) + 4 * log_n / 3 + 2;
}

}  // namespace

LearnerRow AdaHedgeRow() {
  return {.name = "adahedge",
          .summary = "Hedge that sets its own rate from how hard the costs have been.",
          .source = "de Rooij, van Erven, Grünwald and Koolen 2014",
          .guarantee = "√(T ln n) + (4/3) ln n + 2",
          .bound = AdaHedgeBound,
          .holds = Holds::kAdaptive,
          .needs = {.arms = true, .full_feedback = true},
          .estimate = EstimateVectors<2>,
          .make = [](const Args&, const Game& game) -> Result<LearnerPtr> {
            return PerLane(game, AdaHedge(game));
          }};
}

}  // namespace arena
