#include "client/run_match.h"

#include "client/local_match.h"

namespace arena {

Result<Outcome> RunMatch(const Game& game, const LearnerFactory& learner,
                         const AdversaryFactory& adversary, const RunOptions& options) {
  LocalMatch match = ARENA_TRY(LocalMatch::Start(game, learner, adversary, options.MatchKey()));
  if (options.on_round) options.on_round(0);
  ARENA_TRY(match.PlayTo(game.rounds, options));
  return match.referee().Settle(options.labels);
}

}  // namespace arena
