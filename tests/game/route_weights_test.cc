#include "game/spaces/route_weights.h"

#include <cmath>
#include <map>

#include <gtest/gtest.h>

#include "game/spaces/route_space.h"
#include "tests/support/matches.h"
#include "tests/support/sample_spaces.h"

namespace arena::testing {
namespace {

void ExpectEqualsEnumeration(const RouteSpace& space, Rng& rng) {
  std::vector<double> cost(space.dimension());
  for (double& c : cost) c = rng.Normal();
  RouteWeights weights(space.graph());
  weights.Set(cost);

  const std::vector<Route> routes = space.graph().AllRoutes(10'000).value();
  double total = 0;
  for (const Route& route : routes) total += std::exp(-space.Dot(cost, {route}));
  EXPECT_NEAR(weights.log_total(), std::log(total), 1e-12);

  constexpr int kDraws = 20'000;
  std::map<Route, int> drawn;
  for (int i = 0; i < kDraws; ++i) ++drawn[weights.Draw(rng)];
  std::map<std::pair<uint32_t, uint32_t>, double> together;
  for (const Route& route : routes) {
    const double chance = std::exp(-space.Dot(cost, {route})) / total;
    EXPECT_NEAR(drawn[route], kDraws * chance, 5 * std::sqrt(kDraws * chance + 1));
    for (const uint32_t a : route) {
      for (const uint32_t b : route) together[{a, b}] += chance;
    }
  }
  EXPECT_EQ(drawn.size(), routes.size());

  std::vector<uint32_t> links;
  for (const RouteGraph::Step& step : space.graph().steps()) links.push_back(step.link);
  std::vector<double> matrix(links.size() * links.size());
  weights.PairChances(links, matrix);
  for (size_t i = 0; i < matrix.size(); ++i) {
    const std::pair pair(links[i / links.size()], links[i % links.size()]);
    EXPECT_NEAR(matrix[i], together[pair], 1e-14);
  }
}

TEST(RouteWeights, PushingEqualsEnumeration) {
  Rng rng(Key::FromSeed(1), Role::kLearner, 0);
  std::vector<Spec> specs = SampleSpaces();
  specs.push_back(SpecOf("grid:rows=4,cols=4"));
  for (const Spec& spec : specs) {
    SCOPED_TRACE(spec.ToString());
    const Game game = Must(Game::From({.space = spec}));
    const auto* routes = game.space->As<RouteSpace>();
    if (routes != nullptr && routes->graph().acyclic()) ExpectEqualsEnumeration(*routes, rng);
  }
}

}  // namespace
}  // namespace arena::testing
