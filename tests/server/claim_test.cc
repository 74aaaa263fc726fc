#include "server/papers/claim.h"

#include <cmath>

#include <gtest/gtest.h>

namespace arena::testing {
namespace {

// Regret of scale · T^exponent, with that share of it as its standard error.
Series PowerSeries(double scale, double exponent, double noise = 0.01) {
  Series series;
  for (const Round rounds : {1'000, 1'000'000}) {
    const double regret = scale * std::pow(rounds, exponent);
    series.push_back({.outcome = {.curve = {{rounds, regret, noise * regret}}}});
  }
  return series;
}

TEST(Claim, AnOrderIsJudgedByTheWholeInterval) {
  EXPECT_EQ(OrderAtMost(0.5)({PowerSeries(1, 0.3)}).verdict, Verdict::kHolds);
  EXPECT_EQ(OrderAtMost(0.5)({PowerSeries(1, 0.67)}).verdict, Verdict::kFails);
  EXPECT_EQ(OrderAtMost(0.5)({PowerSeries(1, 0.5, 0.4)}).verdict, Verdict::kUnclear);
  EXPECT_EQ(OrderAtLeast(2.0 / 3)({PowerSeries(1, 0.5)}).verdict, Verdict::kFails);
  EXPECT_EQ(OrderExactly(2.0 / 3)({PowerSeries(1, 0.83)}).verdict, Verdict::kFails);
}

TEST(Claim, AnExponentNearerToThreeQuartersDoesNotSupportTwoThirds) {
  for (const Judge& judge : {OrderAtMost(2.0 / 3), OrderExactly(2.0 / 3)}) {
    EXPECT_EQ(judge({PowerSeries(1, 0.69)}).verdict, Verdict::kHolds);
    EXPECT_EQ(judge({PowerSeries(1, 0.731)}).verdict, Verdict::kUnclear);
    EXPECT_EQ(judge({PowerSeries(1, 0.76)}).verdict, Verdict::kFails);
  }
  EXPECT_EQ(OrderAtLeast(3.0 / 4)({PowerSeries(1, 0.69)}).verdict, Verdict::kUnclear);
}

TEST(Claim, ABoundFailsAtAnyHorizonAndIsVacuousAboveTheTrivialOne) {
  const Judge root = RegretAtMost([](double rounds) { return 10 * std::sqrt(rounds); }, 1);
  EXPECT_EQ(root({PowerSeries(1, 0.5)}).verdict, Verdict::kHolds);
  EXPECT_EQ(root({PowerSeries(1, 0.5), PowerSeries(500, 0)}).verdict, Verdict::kFails);
  const Judge loose = RegretAtMost([](double rounds) { return 2000 * std::sqrt(rounds); }, 1);
  EXPECT_EQ(loose({PowerSeries(1, 0.5)}).verdict, Verdict::kVacuous);
}

TEST(Claim, AComparisonCanGoEitherWay) {
  const std::vector<Series> level = {PowerSeries(1, 0.5), PowerSeries(1, 0.5)};
  const std::vector<Series> apart = {PowerSeries(1, 1), PowerSeries(1, 0.5)};
  EXPECT_EQ(NoMoreRegret()(level).verdict, Verdict::kHolds);
  EXPECT_EQ(NoMoreRegret()(apart).verdict, Verdict::kFails);
  EXPECT_EQ(FarMoreRegret()(level).verdict, Verdict::kFails);
  EXPECT_EQ(FarMoreRegret()(apart).verdict, Verdict::kHolds);
}

}  // namespace
}  // namespace arena::testing
