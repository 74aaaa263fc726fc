// Upper estimates of the memory and the work of a game, computed from its sizes alone. Work is
// counted in products (multiply-adds), for one lane.
#pragma once

#include "game/game.h"
#include "game/spaces/spaces.h"

namespace arena {

// The estimate in the table row of `game.space`.
SpaceEstimate EstimateSpace(const Game& game);

// The work of finding the best fixed decision at one checkpoint of a linear game, or of one solver
// step at every checkpoint of a convex game. Unlike the others, this is the sum over all lanes.
double EstimateSolverWork(const Game& game);

// The work of validating one cost that only the tightest certificate accepts.
double EstimateCertificateWork(const Game& game);

// The maximum number of points on the regret curve of a match of `rounds` rounds.
size_t GetMaxCheckpointCount(Round rounds);

// The length to which each lane's LaneOutcome::best is truncated.
size_t GetMaxDescriptionBytes(const Game& game);

}  // namespace arena
