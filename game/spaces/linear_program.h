// Linear programs over halfspaces, by COIN-OR CLP. Its answers hold to about 1e-9. Each call has
// a silent solver of its own, so calls repeat exactly and may run on any threads.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "game/spaces/convex_body.h"

namespace arena {

// Minimises cost·x over the intersection of `rows`. Nothing if CLP finds no minimum.
std::optional<Point> SolveLinearProgram(std::span<const Halfspace> rows,
                                        std::span<const double> cost);

}  // namespace arena
