// w·‖z(x)‖². It is sent as a factor, so it is convex whatever the numbers are.
#include "game/costs/families.h"

namespace arena {
namespace {

class Quadratic final : public Term {
 public:
  using Term::Term;

  Result<Bounds> Bound(Numbers block, const Extent& extent, Effort effort) const override {
    const WeightedRows z = Read(block);
    const auto [most, size] = extent.Norms(z, effort);
    return Bounds{{0, z.weight() * most}, z.weight() * size};
  }

  double Size(Numbers block, const Extent& extent) const override {
    return Read(block).weight() * extent.SquaredSize(Read(block));
  }

  double Value(Numbers block, Numbers x) const override {
    const WeightedRows z = Read(block);
    return z.weight() * z.SquaredNorm(x);
  }

  void AddSubgradient(Numbers block, Numbers x, std::span<double> gradient) const override {
    const WeightedRows z = Read(block);
    for (size_t k = 0; k < rows(); ++k) AddScaled(gradient, 2 * z.weight() * z[k](x), z[k].slope);
  }

  void Accumulate(Numbers blocks, Numbers x, double /*mu*/, Smoothed& sums) const override {
    for (; !blocks.empty(); blocks = blocks.subspan(width())) {
      const WeightedRows z = Read(blocks);
      sums.value.Add(Value(blocks, x));
      AddSubgradient(blocks, x, sums.gradient);
      for (size_t k = 0; k < rows(); ++k) sums.AddCurvature(2 * z.weight(), z[k].slope);
    }
  }

  // The sum is (x, 1)ᵀ M (x, 1) with M = Σ w (a, b)(a, b)ᵀ. This keeps M's lower triangle, by rows.
  size_t folded_width() const override { return (dimension() + 1) * (dimension() + 2) / 2; }

  void Fold(Numbers blocks, std::span<Sum> folded) const override {
    const size_t length = dimension() + 1;
    Gram products(length);
    for (; !blocks.empty(); blocks = blocks.subspan(width())) {
      for (size_t row = 1; row < width(); row += length) {
        products.Add(blocks[0], blocks.subspan(row, length));
      }
    }
    products.Finish();
    for (size_t i = 0; i < length; ++i) {
      AddToSums(folded.subspan(i * (i + 1) / 2), 1, products.Row(i));
    }
  }

  void AccumulateFolded(Numbers folded, Numbers x, Smoothed& sums) const override {
    const size_t d = dimension();
    for (size_t i = 0; i <= d; ++i) {
      const Numbers before = folded.subspan(i * (i + 1) / 2, i);
      const double diagonal = folded[i * (i + 1) / 2 + i];
      const double xi = i < d ? x[i] : 1;
      const double across = Inner(before, x.first(i));
      sums.value.Add(xi * (2 * across + diagonal * xi));
      AddScaled(sums.gradient, 2 * xi, before);
      if (i == d) return;
      sums.gradient[i] += 2 * (across + diagonal * xi);
      AddScaled(LaneOf(sums.folded_hessian, i, d), 2, folded.subspan(i * (i + 1) / 2, i + 1));
    }
  }
};

}  // namespace

CostRow QuadraticRow() {
  return {.name = "quadratic",
          .summary = "w·‖Ax + b‖², on a ball, box, simplex or polytope.",
          .params = {RowsParam(), BoundParam()},
          .make = [](const Args& args, size_t dimension) -> TermPtr {
            return std::make_unique<Quadratic>(dimension, RowsOf(args, dimension));
          }};
}

}  // namespace arena
