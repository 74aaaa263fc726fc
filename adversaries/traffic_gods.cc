// The adaptive adversary of Dani and Hayes's drive to work.
#include <array>

#include "adversaries/adversaries.h"
#include "game/limits.h"
#include "game/spaces/route_space.h"

namespace arena {
namespace {

// A link's favour is the share of recent rounds in which the learner drove it, and is its chance of
// a jam. So a habit is punished in full, and a learner does best to spread over the good routes.
class TrafficGods final : public Adversary {
 public:
  TrafficGods(const Game& game, double memory)
      : space_(std::static_pointer_cast<const RouteSpace>(game.space)),
        step_(1 / memory),
        favour_(game.width()) {}

  void Act(Round /*round*/, Rng& rng, std::span<double> cost) override {
    const std::vector<Link>& links = space_->graph().links();
    const std::array<double, 2> factors = {1, space_->slowdown()};
    for (size_t i = 0; i < cost.size(); ++i) {
      cost[i] = links[i].time * factors[favour_[i] > 0 && rng.Chance(favour_[i])];
    }
  }

  void Observe(DecisionView route) override {
    const double kept = 1 - step_;
    for (double& favour : favour_) favour *= favour < kForgotten ? 0 : kept;
    space_->AddTo(favour_, step_, route);
  }

 private:
  static constexpr double kForgotten = 1e-12;  // Keeps slow, subnormal numbers out.

  std::shared_ptr<const RouteSpace> space_;
  double step_;
  std::vector<double> favour_;
};

}  // namespace

AdversaryRow TrafficGodsRow() {
  return {.name = "traffic-gods",
          .summary =
              "A link is jammed as often as the learner has lately driven it, and otherwise flows "
              "freely.",
          .needs = {.routes = true, .adaptive = true},
          .params = {Param::Number("memory", {1, kMaxRounds},
                                   "about how many rounds they remember; 1 jams the last route")
                         .Default("20")},
          .estimate = EstimateVectors<1>,
          .make = [](const Args& args, const Game& game) -> Result<AdversaryPtr> {
            return PerLane(game, TrafficGods(game, args.Number("memory")));
          }};
}

}  // namespace arena
