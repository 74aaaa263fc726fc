#pragma once

#include <optional>
#include <string>
#include <vector>

#include "game/bots.h"

namespace arena {

// A bot that is a program, which speaks JSON lines on its standard input and output. Each match
// starts it afresh, and holds it to the game's clocks. A program that cannot be started is a
// refusal. One that declines, ends, runs out of time or answers with what is no move resigns.
// `bot_seed` is passed to the program, so that an SDK bot draws what it would in `ba.play`.
template <class Side>
typename Side::Factory ProgramBot(std::vector<std::string> command,
                                  std::optional<uint64_t> bot_seed);

}  // namespace arena
