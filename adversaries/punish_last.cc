#include <algorithm>
#include <optional>

#include "adversaries/adversaries.h"

namespace arena {
namespace {

class PunishLast final : public Adversary {
 public:
  explicit PunishLast(const Game& game) : range_(game.loss_range()) {}

  void Act(Round /*round*/, Rng& /*rng*/, std::span<double> cost) override {
    std::ranges::fill(cost, range_.low);
    if (last_) cost[*last_] = range_.high;
  }

  void Observe(DecisionView decision) override { last_ = decision.index(); }

 private:
  Interval range_;
  std::optional<uint32_t> last_;
};

}  // namespace

AdversaryRow PunishLastRow() {
  return {.name = "punish-last",
          .summary = "The arm just played costs the most, and all others the least.",
          .needs = {.arms = true, .adaptive = true},
          .estimate = EstimateVectors<0>,
          .make = [](const Args&, const Game& game) -> Result<AdversaryPtr> {
            return PerLane(game, PunishLast(game));
          }};
}

}  // namespace arena
