// Dialect::Sqlite.
#include <fcntl.h>
#include <soci/soci.h>
#include <soci/sqlite3/soci-sqlite3.h>

#include "server/os/files.h"
#include "server/store/dialect.h"

namespace arena {
namespace {

class SqliteDialect final : public Dialect {
 public:
  // Transactions take turns, so there is nothing to lock or to skip.
  explicit SqliteDialect(Descriptor folder) : folder_(std::move(folder)) {
    begin = "BEGIN IMMEDIATE";
    prepare_schema = "SELECT 1";
    now = "CAST((julianday('now') - 2440587.5) * 86400e6 AS BIGINT)";
  }

  Result<std::unique_ptr<soci::session>> Connect() override {
    try {
      // Through the folder's descriptor, as SOCI would read spaces and quotes in a path as options.
      auto session = std::make_unique<soci::session>(
          soci::sqlite3, fmt::format("db=/proc/self/fd/{}/arena.db timeout=30", folder_.number()));
      std::string mode;
      *session << "PRAGMA journal_mode = WAL", soci::into(mode);
      *session << "PRAGMA synchronous = FULL";
      return session;
    } catch (const soci::sqlite3_soci_error& error) {
      // Two processes that create the file at once can find it busy, whatever the timeout.
      return Error{error.result() == SQLITE_BUSY ? ErrorCode::kUnavailable : ErrorCode::kInvalid,
                   error.get_error_message()};
    }
  }

 private:
  Descriptor folder_;
};

}  // namespace

Result<std::unique_ptr<Dialect>> Dialect::Sqlite(const std::filesystem::path& folder) {
  ARENA_TRY(MakePrivateFolder(folder));
  Descriptor opened(open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (opened.number() < 0) return SystemError("cannot open the database's folder");
  return std::make_unique<SqliteDialect>(std::move(opened));
}

}  // namespace arena
