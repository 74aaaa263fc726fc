// Traffic that takes no notice of the learner.
#include <algorithm>

#include "adversaries/adversaries.h"
#include "game/limits.h"
#include "game/spaces/route_space.h"

namespace arena {
namespace {

// Each link takes between 1 and `most` times its free-flow time, uniformly and independently.
class Congestion final : public Adversary {
 public:
  Congestion(const Game& game, double most)
      : space_(std::static_pointer_cast<const RouteSpace>(game.space)), factors_{1, most} {}

  void Act(Round /*round*/, Rng& rng, std::span<double> cost) override {
    const std::vector<Link>& links = space_->graph().links();
    std::ranges::transform(links, cost.begin(), &Link::time);
    const Interval factors = factors_;  // A copy cannot alias the costs.
    if (factors.high == 1) return;
    for (double& time : cost) {
      if (time > 0) time *= factors.FromUnit(rng.Bits32() * 0x1p-32);
    }
  }

 private:
  std::shared_ptr<const RouteSpace> space_;
  Interval factors_;
};

Result<AdversaryPtr> MakeCongestion(const Args& args, const Game& game) {
  const double most = args.Number("most");
  const double slowdown = game.space->As<RouteSpace>()->slowdown();
  if (most <= slowdown) return PerLane(game, Congestion(game, most));
  return Invalid("it slows links by up to most={}, but the space allows {}; lower most=", most,
                 slowdown);
}

}  // namespace

AdversaryRow FreeFlowRow() {
  return {.name = "free-flow",
          .summary = "Empty roads: every link costs its free-flow time.",
          .needs = {.routes = true},
          .estimate = EstimateVectors<0>,
          .make = [](const Args&, const Game& game) -> Result<AdversaryPtr> {
            return PerLane(game, Congestion(game, 1));
          }};
}

AdversaryRow CongestionRow() {
  return {
      .name = "congestion",
      .summary = "Each round, each link costs a uniformly random multiple of its free-flow time.",
      .needs = {.routes = true},
      .params = {Param::Number("most", {1, kMaxMagnitude}, "the multiple lies between 1 and this")
                     .Default("3")},
      .estimate = EstimateVectors<0>,
      .make = MakeCongestion};
}

}  // namespace arena
