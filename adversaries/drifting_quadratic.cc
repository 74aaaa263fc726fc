// A quadratic whose least point circles the centre: u·cos θ + v·sin θ, for secret directions u, v.
#include <cmath>
#include <numbers>

#include "adversaries/bowl.h"

namespace arena {
namespace {

constexpr double kDriftDepth = 0.5;

class DriftingQuadratic final : public Adversary {
 public:
  DriftingQuadratic(const Game& game, double cycles)
      : bowl_(game, "quadratic", kDriftDepth),
        speed_(2 * std::numbers::pi * cycles / game.rounds),
        first_(bowl_.body().rank()),
        second_(first_),
        direction_(first_),
        target_(bowl_.body().centre()) {}

  // Two orthonormal directions. A segment has room for only one, and the other stays 0.
  void Start(Rng& rng) override {
    if (!first_.empty()) rng.OnSphere(first_);
    if (first_.size() < 2) return;
    rng.OnSphere(second_);
    AddScaled(second_, -DotProduct(first_, second_), first_);
    const double length = Norm(second_);
    for (double& x : second_) x = length > 1e-6 ? x / length : 0;
  }

  void Act(Round round, Rng& /*rng*/, std::span<double> cost) override {
    const double cosine = std::cos(speed_ * round);
    const double sine = std::sin(speed_ * round);
    for (size_t i = 0; i < first_.size(); ++i)
      direction_[i] = cosine * first_[i] + sine * second_[i];
    bowl_.Aim(direction_, target_);
    bowl_.Write(target_, cost);
  }

 private:
  Bowl bowl_;
  double speed_;
  Point first_;
  Point second_;
  Point direction_;
  Point target_;
};

}  // namespace

AdversaryRow DriftingQuadraticRow() {
  return {.name = "drifting-quadratic",
          .summary =
              "The squared distance to a point that goes round a secret circle about the middle.",
          .needs = {.any_costs = true, .family = "quadratic"},
          .params = {Param::Number("cycles", {0, 1e6}, "turns in the whole game").Default("0.5")},
          .estimate = EstimateVectors<4>,
          .prepare = [](const Args& args) -> Result<PreparedAdversary> {
            return BowlOnTheDisc("quadratic", kDriftDepth,
                                 [cycles = args.Number("cycles")](const Game& game) {
                                   return PerLane(game, DriftingQuadratic(game, cycles));
                                 });
          }};
}

}  // namespace arena
