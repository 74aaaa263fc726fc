#include "server/store/attachments.h"

#include <sstream>

#include "client/entropy.h"

namespace arena {
namespace {

template <class Change>
Result<GameRequest> WithEachSpec(GameRequest request, Change change) {
  if (request.space) request.space = ARENA_TRY(change(*request.space));
  for (Spec& family : request.costs) family = ARENA_TRY(change(family));
  return request;
}

}  // namespace

Result<Spec> Attachments::Detach(Spec spec) {
  if (!spec.file) return spec;
  if (!names_.contains(spec.file)) {
    const std::string name = prefix_ + DigestHex(*spec.file);
    if (!ARENA_TRY(files_.Has(name))) {
      std::istringstream content(*spec.file);
      ARENA_TRY(files_.Put(name, content));
    }
    names_[spec.file] = std::make_shared<std::string>(name);
  }
  spec.file = names_[spec.file];
  return spec;
}

Result<GameRequest> Attachments::Detach(GameRequest request) {
  return WithEachSpec(std::move(request), [&](const Spec& spec) { return Detach(spec); });
}

Result<Spec> Attachments::Attach(Spec spec, Database& database) {
  if (!spec.file) return spec;
  std::string content = ARENA_TRY(FileStore(database).Read(*spec.file));
  spec.file = std::make_shared<std::string>(std::move(content));
  return spec;
}

Result<GameRequest> Attachments::Attach(GameRequest request, Database& database) {
  return WithEachSpec(std::move(request), [&](const Spec& spec) { return Attach(spec, database); });
}

}  // namespace arena
