#include "client/learners/learners.h"
#include "game/game_estimate.h"
#include "game/limits.h"

namespace arena {
namespace {

class Fixed final : public BatchLearner {
 public:
  explicit Fixed(Decision decision) : decision_(std::move(decision)) {}

  void Act(Round /*round*/, std::span<Rng> rngs, Decisions& decisions) override {
    for (size_t lane = 0; lane < rngs.size(); ++lane) decisions.Add(decision_);
  }

 private:
  Decision decision_;
};

Result<LearnerPtr> MakeFixed(const Args& args, const Game& game) {
  const Space& space = *game.space;
  if (!args.Has("arm")) {
    return std::make_unique<Fixed>(space.Minimise(std::vector<double>(space.dimension())));
  }
  ARENA_TRY(Needs{.arms = true}.Check(game).In("with arm="));
  const Decision arm = args.Count("arm");
  ARENA_TRY(space.Check(arm));
  return std::make_unique<Fixed>(arm);
}

BotEstimate EstimateFixed(const Args& /*args*/, const Game& game) {
  BotEstimate estimate = EstimateVectorBot(game, 0);
  estimate.setup_work = EstimateSpace(game).oracle_work;
  return estimate;
}

}  // namespace

LearnerRow FixedRow() {
  return {.name = "fixed",
          .summary = "Makes the same decision in every round.",
          .needs = {.any_costs = true},
          .params = {Param::Count("arm", {0, kMaxDimension - 1},
                                  "the arm to play; by default, the space's first decision")},
          .estimate = EstimateFixed,
          .make = MakeFixed};
}

}  // namespace arena
