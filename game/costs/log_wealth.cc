// −w·ln z(x). With a day's price relatives as the slope, z is what a portfolio x grows by.
#include <algorithm>
#include <cmath>

#include "game/costs/families.h"
#include "game/limits.h"

namespace arena {
namespace {

// Bounds what the negative summands of z(x) take away from the positive ones.
double MostDebt(const Affine& z, const ConvexBody& body) {
  double debt = std::max(0.0, -z.offset);
  for (size_t i = 0; i < z.slope.size(); ++i) {
    const auto [low, high] = body.bounding_box()[i];
    // Half of |x| - x is x's negative part, with no branch to mispredict.
    const double least = std::min(z.slope[i] * low, z.slope[i] * high);
    debt += (std::abs(least) - least) / 2;
  }
  return debt;
}

class LogWealth final : public Term {
 public:
  explicit LogWealth(size_t dimension) : Term(dimension, /*rows=*/1) {}

  Result<Bounds> Bound(Numbers block, const Extent& extent, Effort effort) const override {
    const WeightedRows z = Read(block);
    const auto [low, high] = extent.Range(z[0], effort);
    const double least = std::max(kMinWealthShare * extent.Size(z[0]), 1 / kMaxMagnitude);
    if (low < least) {
      if (effort == Effort::kQuick) return Bounds{.size = HUGE_VAL};
      return Invalid("a·x + b ranges over [{}, {}], but must stay above {:.3g}", low, high, least);
    }
    const Interval logs = {-std::log(high), -std::log(low)};
    // The logarithm turns z's relative error into an absolute one.
    const double cancellation = 1 + MostDebt(z[0], extent.body()) / low;
    return Bounds{{z.weight() * logs.low, z.weight() * logs.high},
                  z.weight() * (logs.magnitude() + cancellation)};
  }

  double Value(Numbers block, Numbers x) const override {
    const WeightedRows z = Read(block);
    return 0 - z.weight() * std::log(Wealth(z, x));  // Unlike a minus sign, this never gives -0.
  }

  void AddSubgradient(Numbers block, Numbers x, std::span<double> gradient) const override {
    const WeightedRows z = Read(block);
    AddScaled(gradient, -z.weight() / Wealth(z, x), z[0].slope);
  }

  void Accumulate(Numbers blocks, Numbers x, double /*mu*/, Smoothed& sums) const override {
    for (; !blocks.empty(); blocks = blocks.subspan(width())) {
      const WeightedRows z = Read(blocks);
      const double wealth = Wealth(z, x);
      const double rate = z.weight() / wealth;
      sums.value.Add(-z.weight() * std::log(wealth));
      AddScaled(sums.gradient, -rate, z[0].slope);
      sums.AddCurvature(rate / wealth, z[0].slope);
    }
  }

 private:
  // A legal cost is above this floor on S. It keeps the logarithm finite a rounding outside S too.
  static double Wealth(const WeightedRows& z, Numbers x) {
    return std::max(z[0](x), 1 / kMaxMagnitude);
  }
};

}  // namespace

CostRow LogWealthRow() {
  return {.name = "log-wealth",
          .summary =
              "−w·ln(a·x + b), on a ball, box, simplex or polytope. On the simplex, a holds price "
              "relatives.",
          .params = {BoundParam()},
          .make = [](const Args&, size_t dimension) -> TermPtr {
            return std::make_unique<LogWealth>(dimension);
          }};
}

}  // namespace arena
