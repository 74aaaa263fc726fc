// The points x with Ax ≤ b, from a table whose rows are a1, …, ad, b.
#include <algorithm>
#include <cmath>

#include "game/formats/columns.h"
#include "game/formats/file_summary.h"
#include "game/formats/table_params.h"
#include "game/limits.h"
#include "game/spaces/polyhedron.h"
#include "game/spaces/spaces.h"

namespace arena {
namespace {

class Polytope final : public ConvexBody, public FileSummary {
 public:
  Polytope(Facts facts, Geometry geometry, Polyhedron set, std::string file_summary)
      : ConvexBody(std::move(facts), std::move(geometry)),
        FileSummary(std::move(file_summary)),
        set_(std::move(set)) {
    constexpr size_t kFewDimensions = 3;
    constexpr size_t kFewRows = 32;
    if (dimension() > kFewDimensions || set_.rows().size() > kFewRows) return;
    few_vertices_ = set_.Vertices(SIZE_MAX).value_or(std::vector<Point>());
    for (Point& vertex : few_vertices_) {
      for (double& x : vertex) x += 0.0;  // Never -0.
    }
  }

  double Support(std::span<const double> a) const override {
    std::vector<size_t> trail;
    return SupportAlong(a, trail);
  }

  double SupportAlong(std::span<const double> a, std::vector<size_t>& trail) const override {
    Point cost(a.begin(), a.end());
    for (double& c : cost) c = -c;
    return DotProduct(a, Least(cost, trail));
  }

  bool Contains(std::span<const double> point) const override { return set_.Contains(point); }

  void Project(std::span<double> point) const override { set_.Project(point); }

  void Slacks(Numbers x, std::span<double> slacks) const override { set_.Slacks(x, slacks); }

  double StressedBarrier(Numbers x, Numbers stresses, std::span<double> gradient,
                         std::span<double> hessian) const override {
    std::vector<double> slacks = set_.Slacks(x);
    const double value = -SumOfLogs(slacks);
    if (std::isinf(value) || gradient.empty()) return value;
    std::vector<double>& inverses = slacks;
    for (double& slack : inverses) slack = 1 / slack;
    set_.CombineNormals(inverses, gradient);
    if (hessian.empty()) return value;
    Gram curvature(dimension());
    for (size_t k = 0; k < inverses.size(); ++k) {
      curvature.Add(stresses[k] * inverses[k] * inverses[k], set_.rows()[k].normal);
    }
    curvature.Write(hessian);
    return value;
  }

  std::optional<std::vector<Point>> Vertices(size_t most) const override {
    return set_.Vertices(most);
  }

  std::optional<std::vector<Halfspace>> Facets(size_t most) const override {
    if (set_.rows().size() > most) return std::nullopt;
    return set_.rows();
  }

  Decision Minimise(std::span<const double> cost) const override {
    std::vector<size_t> trail;
    return Least(cost, trail);
  }

  // A draw from the bounding box that falls inside is exactly uniform. Few do in many dimensions.
  Decision Draw(Rng& rng) const override {
    constexpr int kTries = 64;
    Point point(dimension());
    for (int attempt = 0; attempt < kTries; ++attempt) {
      for (size_t i = 0; i < dimension(); ++i) point[i] = bounding_box()[i].FromUnit(rng.Uniform());
      const auto inside = [&](const Halfspace& row) {
        return Inner(row.normal, point) <= row.offset;
      };
      if (std::ranges::all_of(set_.rows(), inside)) return point;
    }
    return Walk(rng);
  }

 private:
  // Every edge has an end, as the bounding box was found.
  Point Least(Numbers cost, std::vector<size_t>& trail) const {
    if (few_vertices_.empty()) return set_.LeastVertex(cost, trail).value_or(centre());
    return *std::ranges::min_element(few_vertices_, {},
                                     [&](const Point& vertex) { return Inner(cost, vertex); });
  }

  // Coordinate hit-and-run from the centre: each coordinate in turn is drawn afresh on its chord.
  Point Walk(Rng& rng) const {
    constexpr size_t kSweeps = 32;
    Point point = centre();
    std::vector<double> slacks = set_.Slacks(point);
    for (size_t step = 0; step < kSweeps * dimension(); ++step) {
      const size_t i = step % dimension();
      // The polytope is bounded, so each way some row comes nearer.
      const Interval nearness = RangeOfRatios(set_.column(i), slacks);
      const double move = Interval{1 / nearness.low, 1 / nearness.high}.FromUnit(rng.Uniform());
      point[i] += move;
      AddScaled(slacks, -move, set_.column(i));
    }
    Snap(point);
    return point;
  }

  Polyhedron set_;
  std::vector<Point> few_vertices_;  // All of them, if trying each is quicker than a search.
};

// To drop a column or a row of a constraint matrix is to play on another set, so here the table
// reader's guesses are refused.
Status CheckConstraintTable(const Table& table, bool has_stated_columns) {
  if (!has_stated_columns && !table.ignored_columns.empty()) {
    return Invalid(
        "{} could label the rows or hold coefficients; write every row as a·x ≤ b, negating any "
        "that says ≥, and list a1 … ad and b with {}",
        Quote(table.ignored_columns.front()), FormatColumnsOption(table.columns));
  }
  if (!table.summary_row.empty()) {
    return Invalid("the row {} could be a constraint or a summary; rename it or delete it",
                   Quote(table.summary_row));
  }
  const size_t d = table.names.size() - 1;
  if (d == 0) return Invalid("a row needs at least one coefficient, and then its bound b");
  if (d <= kMaxPolytopeDimension && table.rows() * d <= kMaxPolytopeCoefficients) return {};
  return OverLimit(
      "{} constraints on {} coordinates are over the limit of {} coordinates and {} coefficients; "
      "use fewer",
      table.rows(), d, kMaxPolytopeDimension, kMaxPolytopeCoefficients);
}

Result<std::vector<Halfspace>> HalfspacesOf(const Table& table) {
  // A plane this far out misses every polytope that is allowed, and further ones upset the solver.
  constexpr double kFar = 1000 * kMaxPolytopeReach;
  std::vector<Halfspace> rows;
  for (size_t index = 0; index < table.rows(); ++index) {
    const double bound = table.row(index).back();
    Point normal(table.row(index).begin(), table.row(index).end() - 1);
    const double length = Norm(normal);
    if (length == 0 && bound < 0) {
      return Invalid("the polytope is empty: constraint {} says 0 ≤ {}", index + 1, bound);
    }
    if (length == 0) continue;
    for (double& a : normal) a /= length;
    rows.push_back({std::move(normal), std::clamp(bound / length, -kFar, kFar)});
  }
  return rows;
}

Result<ConvexBody::Geometry> MeasurePolytope(const Polyhedron& set) {
  const size_t d = set.centre().size();
  ConvexBody::Geometry geometry = {
      .rank = d, .centre = set.centre(), .inner_radius = set.radius(), .walls = set.rows().size()};
  Point reach(d);
  for (size_t i = 0; i < d; ++i) {
    const auto lowest = set.LeastVertex(AlongAxis(d, i, 1));
    const auto highest = set.LeastVertex(AlongAxis(d, i, -1));
    if (!lowest || !highest) {
      return Invalid(
          "the polytope is unbounded; add rows that bound it (x ≥ 0 is not implied: write it as "
          "-x ≤ 0)");
    }
    const Interval side = {(*lowest)[i], (*highest)[i]};
    if (!(side.magnitude() <= kMaxPolytopeReach)) {
      return OverLimit("the polytope reaches beyond ±{} in coordinate {}; rescale or shift it",
                       kMaxPolytopeReach, i);
    }
    geometry.bounding_box.push_back(side);
    reach[i] = std::max(side.high - set.centre()[i], set.centre()[i] - side.low);
  }
  geometry.outer_radius = Norm(reach);
  return geometry;
}

Result<SpacePtr> PolytopeOf(const Table& table, Interval costs, const Args& args) {
  ARENA_TRY(CheckConstraintTable(table, args.Has("columns")));
  Polyhedron set =
      ARENA_TRY(Polyhedron::Of(ARENA_TRY(HalfspacesOf(table)), table.names.size() - 1));
  ConvexBody::Geometry geometry = ARENA_TRY(MeasurePolytope(set));
  Space::Facts facts = ARENA_TRY(FactsWithinBox(geometry.bounding_box, costs));
  return std::make_shared<Polytope>(
      std::move(facts), std::move(geometry), std::move(set),
      FormatFileSummary(args, fmt::format("{} constraints", table.rows()), table.Describe()));
}

Result<SpacePtr> MakePolytope(const Args& args) {
  const Interval costs = ARENA_TRY(CostRange(args));
  return PolytopeOf(ARENA_TRY(ReadTable(RowMeaning::kItems, args)), costs, args)
      .In(Quote(args.Text("file")));
}

SpaceEstimate EstimatePolytope(const Space& space) {
  constexpr double kBytesPerCoefficient = 256;  // Mostly the linear program for the centre.
  const double d = space.dimension();
  const double m = space.As<ConvexBody>()->walls();
  const double pivot_work = m * d + 2 * d * d;
  SpaceEstimate estimate = EstimateSimpleSpace(space);
  estimate.bytes += kBytesPerCoefficient * m * (d + 1);
  // The simplex method takes d pivots to reach a vertex, and may then pass a share of the facets.
  estimate.oracle_work += (2 * d + m / 4) * pivot_work;
  estimate.draw_work += 128 * m * d;  // Rejection sampling, and then the hit-and-run sweeps.
  estimate.projection_work += d * pivot_work;
  estimate.barrier_work += m * d * d / 2 + d * d * d / 6;
  return estimate;
}

}  // namespace

SpaceRow PolytopeRow() {
  return {
      .name = "polytope",
      .summary = "A point x with Ax ≤ b. Losses lie in the range of c·x over its bounding box.",
      .params = WithCostRange(
          TableParams(RowMeaning::kItems, "a table with one constraint a1, …, ad, b on each row"),
          "-1"),
      .estimate = EstimatePolytope,
      .make = MakePolytope};
}

}  // namespace arena
