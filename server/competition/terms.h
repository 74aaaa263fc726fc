#pragma once

#include <string>

#include "server/competition/book.h"
#include "server/core/organiser.h"

namespace arena {

// The terms of the match for `slot`, with fresh randomness. The caller adds a league match's room,
// and what it wants to hear of the end.
Result<Arrangement> Arrange(const std::string& phase, const ContestGame& contest, const Slot& slot);

}  // namespace arena
