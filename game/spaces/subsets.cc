// Choose k of n items, and pay for each.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "game/limits.h"
#include "game/spaces/indicator_space.h"
#include "game/spaces/spaces.h"

namespace arena {
namespace {

std::vector<uint32_t> FirstItems(size_t count) {
  std::vector<uint32_t> items(count);
  std::iota(items.begin(), items.end(), 0);
  return items;
}

size_t CountBelow(std::span<const double> costs, double limit) {
  return std::ranges::count_if(costs, [limit](double cost) { return cost < limit; });
}

// The binomial coefficient, or infinity if it overflows.
double CountSubsets(size_t n, size_t k) {
  double count = 1;
  for (size_t i = 1; i <= std::min(k, n - k) && std::isfinite(count); ++i) {
    count = count * (n - i + 1) / i;
  }
  return count;
}

class Subsets final : public IndicatorSpace {
 public:
  // Two subsets differ in at most min(k, n - k) items each.
  Subsets(uint32_t n, uint32_t k, Interval costs)
      : IndicatorSpace({.shape = {.length = k, .choices = n},
                        .cost_set = {.bounds = std::vector(n, costs)},
                        .loss_range = {k * costs.low, k * costs.high},
                        .spread = std::min(k, n - k) * costs.width(),
                        .l1_diameter = 2.0 * std::min(k, n - k)}),
        n_(n),
        k_(k) {}

  Status Check(DecisionView decision) const override {
    const std::span<const uint32_t> given = decision.indices;
    const bool rising = std::ranges::adjacent_find(given, std::greater_equal()) == given.end();
    return rising && given.back() < n_ ? Status() : CheckInAnyOrder({given.begin(), given.end()});
  }

  // Of items that cost the same, the first are taken.
  Decision Minimise(std::span<const double> cost) const override {
    const auto [dearest, cheaper] = CutOf(cost);
    std::vector<uint32_t> items(k_);
    size_t ties = k_ - cheaper;
    for (uint32_t item = 0, taken = 0; taken < k_ && item < n_; ++item) {
      if (cost[item] > dearest || (cost[item] == dearest && ties == 0)) continue;
      ties -= size_t{cost[item] == dearest};
      items[taken++] = item;
    }
    return items;
  }

  // Floyd's sampling, which takes k draws however large n is.
  Decision Draw(Rng& rng) const override {
    if (k_ <= Decision::kFewIndices) return DrawFew(rng);
    std::vector<bool> taken(n_);
    std::vector<uint32_t> items;
    items.reserve(k_);
    for (uint32_t top = n_ - k_; top < n_; ++top) {
      const uint32_t drawn = rng.Below(top + 1);
      items.push_back(taken[drawn] ? top : drawn);
      taken[items.back()] = true;
    }
    if (IsFew(k_)) {
      std::ranges::sort(items);
    } else {
      for (uint32_t item = 0, found = 0; found < k_; found += uint32_t{taken[item++]}) {
        items[found] = item;
      }
    }
    return items;
  }

  std::optional<std::vector<Decision>> List(size_t most) const override {
    if (CountSubsets(n_, k_) > most) return std::nullopt;
    std::vector<Decision> all;
    for (std::vector<uint32_t> items = FirstItems(k_);;) {
      all.emplace_back(items);
      size_t movable = k_;  // The items after this many are already as high as they can be.
      while (movable > 0 && items[movable - 1] == n_ - k_ + movable - 1) --movable;
      if (movable == 0) return all;
      std::iota(items.begin() + movable - 1, items.end(), items[movable - 1] + 1);
    }
  }

  std::string Describe(DecisionView decision, std::span<const std::string> labels) const override {
    return (labels.empty() ? "items " : "") + Join(decision.indices, ", ", [&](uint32_t item) {
             return labels.empty() ? std::to_string(item) : labels[item];
           });
  }

 private:
  // The k-th least cost, and how many costs are less.
  struct Cut {
    double dearest;
    size_t cheaper;
  };

  Status CheckInAnyOrder(std::vector<uint32_t> items) const {
    std::ranges::sort(items);
    if (items.back() >= n_) {
      return Invalid("there is no item {}: the items are 0 to {}", items.back(), n_ - 1);
    }
    const auto twice = std::ranges::adjacent_find(items);
    return twice == items.end() ? Status() : Invalid("item {} is chosen twice", *twice);
  }

  // As Draw. Each item sinks to its place without a branch, as none could be predicted.
  Decision DrawFew(Rng& rng) const {
    std::array<uint32_t, Decision::kFewIndices> items{};
    for (uint32_t count = 0, top = n_ - k_; count < k_; ++count, ++top) {
      const uint32_t drawn = rng.Below(top + 1);
      uint32_t item = drawn;
      for (uint32_t i = 0; i < count; ++i) item = items[i] == drawn ? top : item;
      for (uint32_t i = 0; i < count; ++i)
        item = std::max(item, std::exchange(items[i], std::min(items[i], item)));
      items[count] = item;
    }
    return Decision(DecisionView{.indices = std::span(items).first(k_)});
  }

  // Whether to work on that many items in order beats a pass or two over all.
  bool IsFew(uint32_t count) const { return count < n_ / 32; }

  Cut CutOf(std::span<const double> cost) const {
    std::vector<double> kept;
    if (const uint32_t rest = n_ - k_ + 1; IsFew(rest)) {
      kept.resize(rest);
      std::ranges::partial_sort_copy(cost, kept, std::greater());
      const double dearest = kept.back();
      return {dearest, CountBelow(cost, dearest)};
    }
    if (IsFew(k_)) {
      kept.resize(k_);
      std::ranges::partial_sort_copy(cost, kept);
    } else {
      kept.assign(cost.begin(), cost.end());
      std::ranges::nth_element(kept, kept.begin() + k_ - 1);
    }
    return {kept[k_ - 1], CountBelow(std::span(kept).first(k_), kept[k_ - 1])};
  }

  uint32_t n_;
  uint32_t k_;
};

Result<SpacePtr> MakeSubsets(const Args& args) {
  const size_t n = args.Count("n");
  const size_t k = args.Count("k");
  if (k > n) return Invalid("k={} is more than n={}", k, n);
  return std::make_shared<Subsets>(n, k, ARENA_TRY(CostRange(args)));
}

SpaceEstimate EstimateSubsets(const Space& space) {
  const size_t n = space.dimension();
  const size_t k = space.shape().length;
  SpaceEstimate estimate = EstimateSimpleSpace(space);
  estimate.decision_count = CountSubsets(n, k);
  estimate.dot_work = k;
  estimate.description_bytes = (k + 1) * sizeof("999999,");
  estimate.description_label_count = k;
  return estimate;
}

}  // namespace

SpaceRow SubsetsRow() {
  return {.name = "subsets",
          .summary = "Choose k of n items, in any order. Losses lie between k·low and k·high.",
          .params = WithCostRange(
              {Param::Count("n", {1, kMaxDimension}, "number of items").Default("10"),
               Param::Count("k", {1, kMaxDimension}, "how many to choose").Default("3")}),
          .estimate = EstimateSubsets,
          .make = MakeSubsets};
}

}  // namespace arena
