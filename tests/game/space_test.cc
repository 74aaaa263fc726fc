// What every space promises.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include <gmock/gmock.h>

#include "game/spaces/spaces.h"
#include "tests/support/matches.h"
#include "tests/support/sample_spaces.h"

namespace arena::testing {
namespace {

using ::testing::HasSubstr;

std::vector<double> Embed(const Space& space, DecisionView decision) {
  std::vector<double> x(space.dimension());
  space.AddTo(x, 1, decision);
  return x;
}

// Often a corner of the cost set, where the stated bounds are tight.
std::vector<double> RandomLegalCost(const Space& space, Rng& rng) {
  const bool corner = rng.Chance(0.5);
  std::vector<double> cost;
  for (const Interval& bounds : space.cost_set().bounds) {
    cost.push_back(bounds.FromUnit(corner ? rng.Below(2) : rng.Uniform()));
  }
  const double norm = std::sqrt(DotProduct(cost, cost));
  const double most = space.cost_set().max_norm.value_or(norm);
  for (double& c : cost) c *= norm > most ? most / norm : 1;
  return cost;
}

// All decisions of a finite space, and otherwise many random ones.
std::vector<Decision> Rivals(const Space& space, Rng& rng) {
  std::vector<Decision> rivals = space.List(1000).value_or(std::vector<Decision>());
  for (int i = 0; i < 100; ++i) rivals.push_back(space.Draw(rng));
  return rivals;
}

class EverySpace : public ::testing::TestWithParam<size_t> {
 protected:
  const Game game = Must(Game::From({.space = SampleSpaces()[GetParam()]}));
  const Space& space = *game.space;
  const double slack = 1e-12 * space.loss_range().magnitude();
  Rng rng{Key::FromSeed(GetParam()), Role::kReferee, 0};
};

TEST_P(EverySpace, NoDecisionBeatsTheOracle) {
  const std::vector<Decision> rivals = Rivals(space, rng);
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<double> cost = RandomLegalCost(space, rng);
    for (double& c : cost) c *= space.signed_costs() && rng.Chance(0.5) ? -1 : 1;
    const Decision best = space.Minimise(cost);
    Must(space.Check(best));
    for (const Decision& rival : rivals) {
      ASSERT_LE(space.Dot(cost, best), DotProduct(cost, Embed(space, rival)) + slack);
    }
  }
}

TEST_P(EverySpace, KeepsItsStatedBounds) {
  const std::vector<Decision> rivals = Rivals(space, rng);
  for (const Decision& rival : rivals) {
    Must(space.Check(rival));
    const std::vector<double> cost = RandomLegalCost(space, rng);
    Must(space.cost_set().Check(cost));
    const Decision best = space.Minimise(cost);
    const double loss = space.Dot(cost, rival);
    EXPECT_NEAR(loss, DotProduct(cost, Embed(space, rival)), slack);
    EXPECT_GE(space.Dot(cost, best), space.loss_range().low - slack);
    EXPECT_LE(loss, space.loss_range().high + slack);
    EXPECT_LE(loss - space.Dot(cost, best), space.spread() + slack);

    std::vector<double> step = Embed(space, rival);
    space.AddTo(step, -1, best);
    double distance = 0;
    for (const double x : step) distance += std::abs(x);
    EXPECT_LE(distance, space.l1_diameter() * (1 + 1e-12));
  }
}

INSTANTIATE_TEST_SUITE_P(, EverySpace, ::testing::Range(size_t{0}, SampleSpaces().size()),
                         [](const auto& info) { return SampleSpaceName(info.param); });

TEST(Spaces, EachHasASample) {
  for (const SpaceRow& row : Spaces()) {
    EXPECT_GT(std::ranges::count(SampleSpaces(), row.name, &Spec::name), 0) << row.name;
  }
}

TEST(Subsets, AreListedOnceEachAndDrawnEvenly) {
  const SpacePtr space = Must(Game::From({.space = SpecOf("subsets:n=6,k=3")})).space;
  std::map<std::string, int> counts;
  for (const auto all = space->List(20); const Decision& subset : *all) {
    counts[space->Describe(subset, {})] = 0;
  }
  ASSERT_EQ(counts.size(), 20);
  EXPECT_FALSE(space->List(19));
  Rng rng(Key::FromSeed(1), Role::kLearner, 0);
  for (int i = 0; i < 20'000; ++i) ++counts.at(space->Describe(space->Draw(rng), {}));
  for (const auto& [subset, count] : counts) EXPECT_NEAR(count, 1000, 4 * std::sqrt(950)) << subset;
}

TEST(Subsets, TakeDistinctItemsInAnyOrder) {
  const SpacePtr space = Must(Game::From({.space = SpecOf("subsets:n=6,k=3")})).space;
  const auto check = [&](std::vector<uint32_t> items) {
    return ErrorOf(space->Check(Decision(std::move(items))));
  };
  EXPECT_EQ(check({5, 0, 2}), "no error");
  EXPECT_THAT(check({2, 0, 2}), HasSubstr("item 2 is chosen twice"));
  EXPECT_THAT(check({6, 0, 2}), HasSubstr("no item 6"));
}

TEST(Subsets, TheOracleTakesTheCheapestAndOfEqualsTheFirst) {
  Rng rng(Key::FromSeed(1), Role::kLearner, 0);
  for (const uint32_t k : {1, 5, 6, 100, 195, 196, 199, 200}) {
    const Game game = Must(Game::From({.space = SpecOf(fmt::format("subsets:n=200,k={}", k))}));
    for (const uint32_t levels : {1, 2, 50, 1'000'000}) {
      std::vector<double> cost(200);
      for (double& c : cost) c = rng.Below(levels) - 1.0;
      std::vector<uint32_t> items(200);
      std::iota(items.begin(), items.end(), 0);
      std::ranges::stable_sort(items, {}, [&](uint32_t item) { return cost[item]; });
      items.resize(k);
      std::ranges::sort(items);
      EXPECT_TRUE(std::ranges::equal(game.space->Minimise(cost).view().indices, items)) << k;
      EXPECT_TRUE(game.space->Check(game.space->Draw(rng)).ok());
    }
  }
}

// A plain sum gives the second row a loss of 0.
TEST(Points, TheOracleSeesWhatRoundingWouldHide) {
  const Spec spec = SpecOf("points:file=p", "a,b,c\n0,-0.5,0\n1e17,-1,-1e17\n0,-0.75,0\n");
  const Game game = Must(Game::From({.space = spec}));
  EXPECT_EQ(game.space->Minimise(std::vector(3, 1.0)).view().index(), 1);
}

}  // namespace
}  // namespace arena::testing
