#include "game/costs/convex_costs.h"

#include <algorithm>
#include <cmath>

#include "game/costs/convex_hindsight.h"
#include "game/limits.h"

namespace arena {

ConvexCosts::ConvexCosts(std::shared_ptr<const ConvexBody> body, std::vector<NamedTerm> terms,
                         double bound)
    : extent_(std::move(body)), bound_(bound) {
  size_t offset = 0;
  for (auto& [family, term] : terms) {
    blocks_.push_back({family, offset, term->width(), term->rows()});
    offset += term->width();
    terms_.push_back(std::move(term));
  }
}

Status ConvexCosts::CheckNumbers(Numbers cost) const {
  const bool moderate = AllWithin(cost, kMaxMagnitude);
  for (size_t i = 0; i < cost.size() && !moderate; ++i) {
    if (kAnyMagnitude.Contains(cost[i])) continue;
    return Invalid("number {} of the cost is {}, but must be finite and within ±{}", i, cost[i],
                   kMaxMagnitude);
  }
  for (const CostBlock& block : blocks_) {
    if (block.rows == 0 || cost[block.offset] >= 0) continue;
    return Invalid("the weight of {}, number {} of the cost, is {}, but may not be negative",
                   block.family, block.offset, cost[block.offset]);
  }
  return {};
}

Result<Term::Bounds> ConvexCosts::AddBounds(Numbers cost, Effort effort) const {
  Term::Bounds total = {{cost.back(), cost.back()}, std::abs(cost.back())};
  for (size_t i = 0; i < terms_.size(); ++i) {
    const auto [range, size] =
        ARENA_TRY(terms_[i]->Bound(blocks_[i].Of(cost), extent_, effort).In(blocks_[i].family));
    total = {{total.range.low + range.low, total.range.high + range.high},
             std::max(total.size, size)};
  }
  return total;
}

Result<Interval> ConvexCosts::TightRange(Numbers cost) const {
  const auto [range, size] = ARENA_TRY(AddBounds(cost, Effort::kTight));
  if (size <= kMaxTermSize * bound_) return range;
  return Invalid(
      "the cost's range is certified as [{}, {}] with a term of size {}, but no term may be larger "
      "than {}, which is {} times the bound",
      range.low, range.high, size, kMaxTermSize * bound_, kMaxTermSize);
}

Interval ConvexCosts::Narrow(Numbers cost, Interval range) const {
  // A convex function lies above each of its tangents, and is greatest at a vertex.
  const Point& centre = body().centre();
  Point slope(centre.size());
  Subgradient(cost, {.point = centre}, slope);
  const Affine tangent = {slope, Loss(cost, {.point = centre}) - DotProduct(slope, centre)};
  range.low = std::max(range.low, extent_.Range(tangent, Effort::kTight).low);
  if (extent_.vertices().empty()) return range;
  range.high = -HUGE_VAL;
  for (const Point& vertex : extent_.vertices()) {
    range.high = std::max(range.high, Loss(cost, {.point = vertex}));
  }
  return range;
}

double ConvexCosts::greatest_loss() const { return bound_ * (1 + kRangeTolerance); }

bool ConvexCosts::Allows(Interval range) const {
  const double most = greatest_loss();
  return range.low >= -most && range.high <= most;
}

Result<Interval> ConvexCosts::Certify(Numbers cost) const {
  ARENA_TRY(CheckNumbers(cost));
  return Narrow(cost, ARENA_TRY(TightRange(cost)));
}

// Certify's verdict, from the cheapest of its bounds that is enough.
Status ConvexCosts::Check(Numbers cost) const {
  ARENA_TRY(CheckNumbers(cost));
  const Term::Bounds quick = ARENA_TRY(AddBounds(cost, Effort::kQuick));
  if (quick.size <= kMaxTermSize * bound_ && Allows(quick.range)) return {};
  Interval range = ARENA_TRY(TightRange(cost));
  if (!Allows(range)) range = Narrow(cost, range);
  if (Allows(range)) return {};
  return Invalid("the cost's range is certified as [{}, {}], but must lie in [{}, {}]", range.low,
                 range.high, -bound_, bound_);
}

double ConvexCosts::Loss(Numbers cost, DecisionView decision) const {
  double loss = cost.back();
  for (size_t i = 0; i < terms_.size(); ++i) {
    loss += terms_[i]->Value(blocks_[i].Of(cost), decision.point);
  }
  return loss;
}

void ConvexCosts::Subgradient(Numbers cost, DecisionView decision,
                              std::span<double> gradient) const {
  std::ranges::fill(gradient, 0);
  for (size_t i = 0; i < terms_.size(); ++i) {
    terms_[i]->AddSubgradient(blocks_[i].Of(cost), decision.point, gradient);
  }
}

std::unique_ptr<Hindsight> ConvexCosts::NewHindsight(size_t lanes) const {
  return NewConvexHindsight(shared_from_this(), lanes);
}

}  // namespace arena
