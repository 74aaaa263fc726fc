// Awerbuch and Kleinberg's exchange algorithm. Start from the coordinate axes, and keep the inverse
// of the basis: its row j is a cost whose value at x is λ_j, so the oracle finds the x with the
// largest |λ_j|. Putting x in place of b_j multiplies the determinant by λ_j, so only finitely many
// exchanges can have |λ_j| > 2. An axis on which λ_j is always 0 lies outside the span.
#include "client/spanner.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "client/needs.h"
#include "game/game_estimate.h"
#include "game/limits.h"
#include "game/spaces/dense.h"
#include "game/spaces/indicator_space.h"

namespace arena {
namespace {

// A value this small, beside the terms that it sums, is rounding.
constexpr double kRounding = 1e-9;

std::vector<double> VectorOf(const Space& space, DecisionView decision) {
  std::vector<double> x(space.dimension());
  space.AddTo(x, 1, decision);
  return x;
}

// The range of cost·x over S, and a decision at the end that is further from 0.
struct Extremes {
  Interval range;
  Decision furthest;
};

Extremes ExtremesOf(const Space& space, std::vector<double> cost) {
  Decision least = space.Minimise(cost);
  const double low = space.Dot(cost, least);
  for (double& c : cost) c = -c;
  Decision most = space.Minimise(cost);
  const double high = -space.Dot(cost, most);
  return {{low, high}, std::move(-low > high ? least : most)};
}

// The coordinates that are not always 0, or just enough of them to be over the limit.
std::vector<uint32_t> UsedCoordinates(const Space& space) {
  const bool continuous = space.shape().kind == DecisionShape::Kind::kPoint;
  const double negligible = continuous ? kPointTolerance : 1 / kMaxMagnitude;
  Rng rng(Key::FromSeed(0), Role::kLearner, 0);
  // A generic cost on the coordinates not yet seen. It is 0 on all of S only if they are.
  std::vector<double> unseen(space.dimension());
  for (double& c : unseen) c = 1 + rng.Uniform();

  std::vector<uint32_t> used;
  const auto shows_more = [&](const Decision& decision) {
    const size_t before = used.size();
    const auto see = [&](uint32_t i) {
      if (std::exchange(unseen[i], 0) != 0) used.push_back(i);
    };
    if (space.As<IndicatorSpace>() != nullptr) {
      std::ranges::for_each(decision.view().indices, see);
    } else {
      const std::vector<double> x = VectorOf(space, decision);
      for (uint32_t i = 0; i < x.size(); ++i) {
        if (std::abs(x[i]) > negligible) see(i);
      }
    }
    return used.size() > before;
  };
  // Draws are cheaper than the oracle, so they get a huge space refused quickly.
  while (used.size() <= kMaxBasisDimension) {
    if (!shows_more(space.Draw(rng)) && !shows_more(ExtremesOf(space, unseen).furthest)) break;
  }
  std::ranges::sort(used);
  return used;
}

}  // namespace

class Spanner::Builder {
 public:
  Builder(const Space& space, std::vector<uint32_t> used) : space_(space), used_(std::move(used)) {
    for (size_t i = 0; i < used_.size(); ++i) {
      Row axis{.pivot = used_[i], .weights = std::vector<double>(used_.size())};
      axis.weights[i] = 1;
      reach_.push_back(Probe(axis).range.magnitude());
      axis.weights[i] = 1 / reach_[i];
      rows_.push_back(std::move(axis));
    }
  }

  // Replaces each axis by a decision, or drops it. Clear cases go first, as a small pivot would
  // magnify the rounding in all later ones.
  void FindSpan() {
    for (const double least_pivot : {1e-3, 1e-6, kRounding}) {
      for (Row& row : rows_) {
        if (row.point) continue;
        Extremes extremes = Probe(row);
        const double pivot = extremes.range.magnitude() / Magnitude(row);
        if (pivot > least_pivot) {
          Exchange(row, std::move(extremes.furthest));
        } else if (pivot <= kRounding) {
          row.weights.clear();
        }
      }
      std::erase_if(rows_, [](const Row& row) { return row.weights.empty(); });
    }
  }

  // One sweep of exchanges. False if there was none to make, and then the ranges are exact.
  bool Improve() {
    // Exchanging each point for itself refactorises the inverse, so rounding cannot build up.
    for (Row& row : rows_) Exchange(row, *row.point);
    bool improved = false;
    for (Row& row : rows_) {
      Extremes extremes = Probe(row);
      row.range = extremes.range;
      if (row.range.magnitude() <= kBound) continue;
      Exchange(row, std::move(extremes.furthest));
      improved = true;
    }
    return improved;
  }

  void Finish(Spanner& spanner) {
    for (Row& row : rows_) {
      AddTerms(row, spanner);
      spanner.points_.push_back(*std::move(row.point));
      spanner.ranges_.push_back(row.range);
      spanner.pivots_.push_back(row.pivot);
    }
    std::vector<double> cost(space_.dimension());
    if (rows_.empty()) {
      spanner.points_ = {space_.Minimise(cost)};
      spanner.ranges_ = {Interval{}};
    }
    spanner.size_ = spanner.points_.size();
    spanner.ToCost(std::vector(spanner.size(), 1.0), cost);
    const Interval sums = ExtremesOf(space_, cost).range;
    spanner.affine_ = !rows_.empty() && sums.width() <= kRounding;
  }

 private:
  // A row of the inverse, over the used coordinates.
  struct Row {
    uint32_t pivot;
    std::vector<double> weights;
    std::optional<Decision> point;  // Absent while the row's basis vector is the axis `pivot`.
    Interval range;
  };

  using Entries = std::vector<std::pair<size_t, double>>;  // A point's, where they are not 0.

  // Sums that are worked out side by side, as each addition must wait for the one before.
  static constexpr size_t kAbreast = 8;
  static constexpr size_t kManyEntries = 64;
  static constexpr size_t kDenseSpeedup = 5;

  void AddTerms(const Row& row, Spanner& spanner) const {
    constexpr size_t kRunSpeedup = 4;  // A run is vectorised, so it may hold some zeros.
    const auto j = static_cast<uint32_t>(spanner.points_.size());
    const double negligible = 1e-15 * Magnitude(row);
    std::vector<Term> terms;
    for (size_t i = 0; i < used_.size(); ++i) {
      if (std::abs(row.weights[i]) * reach_[i] <= negligible) continue;
      terms.push_back({j, used_[i], row.weights[i]});
    }
    const size_t length = terms.back().coordinate - terms.front().coordinate + 1;
    if (terms.size() < 2 * kRunSpeedup || length > kRunSpeedup * terms.size()) {
      spanner.terms_.insert(spanner.terms_.end(), terms.begin(), terms.end());
      return;
    }
    Run run = {j, terms.front().coordinate, std::vector<double>(length)};
    for (const Term& term : terms) run.weights[term.coordinate - run.first] = term.weight;
    spanner.runs_.push_back(std::move(run));
  }

  Extremes Probe(const Row& row) const {
    std::vector<double> cost(space_.dimension());
    for (size_t i = 0; i < used_.size(); ++i) cost[used_[i]] = row.weights[i];
    return ExtremesOf(space_, std::move(cost));
  }

  // What the row's value could be if none of its terms cancelled.
  double Magnitude(const Row& row) const {
    double total = 0;
    for (size_t i = 0; i < used_.size(); ++i) total += std::abs(row.weights[i]) * reach_[i];
    return total;
  }

  // Takes from each of at most kAbreast rows the multiple of `unit` that makes it 0 at the point.
  static void Eliminate(std::span<double*> rows, const Entries& entries,
                        std::span<const double> unit) {
    std::array<const double*, kAbreast> padded{};
    for (size_t r = 0; r < kAbreast; ++r) padded[r] = rows[std::min(r, rows.size() - 1)];
    std::array<double, kAbreast> lambdas{};
    for (const auto& [i, entry] : entries) {
#pragma GCC unroll 8
      for (size_t r = 0; r < kAbreast; ++r) lambdas[r] += padded[r][i] * entry;
    }
    for (size_t r = 0; r < rows.size(); ++r) {
      if (lambdas[r] != 0) AddScaled({rows[r], unit.size()}, -lambdas[r], unit);
    }
  }

  // The same for any number of rows, with the point's zeros filled in so that the sums vectorise.
  static void EliminateDensely(std::span<double*> rows, const Entries& entries, Numbers unit) {
    std::vector<double> point(unit.size());
    for (const auto& [i, entry] : entries) point[i] = entry;
    for (double* const first : rows) {
      const std::span<double> row(first, unit.size());
      if (const double lambda = Inner(row, point); lambda != 0) AddScaled(row, -lambda, unit);
    }
  }

  // Makes `point` the basis vector of `target`: a rank-one update of the inverse.
  void Exchange(Row& target, Decision point) {
    const std::vector<double> x = VectorOf(space_, point);
    Entries entries;
    for (size_t i = 0; i < used_.size(); ++i) {
      if (x[used_[i]] != 0) entries.emplace_back(i, x[used_[i]]);
    }
    double pivot = 0;
    for (const auto& [i, entry] : entries) pivot += target.weights[i] * entry;
    for (double& weight : target.weights) weight /= pivot;
    std::vector<double*> others;
    for (Row& row : rows_) {
      if (&row != &target && !row.weights.empty()) others.push_back(row.weights.data());
    }
    if (entries.size() >= kManyEntries && kDenseSpeedup * entries.size() >= used_.size()) {
      EliminateDensely(others, entries, target.weights);
    } else {
      for (size_t first = 0; first < others.size(); first += kAbreast) {
        const size_t count = std::min(kAbreast, others.size() - first);
        Eliminate(std::span(others).subspan(first, count), entries, target.weights);
      }
    }
    target.point = std::move(point);
  }

  const Space& space_;
  std::vector<uint32_t> used_;
  std::vector<double> reach_;  // The largest |x_i| of each used coordinate.
  std::vector<Row> rows_;
};

Result<SpannerPtr> Spanner::Of(const Game& game) {
  ARENA_TRY(Needs{.signed_costs = true}.Check(game));
  auto spanner = std::make_shared<Spanner>();
  spanner->space_ = game.space;
  if (Needs{.arms = true}.Check(game).ok()) {
    spanner->size_ = game.space->dimension();
    spanner->arms_ = true;
    spanner->ranges_ = {{spanner->size_ == 1 ? 1.0 : 0.0, 1}};
    return spanner;
  }
  std::vector<uint32_t> used = UsedCoordinates(*game.space);
  if (used.size() > kMaxBasisDimension) {
    return OverLimit(
        "it keeps a dense basis, and decisions use more of the {} coordinates than the limit of "
        "{}; use a smaller space",
        game.space->dimension(), kMaxBasisDimension);
  }
  Builder builder(*game.space, std::move(used));
  builder.FindSpan();
  while (builder.Improve()) {
  }
  builder.Finish(*spanner);
  return spanner;
}

BotEstimate Spanner::Estimate(const Game& game) {
  constexpr double kOracleCallsPerCoordinate = 8;
  constexpr double kBytesPerEntry = sizeof(double) + 2 * sizeof(Term);  // Of the inverse basis.
  if (Needs{.arms = true}.Check(game).ok()) return {};
  const SpaceEstimate space = EstimateSpace(game);
  const double used_count = std::min<double>(space.used_coordinate_count, kMaxBasisDimension);
  const double size = std::min(used_count, space.span_dimension);
  return {.shared_bytes = used_count * (kBytesPerEntry * size + sizeof(double) * used_count) +
                          size * sizeof(double) * std::min(space.decision_length, used_count),
          .lane_work = size * used_count,
          .setup_work = kOracleCallsPerCoordinate * used_count * space.oracle_work};
}

std::vector<double> Spanner::Coordinates(DecisionView decision) const {
  std::vector<double> x = VectorOf(*space_, decision);
  if (arms_) return x;
  std::vector<double> lambda(size());
  for (const Term& term : terms_) lambda[term.j] += term.weight * x[term.coordinate];
  for (const Run& run : runs_) {
    lambda[run.j] = std::inner_product(run.weights.begin(), run.weights.end(), &x[run.first], 0.0);
  }
  return lambda;
}

void Spanner::ToCost(std::span<const double> losses, std::span<double> cost) const {
  if (arms_) return void(std::ranges::copy(losses, cost.begin()));
  std::ranges::fill(cost, 0);
  for (const Term& term : terms_) cost[term.coordinate] += term.weight * losses[term.j];
  for (const Run& run : runs_) AddScaled(cost.subspan(run.first), losses[run.j], run.weights);
}

}  // namespace arena
