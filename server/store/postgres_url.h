#pragma once

#include <string>

#include "game/base/result.h"

namespace arena {

// Validates a user's PostgreSQL URL, and adds defaults for the connection parameters that it omits.
// An error quotes no part of `url`, which may hold a password.
Result<std::string> CompletePostgresUrl(const std::string& url);

}  // namespace arena
