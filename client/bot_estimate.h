// The memory and the work that a built-in bot declares in its table row.
#pragma once

#include <string_view>

#include "game/base/params.h"
#include "game/game.h"

namespace arena {

// Upper estimates. Work is counted in products (multiply-adds).
struct BotEstimate {
  double lane_bytes = 0;    // Of the arrays of one lane; the bot object itself is not counted.
  double shared_bytes = 0;  // Of data that the lanes share, at its peak during set-up.
  double lane_work = 0;     // In one round of one lane.
  double setup_work = 0;    // Once, before round 1.
  std::string_view work_parameters = "lanes or dimensions";  // What the user can reduce.

  // Fails if the set-up, or one round of all the lanes of `game`, exceeds kMaxBotWork.
  Status CheckWork(const Game& game) const;
};

// It is called only for a game that meets the row's `needs`, and must be quick: it runs before the
// bot is built. A row holds it by reference, so a row that omits it does not compile.
using BotEstimator = BotEstimate(const Args&, const Game&);

// The estimate of a bot that keeps `vector_count` doubles for each coordinate of each lane, and
// makes a few passes over one cost in a round.
BotEstimate EstimateVectorBot(const Game& game, double vector_count);

// The same, as a BotEstimator.
template <int kVectorCount>
BotEstimate EstimateVectors(const Args& /*args*/, const Game& game) {
  return EstimateVectorBot(game, kVectorCount);
}

// The BotEstimator of a bot that keeps the table of its `file=`, and nothing for each lane.
BotEstimate EstimateTableBot(const Args& args, const Game& game);

// The peak memory of parsing and keeping the table or network in `file`.
double EstimateParsedFileBytes(std::string_view file);

}  // namespace arena
