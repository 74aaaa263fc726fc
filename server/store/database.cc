#include "server/store/database.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include <soci/soci.h>
#include <spdlog/spdlog.h>

#include "game/base/text.h"
#include "game/clock.h"
#include "server/store/data_directory.h"
#include "server/store/schema.h"

namespace arena {
namespace {

constexpr std::chrono::seconds kRetryTimeout{60};
// One attempt uses at most this much of kRetryTimeout, so a stall of the process cannot expire it.
constexpr std::chrono::seconds kMaxChargedAttemptTime{20};
constexpr std::chrono::milliseconds kReconnectEvery{250};

Error DatabaseFailed(ErrorCode code, std::string_view cause) {
  return {code, "the database failed: " + Printable(Trim(cause), 300)};
}

// SOCI throws. Its full text may hold a statement's values, so only the cause is passed on.
Status Caught(const std::function<Status()>& work) {
  try {
    return work();
  } catch (const soci::soci_error& error) {
    return DatabaseFailed(ErrorCode::kUnavailable, error.get_error_message());
  } catch (const std::exception& exception) {  // The transaction must be rolled back all the same.
    return DatabaseFailed(ErrorCode::kUnavailable, exception.what());
  }
}

Status Execute(soci::session& sql, std::string_view statement) {
  return Caught([&] {
    sql << statement;
    return Status();
  });
}

}  // namespace

Database::Database(std::unique_ptr<Dialect> dialect) : dialect_(std::move(dialect)) {}

Database::~Database() = default;

Result<std::unique_ptr<Database>> Database::Open(const std::filesystem::path& folder,
                                                 const std::optional<std::string>& url) {
  auto dialect =
      ARENA_TRY(url ? Dialect::Postgres(*url, /*exclusive=*/true) : Dialect::Sqlite(folder));
  ARENA_TRY(MakePrivateFolder(folder));
  FolderLock lock = ARENA_TRY(FolderLock::Take(folder));
  ARENA_TRY(CheckDataDirectory(folder, dialect->networked));
  std::unique_ptr<Database> database = ARENA_TRY(Start(
      std::move(dialect), [&](soci::session& sql) { return CheckDatabaseContent(folder, sql); }));
  if (database->dialect().networked) ARENA_TRY(WritePostgresMarker(folder));
  database->folder_ = folder;
  database->lock_.emplace(std::move(lock));
  return database;
}

Result<std::unique_ptr<Database>> Database::Join(const std::string& location) {
  std::error_code absent;
  // A mistyped URL, or libpq's `host=db password=...`, must not become a folder's name.
  if (location.find_first_of(":=@") != std::string::npos &&
      !std::filesystem::is_directory(location, absent))
    return Start(ARENA_TRY(Dialect::Postgres(location, /*exclusive=*/false)));
  ARENA_TRY(CheckDataDirectory(location, /*uses_postgres=*/false));
  if (!exists(std::filesystem::path(location) / "arena.db", absent))
    spdlog::warn("{} holds no database, so a new one begins there", Quote(location));
  return Start(ARENA_TRY(Dialect::Sqlite(location)));
}

Result<std::unique_ptr<Database>> Database::Start(std::unique_ptr<Dialect> dialect,
                                                  const Work& validate) {
  std::unique_ptr<Database> database(new Database(std::move(dialect)));
  ARENA_TRY(database->Insist([&](soci::session& sql) -> Status {
    sql << database->dialect().prepare_schema;
    ARENA_TRY(Migrate(sql));
    return validate ? validate(sql) : Status();
  }));
  return database;
}

// A connection that broke while it was idle is replaced at once.
Status Database::Begin() {
  if (const Status exclusive = dialect_->EnsureExclusiveAccess(); !exclusive.ok()) {
    session_.reset();
    return DatabaseFailed(exclusive.error().code, exclusive.error().message);
  }
  if (session_ && dialect_->networked && Execute(*session_, dialect_->begin).ok()) return {};
  if (!session_ || dialect_->networked) {
    session_.reset();
    Result<std::unique_ptr<soci::session>> connected = dialect_->Connect();
    if (!connected.ok()) return DatabaseFailed(connected.error().code, connected.error().message);
    session_ = connected.Take();
  }
  Status begun = Execute(*session_, dialect_->begin);
  // A stalled process that holds SQLite's write lock is an outage too.
  if (!begun.ok() && (dialect_->networked ||
                      begun.error().message.find("database is locked") != std::string::npos))
    session_.reset();
  return begun;
}

Status Database::Attempt(const Work& work) {
  Status done = Begin();
  if (done.ok()) {
    done = Caught([&] { return work(*session_); });
    if (done.ok()) done = Execute(*session_, "COMMIT");
    if (!done.ok() && !Execute(*session_, "ROLLBACK").ok() && dialect_->networked) session_.reset();
  }
  if (!session_) ++connection_failure_count_;
  return done;
}

Status Database::Transact(const Work& work) {
  const std::lock_guard lock(mutex_);
  return Attempt(work);
}

Status Database::Insist(const Work& work) {
  Duration remaining = kRetryTimeout;
  for (bool first = true;; first = false) {
    const Instant start = std::chrono::steady_clock::now();
    std::unique_lock lock(mutex_);
    Status done = Attempt(work);
    const bool away = !done.ok() && !session_ && done.error().code == ErrorCode::kUnavailable;
    lock.unlock();
    if (!away || remaining <= Duration::zero()) return done;
    if (first) spdlog::warn("{}; trying again for a minute", done.error().message);
    std::this_thread::sleep_for(kReconnectEvery);
    remaining -=
        std::min<Duration>(std::chrono::steady_clock::now() - start, kMaxChargedAttemptTime);
  }
}

int64_t MicrosecondsNow() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

}  // namespace arena
