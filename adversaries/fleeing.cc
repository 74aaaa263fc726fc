// A quadratic whose least point keeps to the far side of the centre from the learner's recent play.
#include <cmath>

#include "adversaries/bowl.h"

namespace arena {
namespace {

constexpr double kFleeingDepth = 1;

class Fleeing final : public Adversary {
 public:
  Fleeing(const Game& game, double memory)
      : bowl_(game, "quadratic", kFleeingDepth),
        rate_(1 / memory),
        away_(game.space->dimension()),
        direction_(bowl_.body().rank()) {}

  void Start(Rng& rng) override { target_ = bowl_.DrawTarget(rng); }
  void Act(Round /*round*/, Rng& /*rng*/, std::span<double> cost) override {
    bowl_.Write(target_, cost);
  }

  void Observe(DecisionView decision) override {
    const ConvexBody& body = bowl_.body();
    for (size_t i = 0; i < away_.size(); ++i) {
      away_[i] += rate_ * (body.centre()[i] - decision.point[i] - away_[i]);
    }
    body.ToFrame(away_, direction_);
    const double length = Norm(direction_);
    if (!std::isnormal(length)) return;  // From the centre, every target is as far as this one.
    for (double& x : direction_) x /= length;
    bowl_.Aim(direction_, target_);
  }

 private:
  Bowl bowl_;
  double rate_;
  Point away_;  // The centre, less a moving average of the decisions.
  Point direction_;
  Point target_;
};

}  // namespace

AdversaryRow FleeingRow() {
  return {.name = "fleeing",
          .summary =
              "The squared distance to the point of the inner ball that is furthest from the "
              "learner's recent decisions.",
          .needs = {.adaptive = true, .any_costs = true, .family = "quadratic"},
          .params = {Param::Number("memory", {1, 1e9}, "about how many decisions it averages")
                         .Default("1")},
          .estimate = EstimateVectors<3>,
          .prepare = [](const Args& args) -> Result<PreparedAdversary> {
            return BowlOnTheDisc("quadratic", kFleeingDepth,
                                 [memory = args.Number("memory")](const Game& game) {
                                   return PerLane(game, Fleeing(game, memory));
                                 });
          }};
}

}  // namespace arena
