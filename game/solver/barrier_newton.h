// Minimises a convex function on a convex body, and proves how close it came. docs/solver.md
// describes the method.
#pragma once

#include <memory>

#include "game/solver/objective.h"
#include "game/spaces/convex_body.h"

namespace arena {

// The minimum lies in [loss - gap, loss]. One pass at `point` with `smoothing` shows it.
struct Certificate {
  Point point;
  double smoothing = 0;
  double loss = 0;
  double gap = 0;
};

// Solves a series of problems on one body, each from where the last one led.
class BarrierNewton {
 public:
  struct Goal {
    double cost_scale = 1;  // The size of one cost, which the smoothing is measured against.
    double rounds = 1;      // How many costs the objective adds up.
    double aim = 0;         // The search stops at this gap.
    double allowed = 0;     // A search that ends above this gap is followed by a more careful one.
    bool lands = true;      // Whether the point matters, and is worth a pass to put on its face.
  };

  // `body` must outlive the solver.
  explicit BarrierNewton(const ConvexBody& body);
  ~BarrierNewton();

  // Makes at most 2·kMaxSolverPasses passes. The certificate holds even if it misses the goal, and
  // lasts until the next call.
  const Certificate& Minimise(const Objective& objective, const Goal& goal);

 private:
  class Search;

  std::unique_ptr<Search> search_;
};

}  // namespace arena
