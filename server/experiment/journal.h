#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "server/experiment/cell.h"
#include "server/os/files.h"

namespace arena {

// Completed cells on disk, so that an experiment can resume after a crash, or be extended.
// Thread-safe.
class Journal {
 public:
  // Fails if another experiment is using `directory`, which is inside the output directory.
  static Result<Journal> Open(const std::filesystem::path& directory);

  // A digest of all that determines the cell's result now: its game, its bots, their files and this
  // build. Returns nothing if the cell cannot be cached: a program may load any file, so only one
  // whose `sources` are declared and readable has a key.
  std::optional<std::string> ComputeKey(const Cell& cell) const;

  std::optional<CellResult> Find(const std::string& key, const Cell& cell) const;
  // `key` is from before the cell was played. Stores nothing if the key has changed since.
  Status Keep(const std::string& key, const CellResult& result) const;

 private:
  Journal(std::filesystem::path directory, FolderLock lock)
      : directory_(std::move(directory)), lock_(std::move(lock)) {}

  std::filesystem::path directory_;
  FolderLock lock_;
};

}  // namespace arena
