#include "game/spaces/convex_body.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "game/limits.h"

namespace arena {
namespace {

// How far outside S a point of this norm may lie. Eight float32 epsilons cover a
// point that was normalized in float32, as well as one that was only rounded to it.
double GetPointTolerance(double norm) {
  return kPointTolerance + 8 * double{std::numeric_limits<float>::epsilon()} * norm;
}

}  // namespace

ConvexBody::ConvexBody(Facts facts, Geometry geometry)
    : Space([&] {
        facts.shape = {.kind = DecisionShape::Kind::kPoint, .length = geometry.centre.size()};
        return std::move(facts);
      }()),
      geometry_(std::move(geometry)),
      ones_(walls(), 1) {}

void ConvexBody::ToFrame(std::span<const double> direction, std::span<double> local) const {
  std::ranges::copy(direction, local.begin());
}

void ConvexBody::FromFrame(std::span<const double> local, std::span<double> direction) const {
  std::ranges::copy(local, direction.begin());
}

void ConvexBody::PointAt(std::span<const double> local, std::span<double> point) const {
  FromFrame(local, point);
  AddScaled(point, 1, centre());
}

Status ConvexBody::Check(DecisionView decision) const {
  const std::span<const double> point = decision.point;
  if (AllWithin(point, kMaxMagnitude) && Contains(point)) return {};
  const double max_tolerance = GetPointTolerance(Norm(centre()) + outer_radius());
  for (size_t i = 0; i < point.size(); ++i) {
    if (!std::isfinite(point[i]))
      return Invalid("coordinate {} is {}, but must be finite", i, point[i]);
    const auto [low, high] = bounding_box()[i];
    if (point[i] < low - max_tolerance || point[i] > high + max_tolerance) {
      return Invalid("coordinate {} is {}, but must lie in [{}, {}]", i, point[i], low, high);
    }
  }
  Point step(point.begin(), point.end());
  Project(step);
  const double tolerance = GetPointTolerance(Norm(step));
  AddTo(step, -1, decision);
  if (Norm(step) <= tolerance) return {};
  return Invalid("the point {} lies {:.3g} outside the space, and the tolerance is {:.3g}",
                 FormatPoint(point), Norm(step), tolerance);
}

void ConvexBody::Snap(std::span<double> point) const {
  if (!Contains(point)) Project(point);
}

void ConvexBody::AddTo(std::span<double> sum, double weight, DecisionView decision) const {
  AddScaled(sum, weight, decision.point);
}

double ConvexBody::Dot(std::span<const double> cost, DecisionView decision) const {
  return Inner(cost, decision.point);
}

std::string ConvexBody::Describe(DecisionView decision, std::span<const std::string>) const {
  return FormatPoint(decision.point);
}

Result<Space::Facts> FactsWithinBox(std::span<const Interval> box, Interval costs) {
  Sum least;
  Sum most;
  Sum widths;
  for (const Interval& side : box) {
    const auto [low, high] = std::minmax({costs.low * side.low, costs.low * side.high,
                                          costs.high * side.low, costs.high * side.high});
    least.Add(low);
    most.Add(high);
    widths.Add(side.width());
  }
  const Interval losses = {least.value(), most.value()};
  if (losses.magnitude() > kMaxMagnitude) {
    return OverLimit("a loss could reach {}, over the limit of {}; scale the costs",
                     losses.magnitude(), kMaxMagnitude);
  }
  return Space::Facts{.cost_set = {.bounds = std::vector(box.size(), costs)},
                      .loss_range = losses,
                      .spread = std::min(losses.width(), widths.value() * costs.magnitude()),
                      .l1_diameter = widths.value()};
}

Point AlongAxis(size_t dimension, size_t axis, double length) {
  Point point(dimension);
  point[axis] = length;
  return point;
}

double Norm(std::span<const double> vector) {
  const double squares = Inner(vector, vector);
  if (squares > 1e-250 && squares < 1e250) return std::sqrt(squares);
  if (AllWithin(vector, 0)) return 0;
  double norm = 0;
  for (const double x : vector) norm = std::hypot(norm, x);
  return norm;
}

}  // namespace arena
