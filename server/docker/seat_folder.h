#pragma once

#include <filesystem>
#include <string>

#include "server/os/files.h"

namespace arena {

// The folder of one container. It is locked while this lives and deleted afterwards, so a container
// whose folder is unlocked or gone is nobody's.
class SeatFolder {
 public:
  static Result<SeatFolder> Make(const std::filesystem::path& parent);
  // Deletes the folders in `parent` that no process holds.
  static void ClearAbandoned(const std::filesystem::path& parent);

  // It cannot be guessed.
  std::string name() const { return folder_.path().filename(); }
  // The part that the container sees, as a path below the parent. Only its owner can reach it from
  // the host.
  std::filesystem::path mounted() const;
  // The same part, by a path that is short enough for a socket. It works while this lives.
  std::filesystem::path short_path() const {
    return fmt::format("/proc/self/fd/{}/{}", lock_.folder().number(),
                       mounted().filename().native());
  }
  // The name of init.c's program in that part. If an image could know it, links in the image could
  // put a program of its own in that place.
  std::string init_name() const { return "init-" + name(); }

 private:
  SeatFolder(FolderLock lock, TemporaryPath folder)
      : lock_(std::move(lock)), folder_(std::move(folder)) {}

  FolderLock lock_;
  TemporaryPath folder_;
};

}  // namespace arena
