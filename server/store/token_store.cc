#include "server/store/token_store.h"

#include <algorithm>

#include <soci/soci.h>

#include "client/entropy.h"
#include "game/base/text.h"
#include "game/limits.h"

namespace arena {
namespace {

constexpr size_t kTokenBytes = 32;

// Calls visit(hash, info) for each token, the oldest first.
template <class Visit>
void ForEachToken(soci::session& sql, Visit visit) {
  std::string hash;
  std::string team;
  int admin = 0;
  long long issued_at = 0;
  int revoked = 0;
  soci::statement rows =
      (sql.prepare << "SELECT hash, team, admin, issued_at, revoked FROM tokens ORDER BY issued_at",
       soci::into(hash), soci::into(team), soci::into(admin), soci::into(issued_at),
       soci::into(revoked));
  for (rows.execute(); rows.fetch();) {
    visit(hash, TokenInfo{team, admin != 0, issued_at / 1'000'000, revoked != 0});
  }
}

}  // namespace

Result<std::unique_ptr<TokenStore>> TokenStore::Load(Database& database) {
  std::unique_ptr<TokenStore> store(new TokenStore(database));
  ARENA_TRY(store->Update([](soci::session&) { return Status(); }));
  return store;
}

Status TokenStore::Update(const std::function<Status(soci::session&)>& change) {
  const std::lock_guard one_at_a_time(updating_);
  std::map<std::string, Caller> working;
  ARENA_TRY(database_.Transact([&](soci::session& sql) -> Status {
    ARENA_TRY(change(sql));
    ForEachToken(sql, [&](const std::string& hash, const TokenInfo& token) {
      if (!token.revoked) working[hash] = {token.team, token.admin};
    });
    return {};
  }));
  const std::lock_guard lock(mutex_);
  working_.swap(working);
  return {};
}

Result<Caller> TokenStore::Identify(std::string_view token) {
  const std::string hash = DigestHex(token);
  const std::lock_guard lock(mutex_);
  const auto found = working_.find(hash);
  if (found != working_.end()) return found->second;
  return Error{ErrorCode::kUnknownCaller,
               "the token is missing, wrong or revoked; ask the host for an invite file"};
}

bool TokenStore::HasAdmin() {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(working_, [](const auto& entry) { return entry.second.admin; });
}

Result<std::string> TokenStore::Issue(const Caller& holder) {
  const std::string& team = holder.name;
  ARENA_TRY(CheckTeamName(team));
  std::string token = FreshHex(kTokenBytes);
  const std::string hash = DigestHex(token);
  const int admin = holder.admin ? 1 : 0;
  const long long now = MicrosecondsNow();
  ARENA_TRY(Update([&](soci::session& sql) -> Status {
    sql << "INSERT INTO tokens (hash, team, admin, issued_at, revoked) VALUES (:h, :t, :a, :i, 0)",
        soci::use(hash), soci::use(team), soci::use(admin), soci::use(now);
    return {};
  }));
  return token;
}

Status TokenStore::Revoke(const std::string& team) {
  ARENA_TRY(Update([&](soci::session& sql) -> Status {
    soci::statement update =
        (sql.prepare << "UPDATE tokens SET revoked = 1 WHERE team = :team AND revoked = 0",
         soci::use(team));
    update.execute(true);
    if (update.get_affected_rows() > 0) return {};
    return Error{ErrorCode::kNotFound, "no team " + Quote(team) + " holds a token"};
  }));
  if (revocation_listener_) revocation_listener_(team);
  return {};
}

Result<std::vector<TokenInfo>> TokenStore::List() {
  std::vector<TokenInfo> tokens;
  ARENA_TRY(database_.Transact([&](soci::session& sql) {
    ForEachToken(sql, [&](const std::string&, const TokenInfo& token) { tokens.push_back(token); });
    return Status();
  }));
  return tokens;
}

}  // namespace arena
