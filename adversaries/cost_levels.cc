#include "adversaries/cost_levels.h"

#include <cmath>

#include "game/spaces/dense.h"

namespace arena {

void LevelsToCost(const CostSet& cost_set, std::span<double> levels) {
  for (size_t i = 0; i < levels.size(); ++i) levels[i] = cost_set.bounds[i].FromUnit(levels[i]);
  FitNorm(cost_set, levels);
}

void FitNorm(const CostSet& cost_set, std::span<double> cost) {
  if (!cost_set.max_norm) return;
  const double excess = std::sqrt(Inner(cost, cost)) / *cost_set.max_norm;
  if (excess <= 1) return;
  for (double& c : cost) c /= excess;
}

}  // namespace arena
