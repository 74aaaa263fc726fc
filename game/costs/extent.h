#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "game/costs/affine.h"
#include "game/spaces/convex_body.h"

namespace arena {

// A quick bound uses only the ball and the box around S, and allocates nothing. A tight one is at
// least as good, and may visit every vertex, find an eigenvalue or solve a linear program.
enum class Effort { kQuick, kTight };

// How far affine functions reach over a body. Immutable, and safe to share between threads.
class Extent {
 public:
  explicit Extent(std::shared_ptr<const ConvexBody> body);

  const ConvexBody& body() const { return *body_; }
  // Every vertex, or none if they cannot be listed.
  const std::vector<Point>& vertices() const { return vertices_; }

  // Holds z(x) for every x in S. The tight interval is exact.
  Interval Range(const Affine& z, Effort effort) const;
  struct NormBounds {
    double most_squared = 0;  // Bounds ‖z(x)‖² over S. If tight, exactly where vertices are listed.
    double squared_size = 0;
  };
  NormBounds Norms(const WeightedRows& z, Effort effort) const;
  // Bounds the sum of the magnitudes of z(x)'s summands, which its rounding is in proportion to.
  double Size(const Affine& z) const;
  // The sum of the squares of the rows' sizes.
  double SquaredSize(const WeightedRows& z) const;

 private:
  struct Entry {
    uint32_t axis;
    double value;
  };

  Interval RangeOverVertices(const Affine& z) const;
  double SizeOf(double offset, double length) const { return std::abs(offset) + reach_ * length; }

  std::shared_ptr<const ConvexBody> body_;
  double reach_;  // Bounds ‖x‖ over S.
  Point lows_;    // The bounding box.
  Point highs_;
  std::vector<Point> vertices_;
  // The same without their zeros, so that a pass over a simplex takes linear time.
  std::vector<std::vector<Entry>> sparse_vertices_;
};

}  // namespace arena
