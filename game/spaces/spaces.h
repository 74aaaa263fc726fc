// The table of spaces. To add one, write its file and give it a row in spaces.cc.
#pragma once

#include <limits>
#include <memory>
#include <string_view>
#include <vector>

#include "game/base/params.h"
#include "game/space.h"

namespace arena {

using SpacePtr = std::shared_ptr<const Space>;

// Upper estimates for one space. Work is counted in products (multiply-adds), for one call.
struct SpaceEstimate {
  double bytes = 0;        // Of the space and its Start messages, apart from its parsed file.
  double oracle_work = 0;  // Of Minimise.
  double draw_work = 0;
  double dot_work = 0;
  double projection_work = 0;  // On a ConvexBody.
  double barrier_work = 0;     // On a ConvexBody: the barrier's Hessian and its factorization.
  double decision_count = std::numeric_limits<double>::infinity();  // Infinite if it is unknown.
  double decision_length = 0;          // The indices or coordinates of the longest decision.
  double used_coordinate_count = 0;    // Those that are not 0 in every decision.
  double span_dimension = 0;           // Of the linear span of the decisions.
  double description_bytes = 0;        // Of Describe without labels.
  double description_label_count = 0;  // The labels that Describe can add.
};

// The estimate of a space whose operations each make a few passes over the coordinates, and whose
// description is an index or a FormatPoint.
SpaceEstimate EstimateSimpleSpace(const Space& space);
// The estimate of a RouteSpace.
SpaceEstimate EstimateRouteSpace(const Space& space);

struct SpaceRow {
  std::string_view name;
  std::string_view summary;
  std::vector<Param> params;
  SpaceEstimate (&estimate)(const Space&);  // A reference, so that no row can omit it.
  Result<SpacePtr> (*make)(const Args&);
};

const std::vector<SpaceRow>& Spaces();

// For spaces whose linear costs lie between `low` and `high` in each coordinate: `params` with
// those two added, and the range that they give.
std::vector<Param> WithCostRange(std::vector<Param> params, std::string_view low = "0",
                                 std::string_view high = "1");
Result<Interval> CostRange(const Args& args);

// The spec of n arms with exactly this range of costs.
Spec ArmsSpec(size_t n, Interval costs);

// Space::List, for a space whose decisions are the single indices below `count`.
std::optional<std::vector<Decision>> ListIndices(size_t count, size_t most);
// Its Space::FirstIllegal.
size_t FirstBeyond(std::span<const uint32_t> indices, uint32_t count);

}  // namespace arena
