#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "game/base/result.h"

namespace arena {

// This program's processor architecture, by Docker's name for it, such as "amd64".
std::string_view GetNativeArchitecture();

// Has the local engine write an image to a new file, as `docker save` does.
Status SaveImage(const std::string& name, const std::filesystem::path& saved);

// Copies the one image of a `docker save` archive to a new file, and returns its digest. The copy
// has no tags, since loading a team's tags could replace the host's own images. Refuses an image
// that cannot be sealed, or is not for the workers' `architecture`. Needs no engine.
Result<std::string> FreezeImage(const std::filesystem::path& saved,
                                const std::filesystem::path& frozen, std::string_view architecture);

}  // namespace arena
