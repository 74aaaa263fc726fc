#include <algorithm>
#include <cmath>

#include "client/learners/barrier_learner.h"
#include "client/learners/learners.h"
#include "game/limits.h"
#include "game/spaces/convex_body.h"

namespace arena {
namespace {

Result<LearnerPtr> MakeScrible(const Args& args, const Game& game) {
  const ConvexBody& body = *game.space->As<ConvexBody>();
  const double d = std::max<size_t>(1, body.rank());
  const double t = game.rounds;
  const double eta = std::sqrt(body.barrier_parameter() * std::log(t) / (2 * t)) / d;
  return MakeBarrierLearner(game, {.eta = args.NumberOr("eta", eta)});
}

std::optional<double> ScribleBound(const Args& /*args*/, const Game& game) {
  const ConvexBody& body = *game.space->As<ConvexBody>();
  const double t = game.rounds;
  const double theta_log_t = body.barrier_parameter() * std::log(t);
  if (t < 2 || t < 8 * theta_log_t) return std::nullopt;
  return body.rank() * std::sqrt(2 * t * theta_log_t) + 1;
}

}  // namespace

LearnerRow ScribleRow() {
  return {.name = "scrible",
          .summary = "Follows the leader under a barrier, and explores its Dikin ellipsoid.",
          .source = "Abernethy, Hazan and Rakhlin 2008",
          .guarantee = "d√(2ϑT ln T) + 1, for the barrier's parameter ϑ, if T ≥ 8ϑ ln T",
          .bound = ScribleBound,
          .holds = Holds::kOblivious,
          .needs = {.body = true},
          .params = {Param::Number("eta", {0, kMaxMagnitude},
                                   "learning rate; by default, the theory's")},
          .estimate = EstimateBarrierLearner,
          .make = MakeScrible};
}

}  // namespace arena
