// w·‖z(x)‖, which has a kink where z is 0.
#include <algorithm>
#include <cmath>

#include "game/costs/families.h"

namespace arena {
namespace {

class Distance final : public Term {
 public:
  using Term::Term;

  Result<Bounds> Bound(Numbers block, const Extent& extent, Effort effort) const override {
    const WeightedRows z = Read(block);
    const auto [most, size] = extent.Norms(z, effort);
    return Bounds{{0, z.weight() * std::sqrt(most)}, z.weight() * std::sqrt(size)};
  }

  double Size(Numbers block, const Extent& extent) const override {
    return Read(block).weight() * std::sqrt(extent.SquaredSize(Read(block)));
  }

  double Value(Numbers block, Numbers x) const override {
    const WeightedRows z = Read(block);
    return z.weight() * std::sqrt(z.SquaredNorm(x));
  }

  void AddSubgradient(Numbers block, Numbers x, std::span<double> gradient) const override {
    const WeightedRows z = Read(block);
    const double squares = z.SquaredNorm(x);
    if (!std::isnormal(squares)) return;  // At the kink, 0 is a subgradient.
    const double norm = std::sqrt(squares);
    for (size_t k = 0; k < rows(); ++k)
      AddScaled(gradient, z.weight() * (z[k](x) / norm), z[k].slope);
  }

  // With v = w·z, the smoothed value is s = √(‖v‖² + μ²), and y = v/s gives the minorant y·v.
  void Accumulate(Numbers blocks, Numbers x, double mu, Smoothed& sums) const override {
    auto& [values, pull, inverses] = sums.scratch;
    RowValues(blocks, x, values);
    pull.resize(dimension());  // s times the gradient.
    // Square roots and divisions are slow to come back, so all are begun before any is needed.
    inverses.resize(blocks.size() / width());
    for (size_t index = 0; index < inverses.size(); ++index) {
      const double w = blocks[index * width()];
      double squares = 0;
      for (const double z : LaneOf(values, index, rows())) squares += (w * z) * (w * z);
      const double s = std::sqrt(squares + mu * mu);
      inverses[index] = 1 / s;
      const double norm = std::sqrt(squares);
      sums.value.Add(norm);
      sums.lift += s - norm;
      sums.shortfall += norm * (s - norm) * inverses[index];
    }
    for (size_t index = 0; !blocks.empty(); blocks = blocks.subspan(width())) {
      const WeightedRows z = Read(blocks);
      const double w = z.weight();
      const Numbers zs = LaneOf(values, index, rows());
      const double inverse = inverses[index++];
      const double cube = inverse * inverse * inverse;
      if (rows() == 1) {  // The two parts below then nearly cancel, and this is what is left.
        sums.AddCurvature(w * w * mu * mu * cube, z[0].slope);
        AddScaled(sums.gradient, w * (w * zs[0]) * inverse, z[0].slope);
        AddScaled(sums.drift, -w * (w * zs[0]) * mu * mu * cube, z[0].slope);
        continue;
      }
      for (size_t i = 0; i < pull.size(); ++i) pull[i] = w * (w * zs[0]) * z[0].slope[i];
      for (size_t k = 1; k < rows(); ++k) AddScaled(pull, w * (w * zs[k]), z[k].slope);
      AddScaled(sums.gradient, inverse, pull);
      AddScaled(sums.drift, -mu * mu * cube, pull);
      for (size_t k = 0; k < rows(); ++k) sums.AddCurvature(w * w * inverse, z[k].slope);
      sums.AddCurvature(-cube, pull);
    }
  }
};

}  // namespace

CostRow DistanceRow() {
  return {.name = "distance",
          .summary = "w·‖Ax + b‖, on a ball, box, simplex or polytope.",
          .params = {RowsParam(), BoundParam()},
          .make = [](const Args& args, size_t dimension) -> TermPtr {
            return std::make_unique<Distance>(dimension, RowsOf(args, dimension));
          }};
}

}  // namespace arena
