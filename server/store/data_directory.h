// Checks that a server's data directory and its database belong together.
#pragma once

#include <filesystem>

#include "server/store/dialect.h"

namespace arena {

// Refuses a directory that was used with the other kind of database, or whose SQLite file is
// missing or empty although it holds invites or transcripts. Writes nothing.
Status CheckDataDirectory(const std::filesystem::path& directory, bool uses_postgres);

// Refuses a database with no token and no match if `directory` holds invites or transcripts.
Status CheckDatabaseContent(const std::filesystem::path& directory, soci::session& sql);

// Records that the directory's database is PostgreSQL.
Status WritePostgresMarker(const std::filesystem::path& directory);

}  // namespace arena
