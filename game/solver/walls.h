#pragma once

#include <vector>

#include "game/spaces/convex_body.h"

namespace arena {

// The body's walls as a search meets them: the slack s of each, and its price λ, which estimates
// its Lagrange multiplier. At a waypoint, λs = τ. Between waypoints the prices move by a Newton
// step of their own, and so tell the curvature that a wall will have once it is reached.
class Walls {
 public:
  // `body` must outlive it.
  explicit Walls(const ConvexBody& body);

  // Starts at a point that is strictly inside, as if it were the waypoint of this τ.
  void Start(Numbers point, double weight);
  // λs/τ for each wall.
  Numbers Stresses(double weight);
  // The share of `step` from the current point that stops just short of the boundary, at most 1.
  double Room(Numbers point, Numbers step);
  // The barrier at a point along that step, or infinity.
  double Try(Numbers point);
  // Moves to the point last tried, on a step that was meant for this τ.
  void Move(double weight);

 private:
  const ConvexBody& body_;
  std::vector<double> slacks_;
  std::vector<double> prices_;
  std::vector<double> rates_;  // Of each slack, at the start of the step.
  std::vector<double> tried_;
  std::vector<double> stresses_;
  Point end_;
};

}  // namespace arena
