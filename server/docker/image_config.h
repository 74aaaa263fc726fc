#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "game/base/result.h"

namespace arena {

// The command in an image's settings (its "config"), or why such an image cannot be sealed.
Result<std::vector<std::string>> SealedCommand(const nlohmann::json& settings);

// Both are Docker's names, such as "amd64".
Status CheckArchitecture(std::string_view image_architecture, std::string_view worker_architecture);

}  // namespace arena
