// The pieces that convex costs are written in.
#pragma once

#include <span>

#include "game/spaces/dense.h"

namespace arena {

// z(x) = slope·x + offset.
struct Affine {
  double operator()(Numbers x) const { return offset + Inner(slope, x); }

  Numbers slope;
  double offset = 0;
};

// A block of any family but `linear`: a weight, then each row's slope and offset.
class WeightedRows {
 public:
  WeightedRows(Numbers block, size_t dimension, size_t rows)
      : block_(block), dimension_(dimension), rows_(rows) {}

  double weight() const { return block_[0]; }
  size_t size() const { return rows_; }
  Affine operator[](size_t row) const {
    const size_t start = 1 + row * (dimension_ + 1);
    return {block_.subspan(start, dimension_), block_[start + dimension_]};
  }

  // ‖z(x)‖², without the weight.
  double SquaredNorm(Numbers x) const {
    double squares = 0;
    for (size_t k = 0; k < rows_; ++k) {
      const double z = (*this)[k](x);
      squares += z * z;
    }
    return squares;
  }

 private:
  Numbers block_;
  size_t dimension_;
  size_t rows_;
};

// Row `row` of such a block, for writing: its slope, then its offset.
inline std::span<double> RowOf(std::span<double> block, size_t row, size_t dimension) {
  return block.subspan(1 + row * (dimension + 1), dimension + 1);
}

}  // namespace arena
