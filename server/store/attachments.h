#pragma once

#include <map>
#include <memory>
#include <string>

#include "game/request.h"
#include "server/store/file_store.h"

namespace arena {

// Keeps the files of a batch's specs out of its jobs, so that a table that a thousand jobs use is
// stored once. One thread at a time.
class Attachments {
 public:
  Attachments(Database& database, const std::string& batch)
      : files_(database), prefix_("attachments/" + batch + "/") {}

  // Each stores any file, and puts its name in its place.
  Result<Spec> Detach(Spec spec);
  Result<GameRequest> Detach(GameRequest request);
  Status RemoveAll() { return files_.Remove(prefix_); }

  // Each undoes that, on any host.
  static Result<Spec> Attach(Spec spec, Database& database);
  static Result<GameRequest> Attach(GameRequest request, Database& database);

 private:
  using File = std::shared_ptr<const std::string>;

  FileStore files_;
  std::string prefix_;
  std::map<File, File> names_;
};

}  // namespace arena
