#include "game/solver/cholesky.h"

#include <cmath>

#include "game/base/vectorised.h"

namespace arena {

// Row i is that of A, less a multiple of each row above, which go four at a time.
ARENA_VECTORISED bool Cholesky::Factor(Numbers matrix, double stretch) {
  const size_t n = size_;
  for (size_t i = 0; i < n; ++i) {
    double* __restrict const row = &upper_[i * n + i];
    const size_t length = n - i;
    for (size_t j = 0; j < length; ++j) row[j] = matrix[i * n + i + j];
    row[0] *= stretch;
    size_t k = 0;
    for (; k + 4 <= i; k += 4) {
      const double* const a = &upper_[k * n + i];
      const double* const b = a + n;
      const double* const c = b + n;
      const double* const d = c + n;
      for (size_t j = 0; j < length; ++j) {
        row[j] -= (a[0] * a[j] + b[0] * b[j]) + (c[0] * c[j] + d[0] * d[j]);
      }
    }
    for (; k < i; ++k) {
      const double* const a = &upper_[k * n + i];
      for (size_t j = 0; j < length; ++j) row[j] -= a[0] * a[j];
    }
    if (!(row[0] > 0)) return false;
    const double inverse = inverses_[i] = 1 / std::sqrt(row[0]);
    for (size_t j = 1; j < length; ++j) row[j] *= inverse;
  }
  return true;
}

void Cholesky::Solve(std::span<double> vector) const {
  const auto right_of = [&](size_t i) {
    return Numbers(upper_).subspan(i * size_ + i + 1, size_ - i - 1);
  };
  for (size_t i = 0; i < size_; ++i) {
    vector[i] *= inverses_[i];
    AddScaled(vector.subspan(i + 1), -vector[i], right_of(i));
  }
  for (size_t i = size_; i-- > 0;) {
    vector[i] = (vector[i] - Inner(right_of(i), vector.subspan(i + 1))) * inverses_[i];
  }
}

}  // namespace arena
