#pragma once

#include <functional>
#include <vector>

#include "client/packed_rounds.h"
#include "client/run_match.h"

namespace arena {

struct BlockOptions {
  unsigned threads = 1;
  bool one_block = false;  // For a bot that must see all its lanes together.
  // If it is given, it gets every move, a lap of rounds at a time, with the blocks in their lanes'
  // order. Any thread may call it, but one at a time. Its error is the match's.
  std::function<Status(std::vector<PackedRounds>)> on_lap;
  Round lap = 1000;
};

// RunMatch, for bots whose lanes are independent, as the house's are. It plays blocks of lanes that
// fit the processor's cache, on several threads. The outcome is the same to the bit. The factories
// must be thread-safe. `on_round` gets the mean over the lanes, on this thread. `on_moves` must be
// empty, since `on_lap` takes its place. A `stop` discards the rounds played, so it cannot go with
// `on_lap`.
Result<Outcome> RunMatchInBlocks(const Game& game, const LearnerFactory& learner,
                                 const AdversaryFactory& adversary, const RunOptions& options,
                                 const BlockOptions& blocks);

}  // namespace arena
