// Times the search for the best fixed point of a million random costs in 10 dimensions.
// Usage: solver_bench [ROUNDS]
#include <chrono>
#include <cstdio>
#include <ctime>

#include "game/account.h"
#include "game/base/random.h"
#include "game/costs/cost_history.h"
#include "game/limits.h"
#include "game/solver/barrier_newton.h"

namespace arena {
namespace {

constexpr size_t kDimension = 10;

// Thirty random planes that touch the unit ball, and the cube around it.
Spec PolytopeSpec() {
  Rng rng(Key::FromSeed(1), Role::kReferee, 0);
  std::string table;
  for (size_t row = 0; row < 2 * kDimension + 30; ++row) {
    Point normal = AlongAxis(kDimension, row / 2 % kDimension, row % 2 == 0 ? 1 : -1);
    if (row >= 2 * kDimension) rng.OnSphere(normal);
    for (const double a : normal) table += fmt::format("{},", a);
    table += "1\n";
  }
  Spec spec = Spec::Parse("polytope:file=planes").Take();
  spec.file = std::make_shared<const std::string>(table);
  return spec;
}

// Random rows, scaled until the cost is legal. The slopes lean one way, so that some minima lie
// inside the body and some on its boundary.
void DrawCost(const ConvexCosts& costs, Rng& rng, std::span<double> cost) {
  const ConvexBody& body = costs.body();
  const CostBlock& block = costs.blocks()[0];
  for (size_t k = 0; k < block.rows; ++k) {
    const std::span<double> row = RowOf(cost, k, kDimension);
    for (double& a : row) a = (rng.Uniform() - 0.49) / body.outer_radius();
    row.back() = block.family == "log-wealth" ? 2 : rng.Uniform() - 0.5;
  }
  cost[0] = 1;
  cost[0] /=
      costs.term(0).Bound(block.Of(cost), costs.extent(), Effort::kQuick).Take().range.magnitude();
}

// Prints the gap that `solve` returns, and its seconds by the processor and by the wall.
void Time(const auto& solve) {
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t ticks = std::clock();
  const double gap = solve();
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  fmt::print(" | {:8.1e} {:5.2f} {:5.2f}", gap,
             static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC, wall.count());
}

void Measure(const Spec& space, std::string_view family, Round rounds) {
  const Game game =
      Game::From({.space = space, .costs = {Spec::Parse(family).Take()}, .rounds = rounds}).Take();
  const auto& costs = static_cast<const ConvexCosts&>(*game.costs);
  CostHistory history(costs);
  Account account(game);
  Rng rng(Key::FromSeed(1), Role::kAdversary, 0);
  Costs cost(costs.width());
  const Point losses = {0};
  for (Round round = 0; round < rounds; ++round) {
    DrawCost(costs, rng, cost);
    history.Add(cost);
    account.Add(cost, losses);
  }
  history.Mark();
  fmt::print("  {:9}{:20}", space.name, family);
  Time([&] {
    const auto count = static_cast<double>(rounds);
    const BarrierNewton::Goal goal = {
        .rounds = count, .aim = kGapPerRound * count, .allowed = kGapPerRound * count};
    return BarrierNewton(costs.body()).Minimise(CostHistory::Total(history), goal).gap;
  });
  Time([&] {
    Outcome outcome;
    account.Close({}, outcome);
    return outcome.lanes[0].gap;
  });
  fmt::print("\n");
  std::fflush(stdout);
}

}  // namespace
}  // namespace arena

int main(int argc, char** argv) {
  using arena::Spec;
  const arena::Round rounds = arena::ParseCount(argc > 1 ? argv[1] : "1e6").value_or(0);
  fmt::print("The best point of {} costs in 10 dimensions: gap, processor seconds, wall seconds\n",
             rounds);
  fmt::print("  {:29} | {:20} | {}\n", "", "to 1e-7 a round", "a match's whole curve");
  for (const Spec& space : {Spec::Parse("ball:d=10").Take(), Spec::Parse("box:d=10").Take(),
                            Spec::Parse("simplex:n=10").Take(), arena::PolytopeSpec()}) {
    for (const char* family : {"quadratic:rows=2", "max-affine:pieces=2", "max-affine:pieces=4",
                               "distance:rows=1", "distance:rows=3", "logistic", "log-wealth"}) {
      arena::Measure(space, family, rounds);
    }
  }
}
