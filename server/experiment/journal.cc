#include "server/experiment/journal.h"

#include <fstream>
#include <set>

#include <sys/stat.h>

#include "client/entropy.h"
#include "game/base/text.h"
#include "proto/game_wire.h"

namespace arena {
namespace {

namespace fs = std::filesystem;

// Changes whenever the file does: unlike mtime, ctime cannot be preserved by `cp -p` or `tar`.
// Empty unless `path` is a regular file.
std::string GetFileStamp(const fs::path& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  return fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

// The stamps of `source` and of all files under it, or nothing if they cannot be listed. It skips
// the subdirectories that a run itself writes: __pycache__ and `output_directory`.
std::optional<std::string> GetSourceStamp(const fs::path& source,
                                          const fs::path& output_directory) {
  std::error_code error;
  if (fs::is_regular_file(source, error)) return GetFileStamp(source);
  std::set<std::string> stamps;
  fs::recursive_directory_iterator entry(source, fs::directory_options::follow_directory_symlink,
                                         error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const fs::path& path = entry->path();
    std::error_code ignored;
    if (!entry->is_directory(ignored)) {
      stamps.insert(path.native() + " " + GetFileStamp(path));
    } else if (path.filename() == "__pycache__" || equivalent(path, output_directory, ignored)) {
      entry.disable_recursion_pending();
    }
  }
  if (error) return std::nullopt;
  return Join(stamps, "\n");
}

}  // namespace

Result<Journal> Journal::Open(const fs::path& directory) {
  ARENA_TRY(MakePrivateFolder(directory));
  return Journal(directory, ARENA_TRY(FolderLock::Take(directory)));
}

std::optional<std::string> Journal::ComputeKey(const Cell& cell) const {
  static const std::string build = GetFileStamp("/proc/self/exe");
  std::string identity = build + "\n" + cell.Command();
  for (const Spec* spec : cell.ListSpecs()) {
    if (spec->file) identity += "\n" + DigestHex(*spec->file);
  }
  for (const Contender* bot : {&cell.learner, &cell.adversary}) {
    if (bot->spec) continue;
    if (!bot->sources) return std::nullopt;
    for (const std::string& argument : bot->program) identity += "\n" + GetFileStamp(argument);
    for (const std::string& source : *bot->sources) {
      const std::optional<std::string> stamp = GetSourceStamp(source, directory_.parent_path());
      if (!stamp) return std::nullopt;
      identity += "\n" + *stamp;
    }
  }
  return DigestHex(identity).substr(0, 32);
}

std::optional<CellResult> Journal::Find(const std::string& key, const Cell& cell) const {
  std::ifstream file(directory_ / key, std::ios::binary);
  v1::Result stored;
  if (!file || !stored.ParseFromIstream(&file)) return std::nullopt;
  const Result<Report> report = wire::Read(stored);
  if (!report.ok()) return std::nullopt;
  return CellResult::From(cell, *report);
}

Status Journal::Keep(const std::string& key, const CellResult& result) const {
  if (result.cell.has_program() && ComputeKey(result.cell) != key) return {};
  v1::Result stored;
  wire::Write(result.ToReport(), stored);
  return WriteFile(directory_ / key, stored.SerializeAsString());
}

}  // namespace arena
