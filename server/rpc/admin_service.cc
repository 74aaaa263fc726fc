#include <spdlog/spdlog.h>

#include "arena/v1/admin.pb.h"
#include "client/invite_wire.h"
#include "game/base/text.h"
#include "server/access/access.h"
#include "server/rpc/call_service.h"
#include "server/rpc/services.h"

namespace arena {
namespace {

class AdminService final : public CallService {
 public:
  AdminService(Gate gate, Access& access) : CallService(std::move(gate)), access_(access) {
    Offer("/arena.v1.Admin/IssueInvite", &AdminService::IssueInvite);
    Offer("/arena.v1.Admin/RevokeTokens", &AdminService::RevokeTokens);
    Offer("/arena.v1.Admin/ListTokens", &AdminService::ListTokens);
  }

 private:
  template <class Request, class Reply>
  void Offer(const char* path, Result<Reply> (AdminService::*act)(const Caller&, const Request&)) {
    ServeAdmins<Request, Reply>(path, std::bind_front(act, this));
  }

  Result<v1::Invite> IssueInvite(const Caller& admin, const v1::IssueInviteRequest& request) {
    v1::Invite invite;
    wire::Write(ARENA_TRY(access_.Invite({request.team(), request.admin()})), invite);
    spdlog::info("{} invited {}{}", Quote(admin.name), Quote(request.team()),
                 request.admin() ? " as an admin" : "");
    return invite;
  }

  Result<v1::RevokeTokensResponse> RevokeTokens(const Caller& admin,
                                                const v1::RevokeTokensRequest& request) {
    ARENA_TRY(access_.tokens().Revoke(request.team()));
    spdlog::info("{} revoked the tokens of {}", Quote(admin.name), Quote(request.team()));
    return v1::RevokeTokensResponse();
  }

  Result<v1::ListTokensResponse> ListTokens(const Caller& /*admin*/,
                                            const v1::ListTokensRequest& /*request*/) {
    v1::ListTokensResponse response;
    for (const TokenInfo& token : ARENA_TRY(access_.tokens().List())) {
      v1::TokenInfo& out = *response.add_tokens();
      out.set_team(token.team);
      out.set_admin(token.admin);
      out.set_issued_at(token.issued_at);
      out.set_revoked(token.revoked);
    }
    return response;
  }

  Access& access_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewAdminService(Gate gate, Access& access) {
  return std::make_unique<AdminService>(std::move(gate), access);
}

}  // namespace arena
