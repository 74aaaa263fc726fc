#pragma once

#include <string>

#include "game/base/result.h"

namespace arena {

// The path of the Unix socket that the `docker` command would use: that of DOCKER_HOST, else of
// DOCKER_CONTEXT, else of the current context, else the default. Refuses a remote engine.
Result<std::string> FindEngineSocket();

}  // namespace arena
