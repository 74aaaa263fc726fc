// The coin of Dani and Hayes's §6. Its bias is too small to be seen in fewer than about T^(2/3)
// looks, so a learner that learns only when it explores cannot have less regret than that order.
#include <algorithm>
#include <array>
#include <cmath>

#include "adversaries/adversaries.h"

namespace arena {
namespace {

class BiasedCoin final : public Adversary {
 public:
  BiasedCoin(const Game& game, double bias)
      : arms_(game.width()),
        ends_{game.loss_range().low, game.loss_range().high},
        heads_(0.5 + bias) {}

  void Start(Rng& rng) override { best_ = rng.Below(arms_); }

  void Act(Round /*round*/, Rng& rng, std::span<double> cost) override {
    const size_t heads = rng.Chance(heads_);
    std::ranges::fill(cost, ends_[heads]);
    cost[best_] = ends_[1 - heads];
  }

 private:
  uint32_t arms_;
  std::array<double, 2> ends_;
  double heads_;
  uint32_t best_ = 0;
};

}  // namespace

AdversaryRow BiasedCoinRow() {
  return {
      .name = "biased-coin",
      .summary = "One coin a round: on heads only a secret arm is cheap, on tails only it is dear.",
      .needs = {.arms = true},
      .params = {Param::Number("bias", {0, 0.5},
                               "chance of heads, less ½; by default T^(-1/3), and at most ½")},
      .estimate = EstimateVectors<0>,
      .make = [](const Args& args, const Game& game) -> Result<AdversaryPtr> {
        const double tuned = std::min(0.5, 1 / std::cbrt(game.rounds));
        return PerLane(game, BiasedCoin(game, args.NumberOr("bias", tuned)));
      }};
}

}  // namespace arena
