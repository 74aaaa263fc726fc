#pragma once

#include <vector>

#include "game/solver/cholesky.h"
#include "game/solver/objective.h"
#include "game/spaces/convex_body.h"

namespace arena {

// The curvature of F + τΦ at one point, for the body's barrier Φ, and the Newton steps that it
// gives. It works in the body's frame, so that no step leaves the hull.
class NewtonSystem {
 public:
  // `body` must outlive it.
  explicit NewtonSystem(const ConvexBody& body);

  // `point` must be strictly inside, and `reading` be of F there. The barrier's curvature is
  // that of ConvexBody::StressedBarrier. Returns Φ.
  double Set(Numbers point, const Reading& reading, double weight, Numbers stresses);
  // Sets `step` to lead to where `gradient` + weight·∇Φ vanishes, and returns the fall that it
  // promises. Both vectors are in the space's own coordinates. With no usable curvature, it is 0.
  double Step(Numbers gradient, double weight, std::span<double> step);

  // A gradient step on F alone, short enough for its curvature and for the body.
  void CautiousStep(const Reading& reading, std::span<double> step);

 private:
  // Sets matrix_ to Fᵀ·H·F, for the body's frame F, in its upper triangle at least.
  void Frame(Numbers hessian);

  const ConvexBody& body_;
  Cholesky factors_;
  bool factored_ = false;
  std::vector<double> push_;  // ∇Φ.
  std::vector<double> wall_;  // ∇²Φ.
  std::vector<double> matrix_;
  std::vector<double> half_framed_;
  std::vector<double> line_;
  std::vector<double> slope_;
  std::vector<double> local_;
};

}  // namespace arena
