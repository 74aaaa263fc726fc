#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "game/space.h"
#include "game/spaces/dense.h"

namespace arena {

using Point = std::vector<double>;

// normal·x ≤ offset, with a normal of length 1.
struct Halfspace {
  double Slack(std::span<const double> x) const { return offset - DotProduct(normal, x); }

  std::vector<double> normal;
  double offset = 0;
};

// A compact convex set. A decision is one of its points.
//
// The set may be flat, as the simplex is, so it comes with a frame: rank() orthonormal directions,
// the columns of F, that span its affine hull. The point with *local* coordinates y is
// centre() + F·y, and in those coordinates the set has an interior. Unless it is flat, F = I.
class ConvexBody : public Space {
 public:
  struct Geometry {
    size_t rank = 0;  // The dimension of the affine hull. It is 0 for a single point.
    Point centre;
    double inner_radius = 0;  // Within the hull, a ball of this radius about the centre lies in S.
    double outer_radius = 0;  // S lies in a ball of this radius about the centre.
    std::vector<Interval> bounding_box;
    size_t walls = 0;
  };

  ConvexBody(Facts facts, Geometry geometry);

  size_t rank() const { return geometry_.rank; }
  const Point& centre() const { return geometry_.centre; }
  double inner_radius() const { return geometry_.inner_radius; }
  double outer_radius() const { return geometry_.outer_radius; }
  const std::vector<Interval>& bounding_box() const { return geometry_.bounding_box; }
  double barrier_parameter() const { return static_cast<double>(walls()); }

  // The support function: the greatest a·x over S.
  virtual double Support(std::span<const double> a) const = 0;
  // The same, for a series of similar directions. `trail` starts empty, and holds what one search
  // leaves for the next.
  virtual double SupportAlong(std::span<const double> a, std::vector<size_t>& /*trail*/) const {
    return Support(a);
  }
  // Whether `point` is in S, to rounding.
  virtual bool Contains(std::span<const double> point) const = 0;
  // Moves `point`, whose coordinates are within kMaxMagnitude, to the nearest point of S.
  virtual void Project(std::span<double> point) const = 0;

  // local = Fᵀ·direction. This also turns a gradient into a local one.
  virtual void ToFrame(std::span<const double> direction, std::span<double> local) const;
  // direction = F·local.
  virtual void FromFrame(std::span<const double> local, std::span<double> direction) const;
  // point = centre() + F·local.
  void PointAt(std::span<const double> local, std::span<double> point) const;

  // Within its hull, S is where the slack of each of these is at least 0. Each slack is a concave
  // polynomial of degree at most 2.
  size_t walls() const { return geometry_.walls; }
  virtual void Slacks(Numbers point, std::span<double> slacks) const = 0;

  // -Σ ln(slack), a self-concordant barrier with walls() as its parameter, at a point of the hull;
  // or infinity unless the point is strictly inside. Where it is finite, this sets the local
  // gradient and the local rank() × rank() Hessian. The Hessian may be left empty, or both may.
  double Barrier(Numbers point, std::span<double> gradient, std::span<double> hessian) const {
    return StressedBarrier(point, ones_, gradient, hessian);
  }
  // The same, with each wall's share of the Hessian multiplied by its stress.
  virtual double StressedBarrier(Numbers point, Numbers stresses, std::span<double> gradient,
                                 std::span<double> hessian) const = 0;

  // Every vertex, or nothing if there are more than `most` or they take too long to find.
  virtual std::optional<std::vector<Point>> Vertices(size_t /*most*/) const { return std::nullopt; }
  // Halfspaces that cut S out of its hull, or nothing if that takes more than `most`.
  virtual std::optional<std::vector<Halfspace>> Facets(size_t /*most*/) const {
    return std::nullopt;
  }

  Status Check(DecisionView decision) const final;
  void Snap(std::span<double> point) const final;
  void AddTo(std::span<double> sum, double weight, DecisionView decision) const final;
  double Dot(std::span<const double> cost, DecisionView decision) const final;
  std::string Describe(DecisionView decision, std::span<const std::string> labels) const override;

 private:
  Geometry geometry_;
  std::vector<double> ones_;  // For each wall.
};

// The facts of a body that lies in `box`, when each coordinate of a cost lies in `costs`.
Result<Space::Facts> FactsWithinBox(std::span<const Interval> box, Interval costs);

// `length` times the unit vector along `axis`.
Point AlongAxis(size_t dimension, size_t axis, double length);

// The Euclidean norm, also where the squares would overflow or vanish.
double Norm(std::span<const double> vector);

}  // namespace arena
