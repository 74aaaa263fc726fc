#include <gtest/gtest.h>

#include "tests/support/figures.h"

namespace arena::testing {
namespace {

TEST(CompareFigures, RejectsZeroAndTheOppositeSignAtAnyStandardError) {
  for (const double mean : {70'049.0, -70'049.0}) {
    const Figure figure = {1'000'000, mean, 14'738};
    EXPECT_TRUE(CompareWithFigure(mean, 5'000, figure));
    for (const double standard_error : {0.0, 5'000.0, 20'000.0, 1e6}) {
      for (const double ratio : {-1.0, 0.0, 0.3, 2.0}) {
        EXPECT_FALSE(CompareWithFigure(ratio * mean, standard_error, figure));
      }
    }
  }
}

TEST(CompareFigures, AcceptsFourCombinedStandardErrors) {
  const Figure figure = {1'000, 1'000, 3};
  EXPECT_TRUE(CompareWithFigure(1'019, 4, figure));
  EXPECT_TRUE(CompareWithFigure(981, 4, figure));
  EXPECT_FALSE(CompareWithFigure(1'021, 4, figure));
  EXPECT_FALSE(CompareWithFigure(979, 4, figure));
}

TEST(CompareFigures, RejectsAnImpreciseMeasurement) {
  EXPECT_FALSE(CompareWithFigure(100, 30, {1'000, 100, 1}));
}

}  // namespace
}  // namespace arena::testing
