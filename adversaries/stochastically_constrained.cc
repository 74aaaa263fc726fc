// Zimmert and Seldin's test. One secret arm is always better by the gap Δ, but the means of (it,
// the others) alternate between (0, Δ) and (1 - Δ, 1). Phase k, from 0, lasts ⌊growth^k⌋ rounds.
#include "adversaries/adversaries.h"
#include "adversaries/arm_coins.h"

namespace arena {
namespace {

class StochasticallyConstrained final : public Adversary {
 public:
  StochasticallyConstrained(const Game& game, double gap, double growth)
      : arms_(game.width()), coins_(game), gap_(gap), growth_(growth) {}

  void Start(Rng& rng) override { best_ = rng.Below(arms_); }

  void Act(Round /*round*/, Rng& rng, std::span<double> cost) override {
    coins_.FlipAll(best_, Odds(dear_ ? 1 - gap_ : 0), Odds(dear_ ? 1 : gap_), rng, cost);
    if (--rounds_left_ == 0) {
      dear_ = !dear_;
      length_ *= growth_;
      rounds_left_ = static_cast<Round>(length_);
    }
  }

 private:
  uint32_t arms_;
  ArmCoins coins_;
  double gap_;
  double growth_;
  uint32_t best_ = 0;
  bool dear_ = false;
  double length_ = 1;
  Round rounds_left_ = 1;
};

}  // namespace

AdversaryRow StochasticallyConstrainedRow() {
  return {.name = "stochastically-constrained",
          .summary = "One secret arm's coin is always better, while all swing from cheap to dear.",
          .needs = {.arms = true},
          .params = {Param::Number("gap", {0, 1}, "how much lower the secret arm's mean is")
                         .Default("0.1"),
                     Param::Number("growth", {1, 100}, "each phase's length over the last one's")
                         .Default("1.6")},
          .estimate = EstimateVectors<1>,
          .make = [](const Args& args, const Game& game) -> Result<AdversaryPtr> {
            return PerLane(
                game, StochasticallyConstrained(game, args.Number("gap"), args.Number("growth")));
          }};
}

}  // namespace arena
