#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "game/base/result.h"
#include "server/os/files.h"
#include "server/store/dialect.h"

namespace arena {

// A connection to SQLite or PostgreSQL. All SQL that runs on it must run on both, but for what
// dialect() supplies. It connects again by itself. Thread-safe. Its methods block.
class Database {
 public:
  using Work = std::function<Status(soci::session&)>;

  // Each brings the schema up to date, and refuses a database from a later release.
  // For a server, whose database is in its `folder` unless it has a `url`. Refuses a folder or a
  // database that another server is using, and an empty database beside invites or transcripts.
  static Result<std::unique_ptr<Database>> Open(const std::filesystem::path& folder,
                                                const std::optional<std::string>& url = {});
  // For a worker or a sweep. `location` is a PostgreSQL URL, or a folder for SQLite.
  static Result<std::unique_ptr<Database>> Join(const std::string& location);
  ~Database();

  // Runs `work` in one transaction: all of it reaches the disk, or none. If the connection broke,
  // an error may hide a success.
  Status Transact(const Work& work);
  // The same, but rides out a restart of the database. `work` must be harmless if it runs twice.
  Status Insist(const Work& work);

  // How many transactions have failed because the connection was down.
  uint64_t connection_failure_count() const { return connection_failure_count_; }
  const Dialect& dialect() const { return *dialect_; }
  // A server's own folder.
  const std::filesystem::path& folder() const { return folder_; }

 private:
  explicit Database(std::unique_ptr<Dialect> dialect);

  // If `validate` fails, the migration is rolled back.
  static Result<std::unique_ptr<Database>> Start(std::unique_ptr<Dialect> dialect,
                                                 const Work& validate = nullptr);
  // These need mutex_.
  Status Begin();
  Status Attempt(const Work& work);

  const std::unique_ptr<Dialect> dialect_;
  std::filesystem::path folder_;
  std::optional<FolderLock> lock_;
  std::mutex mutex_;
  std::unique_ptr<soci::session> session_;  // Null while the connection is down.
  std::atomic<uint64_t> connection_failure_count_ = 0;
};

// Times are stored as microseconds since 1970.
int64_t MicrosecondsNow();

}  // namespace arena
