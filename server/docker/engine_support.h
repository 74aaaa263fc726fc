#pragma once

#include "server/docker/engine.h"

namespace arena {

// Fails, with the cause, if the engine's description shows that it cannot run sealed bots.
Status CheckEngineSupport(const Engine& engine);

}  // namespace arena
