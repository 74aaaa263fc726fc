#include "server/store/data_directory.h"

#include <optional>

#include <soci/soci.h>

#include "game/base/text.h"
#include "server/os/files.h"

namespace arena {
namespace {

constexpr const char* kPostgresMarker = "uses-postgresql";

// An invite or a transcript, relative to `directory`. Each has a row in the database.
std::optional<std::filesystem::path> FindDependentFile(const std::filesystem::path& directory) {
  std::error_code error;
  if (exists(directory / "admin.invite", error)) return "admin.invite";
  for (const char* subdirectory : {"invites", "transcripts"}) {
    for (std::filesystem::directory_iterator entry(directory / subdirectory, error), end;
         entry != end; entry.increment(error)) {
      const std::filesystem::path name = entry->path().filename();
      if (name.extension() == ".invite" || name.extension() == ".transcript")
        return subdirectory / name;
    }
  }
  return std::nullopt;
}

Error MakeLostDatabaseError(const std::filesystem::path& directory,
                            const std::filesystem::path& dependent_file, std::string_view state) {
  return Invalid(
      "{}, but the data directory {} holds {} from an earlier database; restore that database, or "
      "start again with a new --data directory",
      state, Quote(directory.string()), Quote(dependent_file.string()));
}

}  // namespace

Status CheckDataDirectory(const std::filesystem::path& directory, bool uses_postgres) {
  const std::filesystem::path sqlite_file = directory / "arena.db";
  std::error_code error;
  if (exists(uses_postgres ? sqlite_file : directory / kPostgresMarker, error)) {
    return Invalid(
        "the folder {} belongs to a server that ran {} --database; do so again, or "
        "choose another --data",
        Quote(directory.string()), uses_postgres ? "without" : "with");
  }
  if (uses_postgres) return {};
  const std::optional<std::filesystem::path> dependent_file = FindDependentFile(directory);
  const bool missing = !exists(sqlite_file, error);
  if (!dependent_file || (!missing && file_size(sqlite_file, error) > 0)) return {};
  return MakeLostDatabaseError(directory, *dependent_file,
                               missing ? "arena.db is missing" : "arena.db is empty");
}

// It counts rows and not tables, since a worker that connects first creates the tables.
Status CheckDatabaseContent(const std::filesystem::path& directory, soci::session& sql) {
  const std::optional<std::filesystem::path> dependent_file = FindDependentFile(directory);
  if (!dependent_file) return {};
  int has_rows = 0;
  sql << "SELECT CASE WHEN EXISTS (SELECT 1 FROM tokens) OR EXISTS (SELECT 1 FROM matches) "
         "THEN 1 ELSE 0 END",
      soci::into(has_rows);
  if (has_rows != 0) return {};
  return MakeLostDatabaseError(directory, *dependent_file, "the database is empty");
}

Status WritePostgresMarker(const std::filesystem::path& directory) {
  return WriteFile(directory / kPostgresMarker, "");
}

}  // namespace arena
