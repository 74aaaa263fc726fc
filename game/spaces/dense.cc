#include "game/spaces/dense.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "game/base/vectorised.h"

namespace arena {
namespace {

// Four numbers, at any address. Where registers are narrower, the compiler splits each operation.
using Four __attribute__((vector_size(32))) = double;
using Quad __attribute__((aligned(8), may_alias)) = Four;

const Quad& QuadAt(const double* first) { return *reinterpret_cast<const Quad*>(first); }
Quad& QuadAt(double* first) { return *reinterpret_cast<Quad*>(first); }
double Across(const Quad& q) { return (q[0] + q[2]) + (q[1] + q[3]); }

[[gnu::always_inline]] inline double InnerOf(const double* a, const double* b, size_t n) {
  Quad even = {};
  Quad odd = {};
  size_t i = 0;
  for (; i + 8 <= n; i += 8) {
    even += QuadAt(a + i) * QuadAt(b + i);
    odd += QuadAt(a + i + 4) * QuadAt(b + i + 4);
  }
  if (i + 4 <= n) {
    even += QuadAt(a + i) * QuadAt(b + i);
    i += 4;
  }
  double rest = 0;
  for (; i < n; ++i) rest += a[i] * b[i];
  return Across(even + odd) + rest;
}

[[gnu::always_inline]] inline void AddMultiple(double* sum, double factor, const double* a,
                                               size_t n) {
  size_t i = 0;
  for (; i + 4 <= n; i += 4) QuadAt(sum + i) += factor * QuadAt(a + i);
  for (; i < n; ++i) sum[i] += factor * a[i];
}

// The sums of ScanRow, of single numbers or of four abreast.
template <class Number>
struct RowSums {
  [[gnu::always_inline]] void Add(const Number& a, const Number& centre, const Number& low,
                                  const Number& high) {
    const Number one = a * low;
    const Number other = a * high;
    size = a > -a ? a : -a;
    at_centre += a * centre;
    squares += a * a;
    magnitudes += size;
    least += one < other ? one : other;
    most += one > other ? one : other;
  }

  Number at_centre = {};
  Number squares = {};
  Number magnitudes = {};
  Number least = {};
  Number most = {};
  Number size = {};  // Of the last a.
};

constexpr size_t kGramBatch = 16;

// Adds each pair's product to the lower triangle of `sum`, in tiles of 4 × 4 that stay in
// registers. A pair is a vector and then its multiple.
ARENA_VECTORISED void AddPairs(double* sum, size_t stride, const double* pairs, size_t count) {
  std::array<const double*, kGramBatch> live;
  for (size_t i = 0; i < stride; i += 4) {
    size_t lives = 0;
    for (size_t k = 0; k < count; ++k) {  // Sparse rows are common, and their zeros are skipped.
      live[lives] = pairs + 2 * k * stride;
      const double* s = live[lives] + stride + i;
      lives += s[0] != 0 || s[1] != 0 || s[2] != 0 || s[3] != 0 ? 1 : 0;
    }
    for (size_t j = 0; j <= i && lives > 0; j += 4) {
      double* tile = sum + i * stride + j;
      Quad row0 = QuadAt(tile);
      Quad row1 = QuadAt(tile + stride);
      Quad row2 = QuadAt(tile + 2 * stride);
      Quad row3 = QuadAt(tile + 3 * stride);
      for (size_t k = 0; k < lives; ++k) {
        const Quad a = QuadAt(live[k] + j);
        const double* s = live[k] + stride + i;
        row0 += s[0] * a;
        row1 += s[1] * a;
        row2 += s[2] * a;
        row3 += s[3] * a;
      }
      QuadAt(tile) = row0;
      QuadAt(tile + stride) = row1;
      QuadAt(tile + 2 * stride) = row2;
      QuadAt(tile + 3 * stride) = row3;
    }
  }
}

ARENA_VECTORISED void WritePair(double* pair, size_t stride, double factor, Numbers a) {
  size_t i = 0;
  for (; i + 4 <= a.size(); i += 4) {
    const Quad part = QuadAt(&a[i]);
    QuadAt(pair + i) = part;
    QuadAt(pair + stride + i) = factor * part;
  }
  for (; i < a.size(); ++i) {
    pair[i] = a[i];
    pair[stride + i] = factor * a[i];
  }
}

}  // namespace

// The pieces are added with compensation, so the error does not grow with the length.
ARENA_VECTORISED double internal::LongInner(Numbers a, Numbers b) {
  constexpr size_t kPiece = 128;
  if (a.size() <= kPiece) return InnerOf(a.data(), b.data(), a.size());
  Sum total;
  for (size_t i = 0; i < a.size(); i += kPiece) {
    total.Add(InnerOf(&a[i], &b[i], std::min(kPiece, a.size() - i)));
  }
  return total.value();
}

ARENA_VECTORISED void internal::LongAddScaled(std::span<double> sum, double factor,
                                              Numbers vector) {
  AddMultiple(sum.data(), factor, vector.data(), vector.size());
}

ARENA_VECTORISED void AddCombination(std::span<double> sum, double factor, Numbers weights,
                                     Numbers vectors) {
  const size_t n = sum.size();
  size_t k = 0;
  for (; k + 4 <= weights.size(); k += 4) {
    const Quad w = factor * QuadAt(&weights[k]);
    const double* v = vectors.data() + k * n;
    size_t i = 0;
    for (; i + 4 <= n; i += 4) {
      QuadAt(&sum[i]) += (w[0] * QuadAt(v + i) + w[1] * QuadAt(v + n + i)) +
                         (w[2] * QuadAt(v + 2 * n + i) + w[3] * QuadAt(v + 3 * n + i));
    }
    for (; i < n; ++i) {
      sum[i] += (w[0] * v[i] + w[1] * v[n + i]) + (w[2] * v[2 * n + i] + w[3] * v[3 * n + i]);
    }
  }
  for (; k < weights.size(); ++k) {
    AddMultiple(sum.data(), factor * weights[k], vectors.data() + k * n, n);
  }
}

ARENA_VECTORISED void InnerWithEach(Numbers vectors, Numbers x, std::span<double> products) {
  for (size_t k = 0; k < products.size(); ++k) {
    products[k] = InnerOf(vectors.data() + k * x.size(), x.data(), x.size());
  }
}

ARENA_VECTORISED void AddToEach(std::span<double> vectors, Numbers weights, Numbers x) {
  for (size_t k = 0; k < weights.size(); ++k) {
    if (weights[k] != 0) AddMultiple(vectors.data() + k * x.size(), weights[k], x.data(), x.size());
  }
}

ARENA_VECTORISED void AddToSums(std::span<Sum> sums, double factor, Numbers terms) {
  for (size_t i = 0; i < terms.size(); ++i) sums[i].Add(factor * terms[i]);
}

ARENA_VECTORISED bool AllWithin(Numbers numbers, double bound) {
  int64_t outside = 0;
  for (const double x : numbers) outside |= std::abs(x) <= bound ? 0 : -1;
  return outside == 0;
}

ARENA_VECTORISED RowFacts ScanRow(Numbers a, Numbers centre, Numbers low, Numbers high,
                                  std::span<double> columns) {
  RowFacts facts;
  size_t i = 0;
  if (a.size() >= 4) {
    RowSums<Four> quads;
    for (; i + 4 <= a.size(); i += 4) {
      const std::array<Four, 4> loaded = {QuadAt(&a[i]), QuadAt(&centre[i]), QuadAt(&low[i]),
                                          QuadAt(&high[i])};
      quads.Add(loaded[0], loaded[1], loaded[2], loaded[3]);
      if (!columns.empty()) QuadAt(&columns[i]) += quads.size;
    }
    facts = {Across(quads.at_centre),
             Across(quads.squares),
             Across(quads.magnitudes),
             {Across(quads.least), Across(quads.most)}};
  }
  RowSums<double> rest = {facts.at_centre, facts.squares, facts.magnitudes, facts.in_box.low,
                          facts.in_box.high};
  for (; i < a.size(); ++i) {
    rest.Add(a[i], centre[i], low[i], high[i]);
    if (!columns.empty()) columns[i] += rest.size;
  }
  return {rest.at_centre, rest.squares, rest.magnitudes, {rest.least, rest.most}};
}

ARENA_VECTORISED Interval RangeOfRatios(Numbers a, Numbers b) {
  constexpr double kBarely = 1e-200;
  Quad least = {};
  Quad most = {};
  const Quad floor = least + kBarely;
  size_t i = 0;
  for (; i + 4 <= a.size(); i += 4) {
    const Quad divisor = QuadAt(&b[i]);
    const Quad ratio = QuadAt(&a[i]) / (divisor > floor ? divisor : floor);
    least = ratio < least ? ratio : least;
    most = ratio > most ? ratio : most;
  }
  Interval range = {std::min({least[0], least[1], least[2], least[3]}),
                    std::max({most[0], most[1], most[2], most[3]})};
  for (; i < a.size(); ++i) range = range.Including(a[i] / std::max(b[i], kBarely));
  return range;
}

// Four of Sum's running sums, side by side.
ARENA_VECTORISED Tally TallyAbove(Numbers numbers, double cut) {
  const Quad zero = {};
  Quad rounded = {};
  Quad lost = {};
  Quad counts = {};
  size_t i = 0;
  for (; i + 4 <= numbers.size(); i += 4) {
    const Quad part = QuadAt(&numbers[i]);
    const Quad term = part > cut ? part : zero;
    const Quad total = rounded + term;
    const Quad absorbed = total - rounded;
    lost += (rounded - (total - absorbed)) + (term - absorbed);
    rounded = total;
    counts += part > cut ? zero + 1 : zero;
  }
  Tally tally = {.count = static_cast<size_t>(Across(counts))};
  for (size_t k = 0; k < 4 && i > 0; ++k) tally.total.Add(rounded[k]);
  tally.total.Add(Across(lost));
  for (; i < numbers.size(); ++i) {
    tally.total.Add(numbers[i] > cut ? numbers[i] : 0);
    tally.count += numbers[i] > cut ? 1 : 0;
  }
  return tally;
}

double SumOfLogs(Numbers numbers) {
  LogSum total;
  for (const double x : numbers) {
    if (!(x > 0)) return -HUGE_VAL;
    total.Add(x);
  }
  return total.value();
}

Gram::Gram(size_t dimension)
    : dimension_(dimension),
      stride_((dimension + 3) / 4 * 4),
      numbers_((stride_ + (dimension > kTiny ? 2 * kGramBatch : 0)) * stride_) {}

void Gram::Gather(double factor, Numbers a) {
  WritePair(numbers_.data() + (stride_ + 2 * gathered_) * stride_, stride_, factor, a);
  if (++gathered_ == kGramBatch) Finish();
}

void Gram::Finish() {
  if (gathered_ == 0) return;
  AddPairs(numbers_.data(), stride_, numbers_.data() + stride_ * stride_, gathered_);
  gathered_ = 0;
}

void Gram::Clear() {
  gathered_ = 0;
  std::fill_n(numbers_.begin(), stride_ * stride_, 0);
}

void Gram::Write(std::span<double> matrix) {
  Finish();
  for (size_t i = 0; i < dimension_; ++i) {
    const Numbers row = Row(i);
    for (size_t j = 0; j <= i; ++j) {
      matrix[i * dimension_ + j] = matrix[j * dimension_ + i] = row[j];
    }
  }
}

}  // namespace arena
