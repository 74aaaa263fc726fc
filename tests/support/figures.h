// Compares a match with the mean regret that an independent implementation measured.
#pragma once

#include <cmath>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "game/outcome.h"

namespace arena::testing {

struct Figure {
  Round rounds;
  double mean;
  double error;           // Its standard error; 0 where the reference gives none.
  size_t lane_count = 0;  // Overrides the test's, where that is too low for CompareWithFigure.
};

// With t four combined standard errors relative to `figure.mean`, the ratio of `mean` to it must be
// in [exp(-t), 1 + t]. So 0 and the opposite sign always fail. So does t >= 1: a noisy measurement
// must not pass by its own imprecision.
inline ::testing::AssertionResult CompareWithFigure(double mean, double standard_error,
                                                    const Figure& figure) {
  // A reference that gives no error is taken to have ours.
  const double error = std::hypot(standard_error, figure.error > 0 ? figure.error : standard_error);
  const double tolerance = 4 * error / std::abs(figure.mean);
  const double ratio = mean / figure.mean;
  const bool matches = tolerance < 1 && ratio >= std::exp(-tolerance) && ratio <= 1 + tolerance;
  return ::testing::AssertionResult(matches) << fmt::format(
             "{:.1f} ± {:.1f} | reference {} | ratio {:.3f}, expected in [{:.3f}, {:.3f}]{}", mean,
             standard_error, figure.mean, ratio, std::exp(-tolerance), 1 + tolerance,
             tolerance < 1 ? "" : " | too imprecise: raise lane_count");
}

// Prints the comparison, and expects it to succeed.
inline void ExpectFigure(std::string_view label, const Outcome& outcome, const Figure& figure) {
  const ::testing::AssertionResult comparison =
      CompareWithFigure(outcome.mean_regret(), outcome.standard_error(), figure);
  fmt::print("{} | T={} | {}\n", label, figure.rounds, comparison.message());
  EXPECT_TRUE(comparison) << label;
}

}  // namespace arena::testing
