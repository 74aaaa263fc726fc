// Any finite set of points, one on each row of a table. A decision is a row's index.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "game/formats/file_summary.h"
#include "game/formats/table_params.h"
#include "game/limits.h"
#include "game/spaces/spaces.h"

namespace arena {
namespace {

Space::Facts FactsOfPoints(const Table& points, Interval costs) {
  const size_t dimension = points.names.size();
  Space::Facts facts{.shape = {.choices = static_cast<uint32_t>(points.rows())},
                     .cost_set = {.bounds = std::vector(dimension, costs)},
                     .loss_range = {INFINITY, -INFINITY}};
  std::vector<Interval> box(dimension, {INFINITY, -INFINITY});
  for (size_t row = 0; row < facts.shape.choices; ++row) {
    Sum least;
    Sum most;
    for (size_t i = 0; i < dimension; ++i) {
      const double x = points.row(row)[i];
      least.Add(std::min(costs.low * x, costs.high * x));
      most.Add(std::max(costs.low * x, costs.high * x));
      box[i] = box[i].Including(x);
    }
    facts.loss_range = facts.loss_range.Including(least.value()).Including(most.value());
  }
  for (const Interval& side : box) facts.l1_diameter += side.width();
  facts.spread = std::min(facts.loss_range.width(), facts.l1_diameter * costs.magnitude());
  return facts;
}

class Points final : public Space, public FileSummary {
 public:
  Points(Table points, Interval costs, std::string file_summary)
      : Space(FactsOfPoints(points, costs)),
        FileSummary(std::move(file_summary)),
        points_(std::move(points)),
        reach_(dimension()) {
    for (size_t row = 0; row < shape().choices; ++row) {
      const std::span<const double> point = points_.row(row);
      for (size_t i = 0; i < point.size(); ++i) reach_[i] = std::max(reach_[i], std::abs(point[i]));
    }
  }

  Status Check(DecisionView decision) const override {
    if (decision.index() < shape().choices) return {};
    return Invalid("there is no point {}: the points are 0 to {}", decision.index(),
                   points_.rows() - 1);
  }

  size_t FirstIllegal(const Decisions& decisions, size_t /*lanes*/) const override {
    return FirstBeyond(decisions.indices, shape().choices);
  }

  void AddTo(std::span<double> sum, double weight, DecisionView decision) const override {
    const std::span<const double> point = points_.row(decision.index());
    for (size_t i = 0; i < point.size(); ++i) sum[i] += weight * point[i];
  }

  double Dot(std::span<const double> cost, DecisionView decision) const override {
    return DotProduct(cost, points_.row(decision.index()));
  }

  // A plain sum rules most rows out. The rest are judged by the sum that scores them.
  Decision Minimise(std::span<const double> cost) const override {
    double size = 0;
    for (size_t i = 0; i < cost.size(); ++i) size += std::abs(cost[i]) * reach_[i];
    const double rounding = size * std::numeric_limits<double>::epsilon() * (cost.size() + 2);
    size_t best = 0;
    double least = INFINITY;
    for (size_t row = 0; row < shape().choices; ++row) {
      const std::span<const double> point = points_.row(row);
      const double rough = std::transform_reduce(cost.begin(), cost.end(), point.begin(), 0.0);
      if (rough - rounding >= least) continue;
      const double loss = DotProduct(cost, point);
      if (loss < least) best = row;
      least = std::min(least, loss);
    }
    return best;
  }

  Decision Draw(Rng& rng) const override { return rng.Below(shape().choices); }

  std::optional<std::vector<Decision>> List(size_t most) const override {
    return ListIndices(points_.rows(), most);
  }

  std::string Describe(DecisionView decision, std::span<const std::string>) const override {
    return fmt::format("point {} {}", decision.index(), FormatPoint(points_.row(decision.index())));
  }

 private:
  Table points_;
  std::vector<double> reach_;  // The largest |x_i| of each coordinate.
};

Result<SpacePtr> MakePoints(const Args& args) {
  Table table = ARENA_TRY(ReadTable(RowMeaning::kItems, args));
  std::string summary =
      FormatFileSummary(args, fmt::format("{} points", table.rows()), table.Describe());
  const Interval costs = ARENA_TRY(CostRange(args));
  auto space = std::make_shared<Points>(std::move(table), costs, std::move(summary));
  if (space->loss_range().magnitude() <= kMaxMagnitude) return space;
  return OverLimit("a loss could reach {}, over the limit of {}; scale the points or the costs",
                   space->loss_range().magnitude(), kMaxMagnitude);
}

SpaceEstimate EstimatePoints(const Space& space) {
  constexpr double kCopyCount = 4;  // Of the points, in the Start messages.
  const double point_count = space.shape().choices;
  SpaceEstimate estimate = EstimateSimpleSpace(space);
  estimate.bytes += kCopyCount * sizeof(double) * point_count * space.dimension();
  estimate.oracle_work = point_count * space.dimension();
  estimate.decision_count = point_count;
  estimate.span_dimension = std::min(estimate.span_dimension, point_count);
  return estimate;
}

}  // namespace

SpaceRow PointsRow() {
  return {.name = "points",
          .summary =
              "Choose one of a table's rows, by its index from 0. Losses span the exact range of "
              "c·x.",
          .params =
              WithCostRange(TableParams(RowMeaning::kItems, "a table with one point on each row")),
          .estimate = EstimatePoints,
          .make = MakePoints};
}

}  // namespace arena
