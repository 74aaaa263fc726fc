// Dani and Hayes's Remark 3.1. A learner that keeps to its first arm has regret T - 1.
#include <algorithm>
#include <optional>

#include "adversaries/adversaries.h"
#include "game/limits.h"

namespace arena {
namespace {

class PunishFirst final : public Adversary {
 public:
  PunishFirst(const Game& game, Round wait) : range_(game.loss_range()), wait_(wait) {}

  void Act(Round /*round*/, Rng& /*rng*/, std::span<double> cost) override {
    std::ranges::fill(cost, range_.low);
    if (punished_) cost[*punished_] = range_.high;
  }

  void Observe(DecisionView decision) override {
    if (seen_++ == wait_) punished_ = decision.index();
  }

 private:
  Interval range_;
  Round wait_;
  Round seen_ = 0;
  std::optional<uint32_t> punished_;
};

}  // namespace

AdversaryRow PunishFirstRow() {
  return {.name = "punish-first",
          .summary = "The arm played first costs the most ever after, and all others the least.",
          .needs = {.arms = true, .adaptive = true},
          .params = {Param::Count("wait", {0, kMaxRounds}, "rounds to let pass before it looks")
                         .Default("0")},
          .estimate = EstimateVectors<0>,
          .make = [](const Args& args, const Game& game) -> Result<AdversaryPtr> {
            return PerLane(game, PunishFirst(game, args.Count("wait")));
          }};
}

}  // namespace arena
