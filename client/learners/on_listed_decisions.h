#pragma once

#include "client/bot_estimate.h"
#include "game/bots.h"

namespace arena {

// Lets an arm learner play any space with few enough decisions: each of them becomes an arm.
Result<LearnerPtr> OnListedDecisions(const LearnerFactory& arm_learner, const Game& game);

// The estimate of such a learner, from that of the arm learner. It lists no decision.
Result<BotEstimate> EstimateOnListedDecisions(
    const std::function<BotEstimate(const Game&)>& estimate_on_arms, const Game& game);

// The memory of Space::List, and the time to fill it, for `decision_count` decisions.
BotEstimate EstimateDecisionList(const Game& game, double decision_count);

// The game that such a learner sees.
Result<Game> AsArms(const Game& game);

}  // namespace arena
