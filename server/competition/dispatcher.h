#pragma once

#include <thread>

#include "server/competition/competition.h"

namespace arena {

class MatchStore;

// Keeps the database's queue stocked with the matches of sealed phases, and enters the workers'
// results, until the thread is stopped. What it is given must outlive the thread.
std::jthread DispatchSealedMatches(Competition& competition, MatchStore& matches);

}  // namespace arena
