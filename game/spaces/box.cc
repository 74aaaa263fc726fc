// The cube [-1, 1]^d.
#include <algorithm>
#include <cmath>

#include "game/limits.h"
#include "game/spaces/convex_body.h"
#include "game/spaces/spaces.h"

namespace arena {
namespace {

// One wall stands for each pair of faces.
double SlackOfSide(double x) { return (1 - x) * (1 + x); }

class Box final : public ConvexBody {
 public:
  using ConvexBody::ConvexBody;

  double Support(std::span<const double> a) const override {
    Sum total;
    for (const double x : a) total.Add(std::abs(x));
    return total.value();
  }

  bool Contains(std::span<const double> point) const override { return AllWithin(point, 1); }

  void Project(std::span<double> point) const override {
    for (double& x : point) x = std::clamp(x, -1.0, 1.0);
  }

  void Slacks(Numbers x, std::span<double> slacks) const override {
    std::ranges::transform(x, slacks.begin(), SlackOfSide);
  }

  double StressedBarrier(Numbers x, Numbers stresses, std::span<double> gradient,
                         std::span<double> hessian) const override {
    std::ranges::fill(hessian, 0);
    LogSum logs;
    for (size_t i = 0; i < x.size(); ++i) {
      const double slack = SlackOfSide(x[i]);
      if (!(slack > 0)) return INFINITY;
      logs.Add(slack);
      if (gradient.empty()) continue;
      gradient[i] = 2 * x[i] / slack;
      if (!hessian.empty())
        hessian[i * x.size() + i] = stresses[i] * (2 / slack + gradient[i] * gradient[i]);
    }
    return -logs.value();
  }

  std::optional<std::vector<Point>> Vertices(size_t most) const override {
    if (dimension() >= 64 || size_t{1} << dimension() > most) return std::nullopt;
    std::vector vertices(size_t{1} << dimension(), Point(dimension()));
    for (size_t bits = 0; bits < vertices.size(); ++bits) {
      for (size_t i = 0; i < dimension(); ++i) vertices[bits][i] = (bits >> i & 1) != 0 ? 1 : -1;
    }
    return vertices;
  }

  std::optional<std::vector<Halfspace>> Facets(size_t most) const override {
    if (2 * dimension() > most) return std::nullopt;
    std::vector<Halfspace> facets;
    for (size_t i = 0; i < dimension(); ++i) {
      for (const double sign : {-1, 1}) facets.push_back({AlongAxis(dimension(), i, sign), 1});
    }
    return facets;
  }

  Decision Minimise(std::span<const double> cost) const override {
    Point best(cost.size());
    for (size_t i = 0; i < cost.size(); ++i) best[i] = cost[i] > 0 ? -1.0 : 1.0;
    return best;
  }

  Decision Draw(Rng& rng) const override {
    Point point(dimension());
    for (double& x : point) x = 2 * rng.Uniform() - 1;
    return point;
  }
};

Result<SpacePtr> MakeBox(const Args& args) {
  const size_t d = args.Count("d");
  const std::vector sides(d, Interval{-1, 1});
  const Interval costs = ARENA_TRY(CostRange(args));
  const Space::Facts facts = ARENA_TRY(FactsWithinBox(sides, costs));
  return std::make_shared<Box>(facts, Box::Geometry{.rank = d,
                                                    .centre = Point(d),
                                                    .inner_radius = 1,
                                                    .outer_radius = std::sqrt(d),
                                                    .bounding_box = sides,
                                                    .walls = d});
}

}  // namespace

SpaceRow BoxRow() {
  return {.name = "box",
          .summary = "A point of the cube [-1, 1]^d. Losses lie within ±d times the largest cost.",
          .params = WithCostRange(
              {Param::Count("d", {1, kMaxDimension}, "number of coordinates").Default("2")}, "-1"),
          .estimate = EstimateSimpleSpace,
          .make = MakeBox};
}

}  // namespace arena
