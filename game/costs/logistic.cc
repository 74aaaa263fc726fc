// w·ln(1 + exp z(x)): the loss of logistic regression on one example.
#include <algorithm>
#include <cmath>

#include "game/costs/families.h"

namespace arena {
namespace {

// ln(1 + exp z) and its derivatives, in forms that cannot overflow.
class Softplus {
 public:
  explicit Softplus(double z) : z_(z), tail_(std::exp(-std::abs(z))), share_(1 / (1 + tail_)) {}

  // The last term puts back what 1 + tail rounds away. It is quicker than log1p.
  double value() const {
    return std::max(z_, 0.0) + (std::log(1 + tail_) + (tail_ - ((1 + tail_) - 1)) * share_);
  }
  double slope() const { return std::max(tail_, static_cast<double>(z_ > 0)) * share_; }
  double curvature() const { return tail_ * share_ * share_; }

 private:
  double z_;
  double tail_;
  double share_;
};

class Logistic final : public Term {
 public:
  explicit Logistic(size_t dimension) : Term(dimension, /*rows=*/1) {}

  Result<Bounds> Bound(Numbers block, const Extent& extent, Effort effort) const override {
    const WeightedRows z = Read(block);
    const auto [low, high] = extent.Range(z[0], effort);
    return Bounds{{z.weight() * Softplus(low).value(), z.weight() * Softplus(high).value()},
                  Size(block, extent)};
  }

  double Size(Numbers block, const Extent& extent) const override {
    return Read(block).weight() * (1 + extent.Size(Read(block)[0]));
  }

  double Value(Numbers block, Numbers x) const override {
    const WeightedRows z = Read(block);
    return z.weight() * Softplus(z[0](x)).value();
  }

  void AddSubgradient(Numbers block, Numbers x, std::span<double> gradient) const override {
    const WeightedRows z = Read(block);
    AddScaled(gradient, z.weight() * Softplus(z[0](x)).slope(), z[0].slope);
  }

  void Accumulate(Numbers blocks, Numbers x, double /*mu*/, Smoothed& sums) const override {
    std::vector<double>& values = sums.scratch[0];
    RowValues(blocks, x, values);
    for (size_t index = 0; !blocks.empty(); blocks = blocks.subspan(width())) {
      const WeightedRows z = Read(blocks);
      const Softplus softplus(values[index++]);
      sums.value.Add(z.weight() * softplus.value());
      AddScaled(sums.gradient, z.weight() * softplus.slope(), z[0].slope);
      sums.AddCurvature(z.weight() * softplus.curvature(), z[0].slope);
    }
  }
};

}  // namespace

CostRow LogisticRow() {
  return {.name = "logistic",
          .summary = "w·ln(1 + exp(a·x + b)), on a ball, box, simplex or polytope.",
          .params = {BoundParam()},
          .make = [](const Args&, size_t dimension) -> TermPtr {
            return std::make_unique<Logistic>(dimension);
          }};
}

}  // namespace arena
