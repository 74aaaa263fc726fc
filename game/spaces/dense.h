// The loops over dense vectors that convex bodies and costs spend their time in. They use the
// processor's widest vectors, but add in one fixed order, so every processor gives the same bits.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "game/base/numbers.h"

namespace arena {

using Numbers = std::span<const double>;

namespace internal {

inline constexpr size_t kLongVector = 8;  // A shorter one is not worth a call.

double LongInner(Numbers a, Numbers b);
void LongAddScaled(std::span<double> sum, double factor, Numbers vector);

}  // namespace internal

// a·b. It is several times quicker than DotProduct, and may be off by a few roundings of
// Σ|a_i·b_i|.
inline double Inner(Numbers a, Numbers b) {
  if (a.size() >= internal::kLongVector) return internal::LongInner(a, b);
  double total = 0;
  for (size_t i = 0; i < a.size(); ++i) total += a[i] * b[i];
  return total;
}

// sum += factor · vector.
inline void AddScaled(std::span<double> sum, double factor, Numbers vector) {
  if (vector.size() >= internal::kLongVector) {
    internal::LongAddScaled(sum, factor, vector);
    return;
  }
  // The constant bound lets the compiler unroll the loop.
  for (size_t i = 0; i < internal::kLongVector && i < vector.size(); ++i) {
    sum[i] += factor * vector[i];
  }
}

// In these three, `vectors` holds vectors v_k of one length, end to end.
// sum += factor · Σ weights[k] · v_k.
void AddCombination(std::span<double> sum, double factor, Numbers weights, Numbers vectors);
// products[k] = v_k·x.
void InnerWithEach(Numbers vectors, Numbers x, std::span<double> products);
// v_k += weights[k] · x.
void AddToEach(std::span<double> vectors, Numbers weights, Numbers x);

// sums[i] += factor · terms[i].
void AddToSums(std::span<Sum> sums, double factor, Numbers terms);
// Whether every number lies in [-bound, bound]. NaN does not.
bool AllWithin(Numbers numbers, double bound);
// What one pass over a row a of a matrix finds, for a box low ≤ x ≤ high and a centre c.
struct RowFacts {
  double at_centre = 0;   // a·c.
  double squares = 0;     // ‖a‖².
  double magnitudes = 0;  // Σ|a_i|.
  Interval in_box;        // The range of a·x.
};
// It also adds |a_i| to each of `columns`, unless that is empty.
RowFacts ScanRow(Numbers a, Numbers centre, Numbers low, Numbers high, std::span<double> columns);
// The range of 0 and every a[i] / b[i]. A b[i] that is not positive counts as barely so.
Interval RangeOfRatios(Numbers a, Numbers b);
struct Tally {
  Sum total;
  size_t count = 0;
};
// Of the numbers that are greater than `cut`.
Tally TallyAbove(Numbers numbers, double cut);

// Σ ln x, for positive x. One logarithm serves for as many factors as a product can hold.
class LogSum {
 public:
  void Add(double x) {
    if (Interval{1e-100, 1e100}.Contains(product_ * x)) {
      product_ *= x;
    } else {
      total_ += std::log(std::exchange(product_, x));
    }
  }
  double value() const { return total_ + std::log(product_); }

 private:
  double total_ = 0;
  double product_ = 1;
};

// Σ ln(numbers[i]), or minus infinity unless all are positive.
double SumOfLogs(Numbers numbers);

// A running sum of factor · a·aᵀ. It gathers the vectors, and multiplies them out many at a time.
class Gram {
 public:
  explicit Gram(size_t dimension);

  void Add(double factor, Numbers a) {
    if (a.size() > kTiny) {
      Gather(factor, a);
      return;
    }
    for (size_t i = 0; i < a.size(); ++i) {
      const double multiple = factor * a[i];
      for (size_t j = 0; j <= i; ++j) numbers_[i * stride_ + j] += multiple * a[j];
    }
  }
  // Multiplies out what has been gathered. Row needs this after the last Add.
  void Finish();
  // Entries 0 to i of row i.
  Numbers Row(size_t i) const { return Numbers(numbers_).subspan(i * stride_, i + 1); }
  void Clear();
  // Finishes, and writes the whole symmetric matrix.
  void Write(std::span<double> matrix);

 private:
  static constexpr size_t kTiny = 3;  // Such a vector is multiplied out at once.

  void Gather(double factor, Numbers a);

  size_t dimension_;
  size_t stride_;  // The dimension, padded to whole vectors.
  size_t gathered_ = 0;
  std::vector<double> numbers_;  // The sum's rows, then each gathered vector and its multiple.
};

}  // namespace arena
