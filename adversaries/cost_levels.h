#pragma once

#include <span>

#include "game/cost_set.h"

namespace arena {

// Turns levels into a legal linear cost, in place. Level 0 is a coordinate's least cost and level 1
// its greatest. Where the cost set also bounds the norm, a longer cost is shortened to fit.
void LevelsToCost(const CostSet& cost_set, std::span<double> levels);

// Shortens a cost that is within its bounds to the greatest norm that the set allows.
void FitNorm(const CostSet& cost_set, std::span<double> cost);

}  // namespace arena
