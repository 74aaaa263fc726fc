#include "game/costs/convex_costs.h"

#include <cmath>

#include <gmock/gmock.h>

#include "tests/support/matches.h"
#include "tests/support/sample_spaces.h"

namespace arena::testing {
namespace {

using ::testing::HasSubstr;

std::shared_ptr<const ConvexCosts> ConvexCostsOn(const Spec& space,
                                                 const std::vector<std::string_view>& families) {
  GameRequest request = {.space = space};
  for (const std::string_view family : families) request.costs.push_back(SpecOf(family));
  return std::static_pointer_cast<const ConvexCosts>(Must(Game::From(request)).costs);
}

Costs DrawConvexCost(const ConvexCosts& costs, Rng& rng) {
  Costs cost(costs.width());
  for (double& number : cost) number = 0.4 * rng.Normal();
  for (const CostBlock& block : costs.blocks()) {
    if (block.rows > 0) cost[block.offset] = std::pow(rng.Uniform(), 3);
    if (block.family == "log-wealth") block.Of(std::span(cost)).back() += 2;
  }
  return cost;
}

// Calls check(costs, cost, rng) for random costs of every family on every body, legal or not.
template <class Check>
void ForRandomConvexCosts(Check check) {
  const std::vector<std::vector<std::string_view>> choices = {
      {"quadratic"},
      {"quadratic:rows=5"},
      {"distance"},
      {"distance:rows=1"},
      {"max-affine:pieces=4"},
      {"logistic"},
      {"log-wealth"},
      {"linear", "quadratic:rows=1", "max-affine", "logistic"}};
  Rng rng(Key::FromSeed(4), Role::kAdversary, 0);
  for (const Spec& space : SampleSpaces()) {
    if (Must(Game::From({.space = space})).space->As<ConvexBody>() == nullptr) continue;
    for (const auto& families : choices) {
      SCOPED_TRACE(space.ToString() + " " + std::string(families[0]));
      const auto costs = ConvexCostsOn(space, families);
      for (int trial = 0; trial < 30; ++trial) check(*costs, DrawConvexCost(*costs, rng), rng);
    }
  }
}

TEST(ConvexCosts, TheCertifiedIntervalHoldsEveryValueAndDecidesLegality) {
  int accepted = 0;
  int refused = 0;
  ForRandomConvexCosts([&](const ConvexCosts& costs, const Costs& cost, Rng& rng) {
    const Result<Interval> range = costs.Certify(cost);
    const bool legal = costs.Check(cost).ok();
    ++(legal ? accepted : refused);
    ASSERT_EQ(legal, range.ok() && range->magnitude() <= 1);
    if (!range.ok()) return;
    Point direction(costs.body().dimension());
    for (int sample = 0; sample < 60; ++sample) {
      rng.OnSphere(direction);
      const Decision x =
          sample % 2 == 0 ? costs.body().Draw(rng) : costs.body().Minimise(direction);
      ASSERT_GE(costs.Loss(cost, x), range->low - 1e-12);
      ASSERT_LE(costs.Loss(cost, x), range->high + 1e-12);
    }
  });
  EXPECT_GT(accepted, 500);
  EXPECT_GT(refused, 100);
}

TEST(ConvexCosts, TangentsAndMinorantsLieBelowTheCost) {
  ForRandomConvexCosts([](const ConvexCosts& costs, const Costs& cost, Rng& rng) {
    if (!costs.Check(cost).ok()) return;
    const Decision x = costs.body().Draw(rng);
    const Decision y = costs.body().Draw(rng);
    const auto rise = [&](Numbers slope) {
      return DotProduct(slope, y.view().point) - DotProduct(slope, x.view().point);
    };
    Point slope(costs.body().dimension());
    costs.Subgradient(cost, x, slope);
    EXPECT_LE(costs.Loss(cost, x) + rise(slope), costs.Loss(cost, y) + 1e-12);
    Smoothed sums(slope.size());
    sums.value.Add(cost.back());
    for (size_t i = 0; i < costs.blocks().size(); ++i) {
      costs.term(i).Accumulate(costs.blocks()[i].Of(std::span(cost)), x.view().point, 0.05, sums);
    }
    EXPECT_NEAR(sums.value.value(), costs.Loss(cost, x), 1e-12);
    EXPECT_LE(sums.value.value() - sums.shortfall + rise(sums.gradient),
              costs.Loss(cost, y) + 1e-12);
  });
}

TEST(ConvexCosts, SmoothedDerivativesMatchFiniteDifferences) {
  ForRandomConvexCosts([](const ConvexCosts& costs, const Costs& cost, Rng& rng) {
    if (!costs.Check(cost).ok()) return;
    constexpr double kStep = 1e-6;
    const size_t d = costs.body().dimension();
    const Decision x = costs.body().Draw(rng);
    const auto moved = [&](size_t axis, double step, double mu = 0.05) {
      Point point(x.view().point.begin(), x.view().point.end());
      point[axis] += step;
      Smoothed sums(d);
      costs.term(0).Accumulate(costs.blocks()[0].Of(std::span(cost)), point, mu, sums);
      sums.hessian.Finish();
      return sums;
    };
    const Smoothed here = moved(0, 0);
    const Smoothed blunter = moved(0, 0, 0.05 * (1 + kStep));
    const Smoothed sharper = moved(0, 0, 0.05 * (1 - kStep));
    for (size_t i = 0; i < d; ++i) {
      EXPECT_NEAR(here.drift[i], (blunter.gradient[i] - sharper.gradient[i]) / (2 * kStep), 1e-7);
      const Smoothed up = moved(i, kStep);
      const Smoothed down = moved(i, -kStep);
      const double rise = up.value.value() + up.lift - down.value.value() - down.lift;
      EXPECT_NEAR(here.gradient[i], rise / (2 * kStep), 1e-7);
      for (size_t j = 0; j <= i; ++j) {
        EXPECT_NEAR(here.hessian.Row(i)[j], (up.gradient[j] - down.gradient[j]) / (2 * kStep),
                    1e-6);
      }
    }
  });
}

TEST(ConvexCosts, ARotatedQuadraticNeedsTheSpectralNorm) {
  const auto costs = ConvexCostsOn(SpecOf("ball:d=2"), {"quadratic"});
  Costs cost = {8.0 / 9, 0.6, 0.8, -0.5, -0.8, 0.6, 0, -1};
  EXPECT_TRUE(costs->Check(cost).ok());
  cost[0] = 1;
  EXPECT_THAT(ErrorOf(costs->Check(cost)), HasSubstr("certified as [-1, 1.25"));
}

TEST(ConvexCosts, RefusalsNameTheCause) {
  const auto costs = ConvexCostsOn(SpecOf("simplex:n=2"), {"log-wealth", "linear"});
  const auto refusal = [&](const Costs& cost) { return ErrorOf(costs->Check(cost)); };
  EXPECT_EQ(refusal({1, 1, 2, 0, 0, 0, 0}), "no error");
  EXPECT_THAT(refusal({-1, 1, 2, 0, 0, 0, 0}), HasSubstr("may not be negative"));
  EXPECT_THAT(refusal({1, NAN, 2, 0, 0, 0, 0}), HasSubstr("number 1 of the cost is nan"));
  EXPECT_THAT(refusal({0, 0, 2, 0, 0, 0, 0}), HasSubstr("[0, 2], but must stay above"));
  EXPECT_THAT(refusal({1, 1, 1, 0, 1e20, 1e20, -1e20}), HasSubstr("no term may be larger"));
  EXPECT_THAT(refusal({1e90, 1, 1, 0, 0, 0, 0}), HasSubstr("no term may be larger"));
  EXPECT_THAT(
      ErrorOf(Game::From({.space = SpecOf("ball"),
                          .costs = {SpecOf("logistic:bound=2"), SpecOf("distance:bound=3")}})),
      HasSubstr("state 2 and 3"));
}

}  // namespace
}  // namespace arena::testing
