#pragma once

#include <span>
#include <string>

#include "client/player.h"
#include "client/run_match.h"
#include "game/referee.h"

namespace arena {

// A match between two bots in this process, with no clocks, that can be played a part at a time.
class LocalMatch {
 public:
  // Fails if either bot cannot play the game.
  static Result<LocalMatch> Start(const Game& game, const LearnerFactory& learner,
                                  const AdversaryFactory& adversary, const Key& key);

  // Plays until round `last` is done or the match is over, with the callbacks and the stop token of
  // `options`. Fails if a bot declines the game.
  Status PlayTo(Round last, const RunOptions& options);

  Referee& referee() { return referee_; }

 private:
  LocalMatch(Player<LearnerSide> learner, Player<AdversarySide> adversary, Referee referee)
      : learner_(std::move(learner)),
        adversary_(std::move(adversary)),
        referee_(std::move(referee)) {}

  Player<LearnerSide> learner_;
  Player<AdversarySide> adversary_;
  Referee referee_;
  Decisions decisions_;  // Reused from round to round, like costs_.
  Costs costs_;
};

}  // namespace arena
