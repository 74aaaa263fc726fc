#pragma once

#include <optional>
#include <span>
#include <vector>

#include "game/base/numbers.h"
#include "game/base/result.h"

namespace arena {

// The linear costs that an adversary may choose: a box, cut by a Euclidean ball about 0 if there is
// a `max_norm`.
struct CostSet {
  std::vector<Interval> bounds;  // One for each coordinate.
  std::optional<double> max_norm;

  // Refuses NaN, infinities and values outside the set. Needs one number for each coordinate.
  Status Check(std::span<const double> cost) const;
  // A range such that every cost whose numbers all lie in it passes Check. It may be empty.
  std::optional<Interval> SafeRange() const;
};

}  // namespace arena
