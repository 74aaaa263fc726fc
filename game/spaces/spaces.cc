#include "game/spaces/spaces.h"

#include <algorithm>
#include <cmath>

#include "game/limits.h"
#include "game/spaces/route_space.h"

namespace arena {

SpaceRow ArmsRow();
SpaceRow SubsetsRow();
SpaceRow PointsRow();
SpaceRow GridRow();
SpaceRow PathsRow();
SpaceRow BallRow();
SpaceRow BoxRow();
SpaceRow SimplexRow();
SpaceRow PolytopeRow();

const std::vector<SpaceRow>& Spaces() {
  static const std::vector<SpaceRow> table = {
      ArmsRow(), SubsetsRow(), PointsRow(),  GridRow(),     PathsRow(),
      BallRow(), BoxRow(),     SimplexRow(), PolytopeRow(),
  };
  return table;
}

SpaceEstimate EstimateSimpleSpace(const Space& space) {
  constexpr double kBytesPerCoordinate = 160;  // Bounds, geometry and examples, in each copy.
  constexpr double kWorkPerCoordinate = 20;
  constexpr double kMaxPrintedCoordinates = 40;  // By FormatPoint.
  constexpr double kBytesPerPrintedCoordinate = 15;
  const double dimension = space.dimension();
  const double work = kWorkPerCoordinate * dimension;
  return {.bytes = kBytesPerCoordinate * dimension,
          .oracle_work = work,
          .draw_work = work,
          .dot_work = dimension,
          .projection_work = work,
          .barrier_work = work,
          .decision_length = static_cast<double>(space.shape().length),
          .used_coordinate_count = dimension,
          .span_dimension = dimension,
          .description_bytes =
              kBytesPerPrintedCoordinate * (1 + std::min(dimension, kMaxPrintedCoordinates))};
}

SpaceEstimate EstimateRouteSpace(const Space& space) {
  constexpr double kBytesPerLink = 128;  // In the graph, the route weights and the Network message.
  constexpr double kBytesPerNode = 256;
  constexpr double kNameCopyCount = 8;
  constexpr double kSeparatorBytes = 8;
  const RouteSpace& routes = *space.As<RouteSpace>();
  const RouteGraph& graph = routes.graph();
  SpaceEstimate estimate = EstimateSimpleSpace(space);
  estimate.bytes += kBytesPerLink * graph.links().size() + kBytesPerNode * graph.nodes();
  double max_name_bytes = 0;
  double tail_count = 0;
  for (uint32_t node = 0; node < graph.nodes(); ++node) {
    const size_t name_bytes = graph.network().nodes[node].size();
    estimate.bytes += kNameCopyCount * name_bytes;
    max_name_bytes = std::max<double>(max_name_bytes, std::min(name_bytes, kMaxNameBytes));
    if (!graph.out(node).empty()) ++tail_count;
  }
  // One pass in topological order, or Dijkstra's algorithm with a heap.
  const double work_per_link = graph.acyclic() ? 4 : 4 * std::log2(graph.nodes());
  estimate.oracle_work = work_per_link * graph.live_links() + graph.nodes();
  if (!graph.acyclic()) estimate.draw_work += estimate.oracle_work;
  if (graph.acyclic()) estimate.decision_count = std::round(std::exp(routes.uniform().log_total()));
  estimate.dot_work = estimate.decision_length = routes.longest();
  estimate.used_coordinate_count = graph.live_links();
  // Flow is conserved at each tail but the source.
  estimate.span_dimension = graph.live_links() - tail_count + 1;
  estimate.description_bytes = (routes.longest() + 2) * (max_name_bytes + kSeparatorBytes);
  return estimate;
}

std::vector<Param> WithCostRange(std::vector<Param> params, std::string_view low,
                                 std::string_view high) {
  params.push_back(Param::Number("low", kAnyMagnitude, "least cost of a coordinate").Default(low));
  params.push_back(
      Param::Number("high", kAnyMagnitude, "greatest cost of a coordinate").Default(high));
  return params;
}

Result<Interval> CostRange(const Args& args) {
  const Interval range = {args.Number("low"), args.Number("high")};
  if (range.low > range.high) return Invalid("low={} is above high={}", range.low, range.high);
  return range;
}

size_t FirstBeyond(std::span<const uint32_t> indices, uint32_t count) {
  return std::ranges::find_if(indices, [count](uint32_t index) { return index >= count; }) -
         indices.begin();
}

std::optional<std::vector<Decision>> ListIndices(size_t count, size_t most) {
  if (count > most) return std::nullopt;
  std::vector<Decision> decisions(count);
  for (size_t i = 0; i < count; ++i) decisions[i] = i;
  return decisions;
}

}  // namespace arena
