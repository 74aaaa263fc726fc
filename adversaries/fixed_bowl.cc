// The same cost in every round, least at a secret point p. On the unit ball ‖p‖ = ½, and the
// quadratic is (8/9)‖x − p‖² − 1.
#include "adversaries/bowl.h"

namespace arena {
namespace {

constexpr double kFixedDepth = 0.5;

class FixedBowl final : public Adversary {
 public:
  FixedBowl(const Game& game, std::string_view family) : bowl_(game, family, kFixedDepth) {}

  void Start(Rng& rng) override { target_ = bowl_.DrawTarget(rng); }
  void Act(Round /*round*/, Rng& /*rng*/, std::span<double> cost) override {
    bowl_.Write(target_, cost);
  }

 private:
  Bowl bowl_;
  Point target_;
};

PreparedAdversary PrepareFixedBowl(std::string_view family) {
  return BowlOnTheDisc(family, kFixedDepth, [family](const Game& game) {
    return PerLane(game, FixedBowl(game, family));
  });
}

}  // namespace

AdversaryRow FixedQuadraticRow() {
  return {
      .name = "quadratic",
      .summary = "The squared distance to a secret point, half the inner radius from the middle.",
      .needs = {.any_costs = true, .family = "quadratic"},
      .estimate = EstimateVectors<1>,
      .prepare = [](const Args&) -> Result<PreparedAdversary> {
        return PrepareFixedBowl("quadratic");
      }};
}

AdversaryRow KinkedRow() {
  return {.name = "kinked",
          .summary =
              "The distance to a secret point, half the inner radius from the middle. It is not "
              "smooth there.",
          .needs = {.any_costs = true, .family = "distance"},
          .estimate = EstimateVectors<1>,
          .prepare = [](const Args&) -> Result<PreparedAdversary> {
            return PrepareFixedBowl("distance");
          }};
}

}  // namespace arena
