#pragma once

#include <functional>
#include <span>
#include <stop_token>
#include <string>

#include "game/bots.h"
#include "game/outcome.h"

namespace arena {

struct RunOptions {
  uint64_t seed = 0;
  std::optional<Key> key;               // In place of the seed's.
  std::span<const std::string> labels;  // Names of the coordinates, for the outcome.
  // Called with 0 once both bots are built, and then after each round.
  std::function<void(Round played)> on_round;
  // Called with each round's moves. An error interrupts the match.
  std::function<Status(const Decisions&, const Costs&)> on_moves;
  std::stop_token stop;  // Interrupts the match.

  Key MatchKey() const { return key ? *key : Key::FromSeed(seed); }
};

// Plays a match on this thread, with no clocks. Fails if either bot cannot play the game.
Result<Outcome> RunMatch(const Game& game, const LearnerFactory& learner,
                         const AdversaryFactory& adversary, const RunOptions& options);

}  // namespace arena
