#include "client/admin.h"

#include "arena/v1/admin.grpc.pb.h"
#include "client/channel.h"
#include "client/invite_wire.h"
#include "game/base/text.h"
#include "game/limits.h"

namespace arena {

Result<Endpoint> IssueInvite(const Endpoint& server, const std::string& team, bool admin) {
  v1::IssueInviteRequest request;
  request.set_team(Printable(team, kMaxSpecBytes));
  request.set_admin(admin);
  TimedCall<v1::Admin> call(server);
  v1::Invite invite;
  ARENA_TRY(call.CheckStatus(call->IssueInvite(call.context(), request, &invite)));
  return wire::Read(invite);
}

Status RevokeTokens(const Endpoint& server, const std::string& team) {
  v1::RevokeTokensRequest request;
  request.set_team(Printable(team, kMaxSpecBytes));
  TimedCall<v1::Admin> call(server);
  v1::RevokeTokensResponse response;
  return call.CheckStatus(call->RevokeTokens(call.context(), request, &response));
}

Result<std::vector<TokenInfo>> ListTokens(const Endpoint& server) {
  TimedCall<v1::Admin> call(server);
  v1::ListTokensResponse response;
  ARENA_TRY(call.CheckStatus(call->ListTokens(call.context(), {}, &response)));
  std::vector<TokenInfo> tokens;
  for (const v1::TokenInfo& token : response.tokens()) {
    tokens.push_back({token.team(), token.admin(), token.issued_at(), token.revoked()});
  }
  return tokens;
}

}  // namespace arena
