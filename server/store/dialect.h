#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "game/base/result.h"

namespace soci {
class session;  // NOLINT(readability-identifier-naming)
}

namespace arena {

// All that differs between SQLite and PostgreSQL. Not thread-safe, but for the data members.
class Dialect {
 public:
  static Result<std::unique_ptr<Dialect>> Sqlite(const std::filesystem::path& folder);
  // Only one `exclusive` dialect at a time has access to a database.
  static Result<std::unique_ptr<Dialect>> Postgres(const std::string& url, bool exclusive);
  virtual ~Dialect() = default;

  // An error is kUnavailable if waiting may help.
  virtual Result<std::unique_ptr<soci::session>> Connect() = 0;
  // For an exclusive dialect, takes the server lock unless it is still held. Errors as in Connect.
  virtual Status EnsureExclusiveAccess() { return {}; }

  bool networked = false;           // Whether other hosts use it, and its connection can break.
  std::string_view begin;           // Starts a transaction that may write.
  std::string_view prepare_schema;  // Precedes a migration, and waits for any other one.
  std::string_view now;             // The database's own clock, in microseconds since 1970.
  std::string_view started = "0";   // When it last started, by that clock.
  std::string_view skipping_busy;   // Makes a SELECT lock its rows, and pass over locked ones.
};

}  // namespace arena
