#include "game/game_estimate.h"

#include <algorithm>
#include <cmath>

#include "game/costs/convex_costs.h"
#include "game/limits.h"

namespace arena {
namespace {

// Of LaneOutcome::best, summed over the lanes. At kMaxLanes, each lane has 256 bytes.
constexpr size_t kMaxMatchDescriptionBytes = size_t{16} << 20;

}  // namespace

SpaceEstimate EstimateSpace(const Game& game) {
  const Result<const SpaceRow*> row = FindRow(Spaces(), game.space_spec, "space");
  ARENA_CHECK(row.ok());
  return (*row)->estimate(*game.space);
}

double EstimateSolverWork(const Game& game) {
  const SpaceEstimate space = EstimateSpace(game);
  // A convex game calls the oracle from the centre once; later calls start at the last vertex.
  const double barrier_work =
      game.costs->is_linear() ? 0 : GetMaxCheckpointCount(game.rounds) * space.barrier_work;
  return game.costs->solver_work(game.lanes, game.rounds) +
         game.lanes * (space.oracle_work + barrier_work);
}

double EstimateCertificateWork(const Game& game) {
  const double width = game.width();
  if (game.costs->is_linear()) return width;
  // With a vertex list, the terms and then the whole cost are evaluated at each vertex.
  const size_t vertex_count =
      static_cast<const ConvexCosts&>(*game.costs).extent().vertices().size();
  if (vertex_count > 0) return 2 * width * vertex_count;
  // Otherwise the range of each row, and of the tangent, takes two oracle calls, and the spectral
  // norm of a block takes a Gram matrix and its eigenvalues.
  const double range_work = 2 * EstimateSpace(game).oracle_work;
  double work = range_work;
  for (const CostBlock& block : game.costs->blocks()) {
    const double rank = std::min(block.rows, game.space->dimension());
    work += std::max<size_t>(1, block.rows) * range_work + rank * block.width + std::pow(rank, 3);
  }
  return work;
}

// Eight checkpoints a decade, one for each forfeit, and the last round.
size_t GetMaxCheckpointCount(Round rounds) {
  return 4 + static_cast<size_t>(8 * std::log10(rounds));
}

size_t GetMaxDescriptionBytes(const Game& game) {
  return kMaxMatchDescriptionBytes / game.all_lanes();
}

}  // namespace arena
