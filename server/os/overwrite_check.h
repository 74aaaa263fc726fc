// The rule for every file that a command writes at a path that its user chose.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "server/os/files.h"

namespace arena {

struct OutputTarget {
  std::filesystem::path path;
  // An existing file that starts with one of these is an earlier output of the same command.
  std::vector<std::string> signatures;
};

// Succeeds if `target.path` is absent, empty or an earlier output, and is not one of `inputs` under
// any name. Call it before any work or side effect whose result would be lost.
Status CheckOverwrite(const OutputTarget& target,
                      std::span<const std::filesystem::path> inputs = {});

// Creates the file for a new invite. A token is shown only once, so call this before requesting
// one: it fails if `path` is not writable or has any content.
Result<PendingFile> CreateInviteFile(const std::filesystem::path& path);

}  // namespace arena
