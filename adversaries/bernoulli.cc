#include "adversaries/adversaries.h"
#include "adversaries/arm_coins.h"

namespace arena {
namespace {

class Bernoulli final : public BatchAdversary {
 public:
  Bernoulli(const Game& game, double best, double rest)
      : arms_(game.width()), coins_(game), best_chance_(best), other_chance_(rest) {}

  void Start(std::span<Rng> rngs) override {
    for (Rng& rng : rngs) best_.push_back(rng.Below(arms_));
  }

  void Act(Round /*round*/, std::span<Rng> rngs, Costs& costs) override {
    coins_.FlipAll(best_, best_chance_, other_chance_, rngs, costs);
  }

 private:
  uint32_t arms_;
  ArmCoins coins_;
  Odds best_chance_;
  Odds other_chance_;
  std::vector<uint32_t> best_;  // Of each lane.
};

}  // namespace

AdversaryRow BernoulliRow() {
  return {.name = "bernoulli",
          .summary = "Every cost is a biased coin, and one secret arm has a bias of its own.",
          .needs = {.arms = true},
          .params = {Param::Number("best", {0, 1}, "chance that the secret arm's cost is high")
                         .Default("0.4"),
                     Param::Number("rest", {0, 1}, "the same for each other arm").Default("0.5")},
          .estimate = EstimateVectors<1>,
          .make = [](const Args& args, const Game& game) -> Result<AdversaryPtr> {
            return std::make_unique<Bernoulli>(game, args.Number("best"), args.Number("rest"));
          }};
}

}  // namespace arena
