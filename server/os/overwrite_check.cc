#include "server/os/overwrite_check.h"

#include <algorithm>
#include <fstream>

#include "game/base/text.h"
#include "game/limits.h"

namespace arena {
namespace {

bool FileStartsWith(const std::filesystem::path& path, std::string_view signature) {
  std::string prefix(signature.size(), '\0');
  std::ifstream file(path, std::ios::binary);
  return file.read(prefix.data(), std::ssize(prefix)) && prefix == signature;
}

}  // namespace

Status CheckOverwrite(const OutputTarget& target, std::span<const std::filesystem::path> inputs) {
  std::error_code error;
  if (!exists(target.path, error)) return {};
  const std::string name = Printable(target.path.native(), kMaxSpecBytes);
  if (!is_regular_file(target.path, error)) {
    return Invalid("cannot write '{}': it is not a plain file", name);
  }
  const auto is_target = [&](const auto& input) { return equivalent(input, target.path, error); };
  if (std::ranges::any_of(inputs, is_target)) {
    return Invalid(
        "'{}' is an input of this command and would be overwritten; choose another --out", name);
  }
  const auto matches = [&](const std::string& text) { return FileStartsWith(target.path, text); };
  if (file_size(target.path, error) == 0 || std::ranges::any_of(target.signatures, matches)) {
    return {};
  }
  return Invalid("'{}' already exists{}; remove it or choose another --out", name,
                 target.signatures.empty() ? "" : " and is not an earlier output of this command");
}

Result<PendingFile> CreateInviteFile(const std::filesystem::path& path) {
  ARENA_TRY(CheckOverwrite({.path = path}));
  return PendingFile::For(path, kOwnerOnly);
}

}  // namespace arena
