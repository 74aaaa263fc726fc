// Two secret arms cost (½, 0), then (0, 1), (1, 0), (0, 1)…, so the leader is always about to lose.
// Any other arms always cost the most.
#include <algorithm>

#include "adversaries/adversaries.h"
#include "adversaries/arm_coins.h"
#include "game/limits.h"

namespace arena {
namespace {

class FtlKiller final : public Adversary {
 public:
  FtlKiller(const Game& game, double opening, Round streak)
      : arms_(game.width()), range_(game.loss_range()), opening_(opening), streak_(streak) {}

  void Start(Rng& rng) override {
    pair_[0] = rng.Below(arms_);
    pair_[1] = AnotherArm(pair_[0], arms_, rng);
  }

  void Act(Round round, Rng& /*rng*/, std::span<double> cost) override {
    const Round turn = (round - 1) / streak_;
    std::ranges::fill(cost, range_.high);
    if (turn == 0) cost[pair_[0]] = range_.FromUnit(opening_);
    cost[pair_[1 - turn % 2]] = range_.low;
  }

 private:
  uint32_t arms_;
  Interval range_;
  double opening_;
  Round streak_;
  std::array<uint32_t, 2> pair_{};
};

}  // namespace

AdversaryRow FtlKillerRow() {
  return {.name = "ftl-killer",
          .summary = "Two secret arms take turns to be cheap, so the leader always loses next.",
          .needs = {.arms = true},
          .params = {Param::Number("opening", {0, 1},
                                   "the dearer one's cost in the first turn, from 0 to 1")
                         .Default("0.5"),
                     Param::Count("streak", {1, kMaxRounds}, "rounds in a turn").Default("1")},
          .estimate = EstimateVectors<0>,
          .make = [](const Args& args, const Game& game) -> Result<AdversaryPtr> {
            return PerLane(game, FtlKiller(game, args.Number("opening"), args.Count("streak")));
          }};
}

}  // namespace arena
