// Follow the regularised leader under a self-concordant barrier, with one-point gradient estimates
// from the Dikin ellipsoid. SCRiBLe and its descendants for convex costs differ only in tuning.
#pragma once

#include "client/bot_estimate.h"
#include "game/bots.h"

namespace arena {

// For losses that are mapped onto [-1, 1].
struct BarrierTuning {
  double eta = 0;
  double delta = 1;       // How much of the ellipsoid to explore, in (0, 1].
  double sigma = 0;       // The costs' strong convexity.
  bool baseline = false;  // Whether a running mean is taken off each loss.
};

// The BotEstimator of every learner that MakeBarrierLearner builds.
BotEstimate EstimateBarrierLearner(const Args& args, const Game& game);

// Needs a game on a ConvexBody.
Result<LearnerPtr> MakeBarrierLearner(const Game& game, BarrierTuning tuning);

}  // namespace arena
