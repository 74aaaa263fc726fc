#include <algorithm>
#include <cmath>

#include "client/learners/barrier_learner.h"
#include "client/learners/cost_shape.h"
#include "client/learners/learners.h"
#include "client/learners/loss_signal.h"
#include "game/spaces/convex_body.h"

namespace arena {
namespace {

Result<LearnerPtr> MakeHazanLevy(const Args& args, const Game& game) {
  const ConvexBody& body = *game.space->As<ConvexBody>();
  const CostShape shape = CostShape::From(args, game);
  const double d = std::max<size_t>(1, body.rank());
  const double t = game.rounds;
  const double hardness = body.barrier_parameter() + 2 * shape.smoothness / shape.sigma;
  return MakeBarrierLearner(game, {.eta = std::sqrt(hardness * std::log(t) / (2 * t)) / d,
                                   .sigma = shape.sigma,
                                   .baseline = LossSignal::WantsBaseline(args)});
}

}  // namespace

LearnerRow HazanLevyRow() {
  return {.name = "hazan-levy",
          .summary = "SCRiBLe for smooth, strongly convex costs: its ellipsoid shrinks with time.",
          .source = "Hazan and Levy 2014",
          .guarantee =
              "of order d√((ϑ + 2H/σ)·T ln T), for the barrier's parameter ϑ, if every "
              "cost is H-smooth and σ-strongly convex",
          .holds = Holds::kOblivious,
          .needs = {.body = true, .any_costs = true},
          .params = {CostShape::SmoothnessParam(), CostShape::SigmaParam(),
                     LossSignal::BaselineParam()},
          .estimate = EstimateBarrierLearner,
          .make = MakeHazanLevy};
}

}  // namespace arena
