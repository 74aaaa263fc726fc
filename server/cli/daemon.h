// What the commands that run until they are stopped have in common.
#pragma once

#include <functional>

#include "game/clock.h"
#include "server/cli/command.h"
#include "server/log/log.h"

namespace arena {

void DeclareLogFlags(Command command, LogOptions& log);

// Starts the log, and prepares the process for many connections. Call before any thread starts.
Status BecomeDaemon(const LogOptions& log);

// No thread can be stopped in the middle of a computation or a write, so the process may have to
// leave without `stop` having returned. The store takes that as it takes a crash.
void StopWithin(Duration bound, const std::function<void()>& stop);

}  // namespace arena
