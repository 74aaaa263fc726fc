#include "server/docker/seat_folder.h"

#include <map>
#include <string_view>

#include <sys/stat.h>
#include <unistd.h>

#include "client/entropy.h"

namespace arena {

// CMakeLists.txt embeds them.
const std::map<std::string_view, std::string_view>& SandboxPrograms();

namespace {

constexpr std::string_view kSeatPrefix = "arena-sealed-";
constexpr std::string_view kMountedPart = "mounted";

}  // namespace

Result<SeatFolder> SeatFolder::Make(const std::filesystem::path& parent) {
  TemporaryPath path(parent / (std::string(kSeatPrefix) + FreshHex(8)));
  ARENA_TRY(MakePrivateFolder(path.path()));
  FolderLock lock = ARENA_TRY(FolderLock::Take(path.path()));
  SeatFolder folder(std::move(lock), std::move(path));
  const std::filesystem::path mounted = parent / folder.mounted();
  const std::filesystem::path init = mounted / folder.init_name();
  ARENA_TRY(MakePrivateFolder(mounted));
  OutputFile file = ARENA_TRY(OutputFile::Create(init, "a container's first program"));
  ARENA_TRY(file.Write(SandboxPrograms().at("init")));
  if (chmod(init.c_str(), 0555) != 0 || chmod(mounted.c_str(), 0755) != 0) {
    return SystemError("cannot open a folder to its container");
  }
  return folder;
}

void SeatFolder::ClearAbandoned(const std::filesystem::path& parent) {
  std::error_code error;
  for (std::filesystem::directory_iterator at(parent, error), end; at != end; at.increment(error)) {
    const std::filesystem::path& folder = at->path();
    // Without its mounted part, it may be so new that its maker has yet to lock it.
    if (!folder.filename().native().starts_with(kSeatPrefix) ||
        access((folder / kMountedPart).c_str(), F_OK) != 0) {
      continue;
    }
    if (const auto lock = FolderLock::Take(folder); lock.ok()) {
      std::filesystem::remove_all(folder, error);
    }
  }
}

std::filesystem::path SeatFolder::mounted() const {
  return folder_.path().filename() / kMountedPart;
}

}  // namespace arena
