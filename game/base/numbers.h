// Small numeric types, and numbers as text.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace arena {

// Rounds are numbered from 1. Lanes, arms and coordinates are numbered from 0.
using Round = uint64_t;

struct Interval {
  double low = 0;
  double high = 0;

  double width() const { return high - low; }
  double magnitude() const { return -low > high ? -low : high; }
  Interval Including(double value) const {
    return {value < low ? value : low, value > high ? value : high};
  }
  // False for NaN.
  bool Contains(double value) const { return value >= low && value <= high; }
  bool ContainsAll(std::span<const double> values) const;
  // Maps [low, high] onto [0, 1]; an interval of no width maps to 0.
  double ToUnit(double value) const { return high > low ? (value - low) / width() : 0; }
  // Maps [0, 1] onto [low, high]. The ends map exactly, and rounding never leaves the interval.
  double FromUnit(double unit) const {
    const double value = (1 - unit) * low + unit * high;
    return value < low ? low : (value > high ? high : value);
  }
};

// A running sum that keeps what each addition rounds away (Knuth's two-sum).
class Sum {
 public:
  static void Add(double term, double& rounded, double& lost) {
    const double total = rounded + term;
    const double absorbed = total - rounded;
    lost += (rounded - (total - absorbed)) + (term - absorbed);
    rounded = total;
  }

  void Add(double term) { Add(term, rounded_, lost_); }
  double value() const { return rounded_ + lost_; }

 private:
  double rounded_ = 0;
  double lost_ = 0;
};

// Many such sums, laid out for vector instructions.
class Sums {
 public:
  explicit Sums(size_t count) : rounded_(count), lost_(count) {}

  size_t size() const { return rounded_.size(); }
  // One term for each sum.
  void Add(std::span<const double> terms);
  double operator[](size_t i) const { return rounded_[i] + lost_[i]; }

 private:
  std::vector<double> rounded_;
  std::vector<double> lost_;
};

// a·b, as a compensated sum of the rounded products.
inline double DotProduct(std::span<const double> a, std::span<const double> b) {
  Sum total;
  for (size_t i = 0; i < a.size(); ++i) total.Add(a[i] * b[i]);
  return total.value();
}

// "(0.5, -1, 2)", cut short if there are many coordinates.
std::string FormatPoint(std::span<const double> point);

// A finite decimal number that fills all of `text`, in any locale.
std::optional<double> ParseNumber(std::string_view text);

// A whole number from 0 to 2^64 - 1, also when written like 1e6.
std::optional<uint64_t> ParseCount(std::string_view text);

}  // namespace arena
