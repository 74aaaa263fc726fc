#include "game/cost_set.h"

#include <algorithm>
#include <cmath>

#include "game/spaces/dense.h"

namespace arena {

Status CostSet::Check(std::span<const double> cost) const {
  for (size_t i = 0; i < cost.size(); ++i) {
    if (bounds[i].Contains(cost[i])) continue;
    if (!std::isfinite(cost[i])) return Invalid("cost {} is {}, but must be finite", i, cost[i]);
    return Invalid("cost {} is {}, but must lie in [{}, {}]", i, cost[i], bounds[i].low,
                   bounds[i].high);
  }
  if (!max_norm) return {};
  const double squares = Inner(cost, cost);
  // A vector that was divided by its norm may come out a few roundings too long.
  if (std::sqrt(squares) <= *max_norm * (1 + 1e-12)) return {};
  return Invalid("the cost has norm {}, but may have at most {}", std::sqrt(squares), *max_norm);
}

std::optional<Interval> CostSet::SafeRange() const {
  if (max_norm) return std::nullopt;
  return Interval{std::ranges::max(bounds, {}, &Interval::low).low,
                  std::ranges::min(bounds, {}, &Interval::high).high};
}

}  // namespace arena
