#include <algorithm>

#include "adversaries/adversaries.h"
#include "adversaries/cost_levels.h"
#include "game/game_estimate.h"
#include "game/spaces/indicator_space.h"

namespace arena {
namespace {

class Constant final : public Adversary {
 public:
  Constant(const Game& game, double best, double rest)
      : space_(game.space), best_(best), rest_(rest) {}

  void Start(Rng& rng) override {
    cost_.assign(space_->dimension(), rest_);
    const Decision cheap = space_->As<IndicatorSpace>() != nullptr
                               ? space_->Draw(rng)
                               : Decision(rng.Below(space_->dimension()));
    for (const uint32_t coordinate : cheap.view().indices) cost_[coordinate] = best_;
    LevelsToCost(space_->cost_set(), cost_);
  }

  void Act(Round /*round*/, Rng& /*rng*/, std::span<double> cost) override {
    std::ranges::copy(cost_, cost.begin());
  }

 private:
  std::shared_ptr<const Space> space_;
  double best_;
  double rest_;
  std::vector<double> cost_;
};

BotEstimate EstimateConstant(const Args& /*args*/, const Game& game) {
  BotEstimate estimate = EstimateVectorBot(game, 1);
  // Each lane draws its secret decision before round 1.
  if (game.space->As<IndicatorSpace>() != nullptr)
    estimate.lane_work += EstimateSpace(game).draw_work;
  return estimate;
}

}  // namespace

AdversaryRow ConstantRow() {
  return {
      .name = "constant",
      .summary =
          "The same cost in every round. One secret arm, subset, route or coordinate stands apart.",
      .params = {Param::Number("best", {0, 1},
                               "the secret one's cost, from 0 (least) to 1 (greatest)")
                     .Default("0"),
                 Param::Number("rest", {0, 1}, "the others' cost, likewise").Default("1")},
      .estimate = EstimateConstant,
      .make = [](const Args& args, const Game& game) -> Result<AdversaryPtr> {
        return PerLane(game, Constant(game, args.Number("best"), args.Number("rest")));
      }};
}

}  // namespace arena
