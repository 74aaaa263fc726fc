// w·max z_k(x): a hinge, an absolute value, or any convex function made of flat pieces.
#include <algorithm>
#include <cmath>

#include "game/costs/families.h"
#include "game/limits.h"

namespace arena {
namespace {

// A piece this many μ below the highest has a share under 2⁻⁵³, and is left out.
constexpr double kNegligibleDepth = 37;

// Which piece is highest is as good as random, so this takes no branch on it.
size_t IndexOfGreatest(Numbers values) {
  size_t top = 0;
  double greatest = values[0];
  for (size_t k = 1; k < values.size(); ++k) {
    top += (k - top) * static_cast<size_t>(values[k] > greatest);
    greatest = std::max(greatest, values[k]);
  }
  return top;
}

// The pieces but `top`, counted from 0.
size_t OtherThan(size_t top, size_t other) { return other + static_cast<size_t>(other >= top); }

class MaxAffine final : public Term {
 public:
  using Term::Term;

  Result<Bounds> Bound(Numbers block, const Extent& extent, Effort effort) const override {
    const WeightedRows z = Read(block);
    Interval range = {-HUGE_VAL, -HUGE_VAL};
    for (size_t k = 0; k < rows(); ++k) {
      const Interval piece = extent.Range(z[k], effort);
      range = {std::max(range.low, piece.low), std::max(range.high, piece.high)};
    }
    return Bounds{{z.weight() * range.low, z.weight() * range.high}, Size(block, extent)};
  }

  double Size(Numbers block, const Extent& extent) const override {
    const WeightedRows z = Read(block);
    double size = 0;
    for (size_t k = 0; k < rows(); ++k) size = std::max(size, extent.Size(z[k]));
    return z.weight() * size;
  }

  double Value(Numbers block, Numbers x) const override {
    const WeightedRows z = Read(block);
    return z.weight() * Highest(z, x).value;
  }

  void AddSubgradient(Numbers block, Numbers x, std::span<double> gradient) const override {
    const WeightedRows z = Read(block);
    AddScaled(gradient, z.weight(), z[Highest(z, x).index].slope);
  }

  // With v = w·z, the smoothed value is μ ln Σ exp(v_k/μ), and y = softmax(v/μ) gives the minorant
  // y·v. The Hessian is the covariance of the slopes under y, over μ, and the drift is their
  // covariance with −v, over μ. Merging one piece at a time into a running mean keeps it positive,
  // and takes one update fewer than there are pieces.
  void Accumulate(Numbers blocks, Numbers x, double mu, Smoothed& sums) const override {
    auto& [all, shares, vectors] = sums.scratch;
    RowValues(blocks, x, all);
    shares.resize(rows());  // Of the other pieces: exp(−depth/μ).
    vectors.resize(2 * dimension());
    const std::span<double> mean = LaneOf(vectors, 0, dimension());
    const std::span<double> step = LaneOf(vectors, 1, dimension());
    const double sharpness = 1 / mu;
    LogSum totals;
    for (size_t index = 0; !blocks.empty(); blocks = blocks.subspan(width())) {
      const std::span<double> values = LaneOf(all, index++, rows());
      const WeightedRows z = Read(blocks);
      const double w = z.weight();
      for (double& value : values) value *= w;
      const size_t top = IndexOfGreatest(values);
      sums.value.Add(values[top]);
      double total = 1;
      for (size_t other = 0; other + 1 < rows(); ++other) {
        const double depth = (values[top] - values[OtherThan(top, other)]) * sharpness;
        total += shares[other] = depth > kNegligibleDepth ? 0 : std::exp(-depth);
      }
      Numbers mean_slope = z[top].slope;
      double mean_depth = 0;
      double merged = 1;
      const double scale = w * sharpness / total;
      for (size_t other = 0; other + 1 < rows(); ++other) {
        if (shares[other] == 0) continue;
        const size_t k = OtherThan(top, other);
        const double deeper = values[top] - values[k] - mean_depth;
        const double fraction = shares[other] / (merged + shares[other]);
        const double factor = scale * merged * fraction;
        for (size_t i = 0; i < step.size(); ++i) {
          step[i] = z[k].slope[i] - mean_slope[i];
          mean[i] = mean_slope[i] + fraction * step[i];
        }
        sums.AddCurvature(w * factor, step);
        AddScaled(sums.drift, factor * deeper, step);
        mean_slope = mean;
        mean_depth += fraction * deeper;
        merged += shares[other];
      }
      AddScaled(sums.gradient, w, mean_slope);
      totals.Add(total);
      sums.shortfall += mean_depth;
    }
    sums.lift += mu * totals.value();
  }

  bool has_flats() const override { return true; }

  void Sift(Numbers blocks, Numbers x, double mu, double radius, Smoothed& flat,
            std::vector<const double*>& bent) const override {
    std::vector<double>& all = flat.scratch[0];
    RowValues(blocks, x, all);
    for (size_t index = 0; !blocks.empty(); blocks = blocks.subspan(width())) {
      const Numbers values = LaneOf(all, index++, rows());
      const WeightedRows z = Read(blocks);
      const size_t top = IndexOfGreatest(values);
      const double top_length = Norm(z[top].slope);
      double lead = HUGE_VAL;  // The least by which the top piece stays above the others.
      for (size_t other = 0; other + 1 < rows(); ++other) {
        const size_t k = OtherThan(top, other);
        lead = std::min(lead, values[top] - values[k] - radius * (top_length + Norm(z[k].slope)));
      }
      if (z.weight() * lead > kNegligibleDepth * mu) {
        flat.value.Add(z.weight() * values[top]);
        AddScaled(flat.gradient, z.weight(), z[top].slope);
      } else {
        bent.push_back(blocks.data());
      }
    }
  }

 private:
  struct Piece {
    size_t index;
    double value;
  };

  static Piece Highest(const WeightedRows& z, Numbers x) {
    Piece highest = {0, z[0](x)};
    for (size_t k = 1; k < z.size(); ++k) {
      if (const double value = z[k](x); value > highest.value) highest = {k, value};
    }
    return highest;
  }
};

}  // namespace

CostRow MaxAffineRow() {
  return {
      .name = "max-affine",
      .summary = "w times the greatest of several a·x + b, on a ball, box, simplex or polytope.",
      .params =
          {Param::Count("pieces", {1, kMaxConvexWidth}, "how many affine functions").Default("2"),
           BoundParam()},
      .make = [](const Args& args, size_t dimension) -> TermPtr {
        return std::make_unique<MaxAffine>(dimension, args.Count("pieces"));
      }};
}

}  // namespace arena
