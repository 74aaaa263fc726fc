// Time is cut into blocks, and each has a secret best arm other than the one before. By default
// there are two, cut at T/3, so the arm that looks best early is not the best in the end.
#include <cmath>

#include "adversaries/adversaries.h"
#include "adversaries/arm_coins.h"
#include "game/limits.h"

namespace arena {
namespace {

class Switching final : public Adversary {
 public:
  Switching(const Game& game, const Args& args)
      : arms_(game.width()),
        coins_(game),
        best_chance_(args.Number("best")),
        other_chance_(args.Number("rest")),
        length_(game.rounds / (args.Number("first") + (args.Count("blocks") - 1))),
        first_end_(args.Number("first") * length_),
        end_(first_end_) {}

  void Start(Rng& rng) override { best_ = rng.Below(arms_); }

  void Act(Round round, Rng& rng, std::span<double> cost) override {
    // A round belongs to the block that holds its middle.
    if (const double now = round - 0.5; now >= end_) {
      best_ = AnotherArm(best_, arms_, rng);
      end_ = first_end_ + (std::floor((now - first_end_) / length_) + 1) * length_;
    }
    coins_.FlipAll(best_, Odds(best_chance_), Odds(other_chance_), rng, cost);
  }

 private:
  uint32_t arms_;
  ArmCoins coins_;
  double best_chance_;
  double other_chance_;
  double length_;  // Of each block but the first, in rounds.
  double first_end_;
  double end_;
  uint32_t best_ = 0;
};

}  // namespace

AdversaryRow SwitchingRow() {
  return {.name = "switching",
          .summary = "Every cost is a biased coin, and each block of rounds has a new best arm.",
          .needs = {.arms = true},
          .params = {Param::Count("blocks", {1, kMaxRounds}, "number of blocks").Default("2"),
                     Param::Number("first", {0.01, 100},
                                   "length of the first block, as a multiple of each later one's")
                         .Default("0.5"),
                     Param::Number("best", {0, 1}, "chance that the block's own arm's cost is high")
                         .Default("0.25"),
                     Param::Number("rest", {0, 1}, "the same for each other arm").Default("0.75")},
          .estimate = EstimateVectors<1>,
          .make = [](const Args& args, const Game& game) -> Result<AdversaryPtr> {
            return PerLane(game, Switching(game, args));
          }};
}

}  // namespace arena
