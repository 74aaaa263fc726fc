// The Euclidean unit ball, with costs of norm at most 1.
#include <algorithm>
#include <cmath>

#include "game/limits.h"
#include "game/spaces/convex_body.h"
#include "game/spaces/spaces.h"

namespace arena {
namespace {

double SlackOf(Numbers x) { return 1 - DotProduct(x, x); }

class Ball final : public ConvexBody {
 public:
  explicit Ball(size_t d)
      : ConvexBody({.cost_set = {.bounds = std::vector(d, Interval{-1, 1}), .max_norm = 1},
                    .loss_range = {-1, 1},
                    .spread = 2,
                    .l1_diameter = 2 * std::sqrt(d)},
                   {.rank = d,
                    .centre = Point(d),
                    .inner_radius = 1,
                    .outer_radius = 1,
                    .bounding_box = std::vector(d, Interval{-1, 1}),
                    .walls = 1}) {}

  double Support(std::span<const double> a) const override { return Norm(a); }

  bool Contains(std::span<const double> point) const override { return Norm(point) <= 1 + 1e-15; }

  void Project(std::span<double> point) const override {
    const double divisor = std::max(1.0, Norm(point));
    for (double& x : point) x /= divisor;
  }

  void Slacks(Numbers x, std::span<double> slacks) const override { slacks[0] = SlackOf(x); }

  double StressedBarrier(Numbers x, Numbers stresses, std::span<double> gradient,
                         std::span<double> hessian) const override {
    const double slack = SlackOf(x);
    if (!(slack > 0)) return INFINITY;
    const size_t d = gradient.size();
    for (size_t i = 0; i < d; ++i) gradient[i] = 2 * x[i] / slack;
    for (size_t i = 0; i < d && !hessian.empty(); ++i) {
      for (size_t j = 0; j < d; ++j) hessian[i * d + j] = stresses[0] * gradient[i] * gradient[j];
      hessian[i * d + i] += stresses[0] * 2 / slack;
    }
    return -std::log(slack);
  }

  Decision Minimise(std::span<const double> cost) const override {
    const double norm = Norm(cost);
    if (norm == 0) return AlongAxis(dimension(), 0, 1);
    Point best(cost.begin(), cost.end());
    for (double& x : best) x = 0 - x / norm;  // Never -0.
    Snap(best);                               // A subnormal norm has few digits.
    return best;
  }

  Decision Draw(Rng& rng) const override {
    Point point(dimension());
    rng.OnSphere(point);
    const double radius = std::pow(rng.Uniform(), 1.0 / dimension());
    for (double& x : point) x *= radius;
    return point;
  }
};

}  // namespace

SpaceRow BallRow() {
  return {
      .name = "ball",
      .summary = "A point of the unit ball. Costs have norm at most 1, and losses lie in [-1, 1].",
      .params = {Param::Count("d", {1, kMaxDimension}, "number of coordinates").Default("2")},
      .estimate = EstimateSimpleSpace,
      .make = [](const Args& args) -> Result<SpacePtr> {
        return std::make_shared<Ball>(args.Count("d"));
      }};
}

}  // namespace arena
