// The estimates that the rows of the bot and space tables declare.
#include <gmock/gmock.h>

#include "client/learners/learners.h"
#include "client/spanner.h"
#include "game/game_estimate.h"
#include "tests/support/matches.h"
#include "tests/support/sample_spaces.h"

namespace arena::testing {
namespace {

TEST(SpaceEstimate, BoundsTheDecisionsAndTheirDescriptions) {
  for (const Spec& spec : SampleSpaces()) {
    SCOPED_TRACE(spec.ToString());
    const Game game = Must(Game::From({.space = spec}));
    const SpaceEstimate estimate = EstimateSpace(game);
    if (const auto decisions = game.space->List(1000)) {
      EXPECT_LE(decisions->size(), estimate.decision_count);
    }
    if (game.space->signed_costs()) {
      EXPECT_LE(Must(Spanner::Of(game))->size(), estimate.span_dimension);
    }
    Rng rng(Key::FromSeed(1), Role::kLearner, 0);
    for (int trial = 0; trial < 20; ++trial) {
      const Decision decision = game.space->Draw(rng);
      EXPECT_LE(decision.view().indices.size(), estimate.decision_length);
      EXPECT_LE(game.space->Describe(decision, {}).size(), estimate.description_bytes);
    }
  }
}

TEST(BotEstimate, AnArmLearnerCountsEachListedDecision) {
  const auto estimate_lane_bytes = [](const char* learner, const char* space) {
    const Game game = Must(Game::From({.space = SpecOf(space)}));
    return Must(EstimateLearner(SpecOf(learner), game)).lane_bytes;
  };
  const double on_arms = estimate_lane_bytes("accounts", "arms:n=6435");
  EXPECT_EQ(estimate_lane_bytes("accounts", "subsets:n=15,k=7"), on_arms);
  EXPECT_GE(estimate_lane_bytes("accounts:doubling=yes", "arms:n=6435"), 2 * on_arms);
}

}  // namespace
}  // namespace arena::testing
