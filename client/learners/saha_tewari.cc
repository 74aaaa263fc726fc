#include <algorithm>
#include <cmath>

#include "client/learners/barrier_learner.h"
#include "client/learners/cost_shape.h"
#include "client/learners/learners.h"
#include "client/learners/loss_signal.h"
#include "game/spaces/convex_body.h"

namespace arena {
namespace {

// δ balances the bias of smoothing, HTδ²D², against the estimates' variance.
Result<LearnerPtr> MakeSahaTewari(const Args& args, const Game& game) {
  const ConvexBody& body = *game.space->As<ConvexBody>();
  const double d = std::max<size_t>(1, body.rank());
  const double t = std::max<Round>(2, game.rounds);  // With ln T = 0, δ would be 0.
  const double rate = std::sqrt(2 * body.barrier_parameter() * std::log(t) / t);
  const double diameter = 2 * body.outer_radius();
  const double bias = CostShape::From(args, game).smoothness * diameter * diameter;
  const double delta = bias > d * rate ? std::cbrt(d * rate / bias) : 1;
  return MakeBarrierLearner(
      game, {.eta = delta * rate / d, .delta = delta, .baseline = LossSignal::WantsBaseline(args)});
}

}  // namespace

LearnerRow SahaTewariRow() {
  return {.name = "saha-tewari",
          .summary = "SCRiBLe for smooth convex costs: it explores a shrunken Dikin ellipsoid.",
          .source = "Saha and Tewari 2011",
          .guarantee =
              "of order (HD²d²ϑ ln T)^(1/3)·T^(2/3), for diameter D and the barrier's "
              "parameter ϑ, if every cost is H-smooth",
          .holds = Holds::kOblivious,
          .needs = {.body = true, .any_costs = true},
          .params = {CostShape::SmoothnessParam(), LossSignal::BaselineParam()},
          .estimate = EstimateBarrierLearner,
          .make = MakeSahaTewari};
}

}  // namespace arena
