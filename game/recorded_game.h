#pragma once

#include "game/game.h"

namespace arena {

// Game::From for a match that has been played. The limits on precision and on work keep a match
// from starting, and must not keep a stored transcript from opening.
Result<Game> CreateRecordedGame(const GameRequest& request);

}  // namespace arena
