// Routes from the top left of a grid to its bottom right.
#include "game/limits.h"
#include "game/spaces/route_space.h"
#include "game/spaces/spaces.h"

namespace arena {
namespace {

Result<SpacePtr> MakeGrid(const Args& args) {
  constexpr double kSlowdown = 3;
  constexpr double kTime = 1 / kSlowdown;
  static_assert(kSlowdown * kTime == 1);

  const size_t rows = args.Count("rows");
  const size_t cols = args.Count("cols");
  const size_t links = rows * (cols - 1) + cols * (rows - 1);
  if (links == 0) return Invalid("a grid of one node has no route; add a row or a column");
  if (links > kMaxDimension) {
    return OverLimit("{} links are over the limit of {}; use fewer rows or columns", links,
                     kMaxDimension);
  }
  Network grid;
  const uint32_t last = rows * cols - 1;
  for (uint32_t node = 0; node <= last; ++node) {
    grid.nodes.push_back(fmt::format("({},{})", node / cols, node % cols));
    if (node % cols + 1 < cols) grid.links.push_back({node, node + 1, kTime});
    if (const uint32_t below = node + cols; below <= last)
      grid.links.push_back({node, below, kTime});
  }
  return std::make_shared<RouteSpace>(RouteGraph(std::move(grid), 0, last), kSlowdown);
}

}  // namespace

SpaceRow GridRow() {
  return {.name = "grid",
          .summary =
              "Cross a grid of nodes by links that lead right or down. A link costs between 0 and "
              "1, so losses lie between 0 and rows + cols − 2.",
          .params = {Param::Count("rows", {1, kMaxDimension}, "rows of nodes").Default("4"),
                     Param::Count("cols", {1, kMaxDimension}, "columns of nodes").Default("4")},
          .estimate = EstimateRouteSpace,
          .make = MakeGrid};
}

}  // namespace arena
