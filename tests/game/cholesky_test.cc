#include "game/solver/cholesky.h"

#include <gtest/gtest.h>

#include "game/base/random.h"

namespace arena {
namespace {

TEST(Cholesky, FindsTheVectorThatAMatrixWasMultipliedBy) {
  Rng rng(Key::FromSeed(1), Role::kReferee, 0);
  for (const size_t n : {1, 2, 5, 9, 38}) {
    std::vector<double> matrix(n * n);
    std::vector<double> x(n);
    for (size_t term = 0; term < 3 * n; ++term) {
      rng.OnSphere(x);
      for (size_t i = 0; i < n * n; ++i) matrix[i] += x[i / n] * x[i % n];
    }
    rng.OnSphere(x);
    std::vector<double> b(n);
    for (size_t i = 0; i < n * n; ++i) {
      b[i / n] += matrix[i] * x[i % n];
      if (i % n < i / n) matrix[i] = NAN;  // The lower triangle must not be read.
    }
    Cholesky factors(n);
    ASSERT_TRUE(factors.Factor(matrix));
    factors.Solve(b);
    for (size_t i = 0; i < n; ++i) EXPECT_NEAR(b[i], x[i], 1e-13) << n;
  }
}

TEST(Cholesky, RefusesASingularMatrixUntilItsDiagonalIsStretched) {
  const std::vector<double> ones(4, 1);
  Cholesky factors(2);
  EXPECT_FALSE(factors.Factor(ones));
  EXPECT_TRUE(factors.Factor(ones, 1.001));
}

}  // namespace
}  // namespace arena
