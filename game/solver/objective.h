#pragma once

#include <span>
#include <vector>

namespace arena {

// What one pass over a convex function F finds at a point x, with its kinks smoothed by μ.
// Whatever x and μ are, x′ ↦ minorant + gradient·(x′ - x) lies below F.
struct Reading {
  double value = 0;              // F(x).
  double smoothed = 0;           // F_μ(x).
  double minorant = 0;           // Equal to `value` where F has no kinks.
  std::vector<double> gradient;  // Of F_μ, in the space's own coordinates.
  std::vector<double> drift;     // μ times its derivative in μ.
  std::vector<double> hessian;   // Of F_μ, d × d. Only its lower triangle, by rows, is read.
};

// A convex function on a convex body, as the solver sees it.
class Objective {
 public:
  virtual ~Objective() = default;

  // Overwrites `reading`.
  virtual void Read(std::span<const double> point, double smoothing, Reading& reading) const = 0;
  // Bounds how far rounding can move `value`, and the minorant anywhere on the body.
  virtual double rounding() const = 0;
};

}  // namespace arena
