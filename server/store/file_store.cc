#include "server/store/file_store.h"

#include <soci/soci.h>

#include "client/pieces.h"
#include "server/os/pulled_stream.h"
#include "server/store/base64.h"

namespace arena {
namespace {

constexpr size_t kStoredPieceBytes = size_t{768} << 10;

// A file's last piece is empty.
Result<std::string> LoadPiece(Database& database, const std::string& name, int number) {
  std::string text;
  ARENA_TRY(database.Insist([&](soci::session& sql) -> Status {
    sql << "SELECT data FROM pieces WHERE file = :file AND number = :number", soci::use(name),
        soci::use(number), soci::into(text);
    return sql.got_data() ? Status() : Invalid("the database lacks piece {} of {}", number, name);
  }));
  Result<std::string> piece = FromBase64(text);
  if (piece.ok()) return piece;
  return Invalid("piece {} of {} in the database is invalid base64", number, name);
}

}  // namespace

Status FileStore::Put(const std::string& name, std::istream& content, const Database::Work& guard) {
  std::string piece;
  for (int number = 0; number == 0 || !piece.empty(); ++number) {
    if (!ReadPiece(content, kStoredPieceBytes, piece))
      return Unavailable("cannot read what goes into {}", name);
    const std::string text = ToBase64(piece);
    ARENA_TRY(database_.Insist([&](soci::session& sql) -> Status {
      if (guard) ARENA_TRY(guard(sql));
      sql << "DELETE FROM pieces WHERE file = :file AND number >= :number", soci::use(name),
          soci::use(number);
      sql << "INSERT INTO pieces (file, number, data) VALUES (:file, :number, :data)",
          soci::use(name), soci::use(number), soci::use(text);
      return {};
    }));
  }
  return {};
}

Result<bool> FileStore::Has(const std::string& name) {
  int ends = 0;
  ARENA_TRY(database_.Insist([&](soci::session& sql) -> Status {
    sql << "SELECT COUNT(*) FROM (SELECT data FROM pieces WHERE file = :file "
           "ORDER BY number DESC LIMIT 1) AS latest WHERE data = ''",
        soci::use(name), soci::into(ends);
    return {};
  }));
  return ends > 0;
}

std::unique_ptr<std::istream> FileStore::Open(const std::string& name) {
  return std::make_unique<PulledStream>([&database = database_, name, number = 0]() mutable {
    return LoadPiece(database, name, number++);
  });
}

Result<std::string> FileStore::Read(const std::string& name) {
  std::string content;
  for (int number = 0;; ++number) {
    const std::string piece = ARENA_TRY(LoadPiece(database_, name, number));
    if (piece.empty()) return content;
    content += piece;
  }
}

Status FileStore::Remove(const std::string& prefix) {
  const std::string pattern = prefix + "%";
  return database_.Insist([&](soci::session& sql) -> Status {
    sql << "DELETE FROM pieces WHERE file LIKE :pattern", soci::use(pattern);
    return {};
  });
}

}  // namespace arena
