// The vector loops against plain ones. On small whole numbers both are exact.
#include "game/spaces/dense.h"

#include <cmath>

#include <gmock/gmock.h>

#include "game/base/random.h"

namespace arena::testing {
namespace {

class DenseLoops : public ::testing::TestWithParam<size_t> {
 protected:
  std::vector<double> Whole(size_t count) {
    std::vector<double> numbers(count);
    for (double& x : numbers) x = rng_.Chance(0.5) ? 0 : rng_.Below(19) - 9.0;
    return numbers;
  }

  size_t n_ = GetParam();
  Rng rng_{Key::FromSeed(1), Role::kReferee, n_};
};

TEST_P(DenseLoops, MultiplyAMatrixEachWay) {
  constexpr size_t kCount = 37;
  const std::vector vectors = Whole(kCount * n_);
  const std::vector weights = Whole(kCount);
  const std::vector x = Whole(n_);
  std::vector<double> products(kCount);
  std::vector<double> combination = x;
  std::vector<double> moved = vectors;
  std::vector<double> square(n_ * n_);
  Gram gram(n_);
  for (size_t k = 0; k < kCount; ++k) gram.Add(weights[k], Numbers(vectors).subspan(k * n_, n_));
  gram.Write(square);
  InnerWithEach(vectors, x, products);
  AddCombination(combination, 2, weights, vectors);
  AddToEach(moved, weights, x);
  for (size_t k = 0; k < kCount; ++k) {
    const Numbers v = Numbers(vectors).subspan(k * n_, n_);
    EXPECT_EQ(products[k], DotProduct(v, x));
    EXPECT_EQ(Inner(v, x), DotProduct(v, x));
    for (size_t i = 0; i < n_; ++i) {
      combination[i] -= 2 * weights[k] * v[i];
      EXPECT_EQ(moved[k * n_ + i], v[i] + weights[k] * x[i]);
      for (size_t j = 0; j < n_; ++j) square[i * n_ + j] -= weights[k] * v[i] * v[j];
    }
  }
  EXPECT_EQ(combination, x);
  EXPECT_THAT(square, ::testing::Each(0));
}

TEST_P(DenseLoops, SeeEveryEntry) {
  const std::vector<double> ones(n_, 1);
  const std::vector<double> twos(n_, 2);
  for (size_t i = 0; i < n_; ++i) {
    std::vector<double> a(n_);
    a[i] = -3;
    std::vector<double> sizes = ones;
    const RowFacts row = ScanRow(a, twos, ones, twos, sizes);
    EXPECT_EQ(std::tie(row.at_centre, row.squares, row.magnitudes), std::tuple(-6, 9, 3));
    EXPECT_EQ(std::tie(row.in_box.low, row.in_box.high), std::tuple(-6, -3));
    EXPECT_EQ(sizes[i], 4);
    EXPECT_EQ(RangeOfRatios(a, twos).low, -1.5);
    EXPECT_EQ(TallyAbove(sizes, 1).total.value(), 4);
    EXPECT_EQ(TallyAbove(a, -3).count, n_ - 1);
    EXPECT_TRUE(AllWithin(a, 3));
    EXPECT_FALSE(AllWithin(a, 2.9));
    a[i] = NAN;
    EXPECT_FALSE(AllWithin(a, 3));
  }
  EXPECT_NEAR(SumOfLogs(std::vector(n_, 1e-60)), n_ * std::log(1e-60), 1e-12 * n_);
}

INSTANTIATE_TEST_SUITE_P(Lengths, DenseLoops, ::testing::Values(1, 3, 4, 7, 8, 13, 131));

}  // namespace
}  // namespace arena::testing
