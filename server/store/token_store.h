#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "proto/messages.h"
#include "server/core/caller.h"
#include "server/store/database.h"

namespace arena {

// Who may call. Tokens are 256 random bits, so a plain hash keeps them safe. Thread-safe.
class TokenStore {
 public:
  // `database` must outlive the store.
  static Result<std::unique_ptr<TokenStore>> Load(Database& database);

  // These two never block.
  Result<Caller> Identify(std::string_view token);
  bool HasAdmin();

  // Returns the token, which is kept nowhere.
  Result<std::string> Issue(const Caller& holder);
  // `listener` is called with the team after each Revoke. Set it before other threads use the
  // store.
  void SetRevocationListener(std::function<void(const std::string&)> listener) {
    revocation_listener_ = std::move(listener);
  }
  // Fails if the team holds no token that works.
  Status Revoke(const std::string& team);
  Result<std::vector<TokenInfo>> List();

 private:
  explicit TokenStore(Database& database) : database_(database) {}

  // Runs `change`, and then mirrors the table in working_.
  Status Update(const std::function<Status(soci::session&)>& change);

  Database& database_;
  std::function<void(const std::string&)> revocation_listener_;
  std::mutex updating_;
  std::mutex mutex_;
  std::map<std::string, Caller> working_;  // By hash.
};

}  // namespace arena
