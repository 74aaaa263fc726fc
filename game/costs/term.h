// One family's share of a convex cost: a convex function, written as a block of numbers.
#pragma once

#include <array>
#include <cmath>
#include <memory>
#include <vector>

#include "game/base/numbers.h"
#include "game/base/result.h"
#include "game/costs/affine.h"
#include "game/costs/extent.h"

namespace arena {

// What a pass over many blocks adds up at a point x, with kinks rounded off to a width μ > 0.
// The function x′ ↦ value − shortfall + gradient·(x′ − x) lies below the true sum everywhere.
struct Smoothed {
  explicit Smoothed(size_t dimension) : gradient(dimension), drift(dimension), hessian(dimension) {}

  // hessian += repeats · factor · a aᵀ.
  void AddCurvature(double factor, Numbers a) { hessian.Add(repeats * factor, a); }

  Sum value;
  double lift = 0;                     // The smoothed sum, less the value.
  double shortfall = 0;                // The value, less the minorant.
  std::vector<double> gradient;        // Of the smoothed sum.
  std::vector<double> drift;           // μ times its derivative in μ.
  Gram hessian;                        // Of the smoothed sum.
  double repeats = 1;                  // It lets one Hessian serve a whole pass.
  std::vector<double> folded_hessian;  // Folded terms add to this one: [i·d + j] for j ≤ i.
  // For a term's own use within one call.
  std::array<std::vector<double>, 3> scratch;
};

// Immutable, and safe to share between threads. Bound needs numbers within kMaxMagnitude and a
// weight that is not negative. The other methods need blocks of legal costs, and a point x of S.
class Term {
 public:
  struct Bounds {
    Interval range;   // Holds the value at every point of S.
    double size = 0;  // Bounds the range, and the numbers that cancel on the way to a value.
  };

  Term(size_t dimension, size_t rows) : dimension_(dimension), rows_(rows) {}
  virtual ~Term() = default;

  size_t dimension() const { return dimension_; }
  // As in CostBlock.
  size_t rows() const { return rows_; }
  size_t width() const { return rows_ == 0 ? dimension_ : 1 + rows_ * (dimension_ + 1); }

  // Refuses a block that is not finite on all of S. A quick effort gives an infinite size instead.
  virtual Result<Bounds> Bound(Numbers block, const Extent& extent, Effort effort) const = 0;
  // The size that Bound gives a legal block, with the least effort that makes it finite.
  virtual double Size(Numbers block, const Extent& extent) const;
  virtual double Value(Numbers block, Numbers x) const = 0;
  virtual void AddSubgradient(Numbers block, Numbers x, std::span<double> gradient) const = 0;

  // Adds to `sums` each of any number of blocks, which lie end to end. `mu` is in units of cost.
  virtual void Accumulate(Numbers blocks, Numbers x, double mu, Smoothed& sums) const = 0;

  // Whether a block is affine away from its kinks.
  virtual bool has_flats() const { return false; }
  // For such a term: accumulates the blocks that stay affine within `radius` of x, at this μ and
  // any lower one, and lists where each of the others starts.
  virtual void Sift(Numbers /*blocks*/, Numbers /*x*/, double /*mu*/, double /*radius*/,
                    Smoothed& /*flat*/, std::vector<const double*>& /*bent*/) const {}

  // How many running sums can stand for any number of blocks, or 0 if the blocks must be kept.
  virtual size_t folded_width() const { return 0; }
  // Adds a few blocks, which lie end to end, to those sums. They start at 0.
  virtual void Fold(Numbers /*blocks*/, std::span<Sum> /*folded*/) const {}
  // Accumulate, from the values of those sums.
  virtual void AccumulateFolded(Numbers /*folded*/, Numbers /*x*/, Smoothed& /*sums*/) const {}

 protected:
  // The first of `blocks`.
  WeightedRows Read(Numbers blocks) const { return {blocks, dimension_, rows_}; }
  // z(x) for every row of every block, each added up from the left as docs/solver.md promises.
  void RowValues(Numbers blocks, Numbers x, std::vector<double>& values) const;

 private:
  size_t dimension_;
  size_t rows_;
};

using TermPtr = std::unique_ptr<const Term>;

}  // namespace arena
