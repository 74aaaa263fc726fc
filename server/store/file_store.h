#pragma once

#include <istream>
#include <memory>
#include <string>

#include "server/store/database.h"

namespace arena {

// Files in the database, so that every host can read them: transcripts, images and attachments.
// They go in and out piece by piece, so no size holds the database or much memory.
// Thread-safe. Its methods block.
class FileStore {
 public:
  explicit FileStore(Database& database) : database_(database) {}

  // Replaces any file of that name. Each piece's transaction begins with `guard`, if it is given.
  Status Put(const std::string& name, std::istream& content, const Database::Work& guard = nullptr);
  // Whether a Put of it has finished.
  Result<bool> Has(const std::string& name);
  // The stream goes bad if a piece cannot be read. The database must outlive it.
  std::unique_ptr<std::istream> Open(const std::string& name);
  // An error is kInvalid if the file is incomplete or damaged.
  Result<std::string> Read(const std::string& name);
  // Removes every file whose name begins so.
  Status Remove(const std::string& prefix);

 private:
  Database& database_;
};

}  // namespace arena
