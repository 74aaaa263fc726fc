#include "client/spanner.h"

#include <cmath>

#include <gmock/gmock.h>

#include "game/base/text.h"
#include "tests/support/matches.h"
#include "tests/support/sample_spaces.h"

namespace arena::testing {
namespace {

Result<SpannerPtr> TrySpanner(const Spec& space) {
  return Spanner::Of(Must(Game::From({.space = space})));
}

// Every decision if there are few, or else random ones and random extreme ones.
std::vector<Decision> Witnesses(const Space& space) {
  if (auto all = space.List(2000)) return *all;
  Rng rng(Key::FromSeed(1), Role::kLearner, 0);
  std::vector<Decision> some;
  std::vector<double> cost(space.dimension());
  for (int i = 0; i < 20; ++i) {
    rng.OnSphere(cost);
    some.push_back(space.Minimise(cost));
    some.push_back(space.Draw(rng));
  }
  return some;
}

void ExpectSpans(const Spanner& spanner) {
  const Space& space = spanner.space();
  for (const Decision& decision : Witnesses(space)) {
    const std::vector<double> lambda = spanner.Coordinates(decision);
    std::vector<double> residual(space.dimension());
    space.AddTo(residual, -1, decision);
    const double length = std::sqrt(DotProduct(residual, residual));
    double sum = 0;
    for (size_t j = 0; j < spanner.size(); ++j) {
      ASSERT_LE(std::abs(lambda[j]), 2 + 1e-9);
      ASSERT_GE(lambda[j], spanner.range(j).low - 1e-9);
      ASSERT_LE(lambda[j], spanner.range(j).high + 1e-9);
      space.AddTo(residual, lambda[j], spanner.point(j));
      sum += lambda[j];
    }
    ASSERT_LE(std::sqrt(DotProduct(residual, residual)), 1e-9 * (1 + length));
    ASSERT_TRUE(!spanner.affine() || std::abs(sum - 1) < 1e-9) << sum;
  }
}

TEST(Spanner, EveryDecisionHasCoordinatesWithinTwo) {
  for (const Spec& spec : SampleSpaces()) {
    SCOPED_TRACE(spec.ToString());
    const Game game = Must(Game::From({.space = spec}));
    if (game.space->signed_costs()) {
      ExpectSpans(*Must(Spanner::Of(game)));
    } else {
      EXPECT_THAT(ErrorOf(Spanner::Of(game)), ::testing::HasSubstr("routes=forward"));
    }
  }
}

TEST(Spanner, FindsTheRankOfRandomFlatClouds) {
  Rng rng(Key::FromSeed(2), Role::kLearner, 0);
  for (size_t trial = 0; trial < 40; ++trial) {
    std::vector<std::vector<double>> directions(1 + trial % 8, std::vector<double>(8));
    for (std::vector<double>& direction : directions) rng.OnSphere(direction);
    std::string file = "a,b,c,d,e,f,g,h\n";
    for (int row = 0; row < 60; ++row) {
      std::vector<double> x(8);
      for (const std::vector<double>& direction : directions) {
        const double weight = std::pow(rng.Normal(), 3);
        for (size_t i = 0; i < 8; ++i) x[i] += weight * direction[i] * std::pow(0.01, i);
      }
      file += Join(x, ",", [](double value) { return fmt::format("{}", value); }) + "\n";
    }
    const SpannerPtr spanner = Must(TrySpanner(SpecOf("points:file=p", file)));
    EXPECT_EQ(spanner->size(), directions.size());
    ExpectSpans(*spanner);
  }
}

TEST(Spanner, ANearlyRepeatedCoordinateHidesNoDimension) {
  const SpannerPtr spanner =
      Must(TrySpanner(SpecOf("points:file=p", "a,b,c,d\n1,1,0,0\n1,1.00000001,1,1\n1,1,0,0.01\n")));
  EXPECT_EQ(spanner->size(), 3);
  ExpectSpans(*spanner);
}

TEST(Spanner, ToCostGivesEachPointItsLoss) {
  const SpannerPtr spanner = Must(TrySpanner(SpecOf("subsets:n=4,k=2")));
  EXPECT_TRUE(spanner->affine());
  const std::vector<double> losses = {3, -1, 0.5, 7};
  std::vector<double> cost(4, 99);
  spanner->ToCost(losses, cost);
  for (size_t j = 0; j < 4; ++j) {
    EXPECT_NEAR(spanner->space().Dot(cost, spanner->point(j)), losses[j], 1e-12);
  }
}

TEST(Spanner, ToCostGivesEachPointItsLossWhereTheBasisIsDense) {
  const SpannerPtr spanner = Must(TrySpanner(SpecOf("subsets:n=40,k=17")));
  std::vector<double> losses(40);
  for (size_t j = 0; j < 40; ++j) losses[j] = std::sin(j);
  std::vector<double> cost(40, 99);
  spanner->ToCost(losses, cost);
  for (size_t j = 0; j < 40; ++j) {
    EXPECT_NEAR(spanner->space().Dot(cost, spanner->point(j)), losses[j], 1e-12);
  }
}

TEST(Spanner, ArmsAreTheirOwnAtAnySize) {
  const SpannerPtr spanner = Must(TrySpanner(SpecOf("arms:n=100000")));
  ASSERT_EQ(spanner->size(), 100'000);
  EXPECT_EQ(spanner->point(77'777).view().index(), 77'777);
}

TEST(Spanner, WorksAtFiveHundredDimensionsAndRefusesPastTheLimit) {
  ExpectSpans(*Must(TrySpanner(SpecOf("subsets:n=500,k=7"))));
  for (const std::string_view space : {"subsets:n=1001,k=2", "subsets:n=1000000,k=1"}) {
    EXPECT_THAT(ErrorOf(TrySpanner(SpecOf(space))), ::testing::HasSubstr("limit of 1000"));
  }
}

}  // namespace
}  // namespace arena::testing
