#include "client/endpoint.h"

#include <algorithm>

#include <arpa/inet.h>
#include <google/protobuf/util/json_util.h>
#include <utf8.h>

#include "client/invite_wire.h"

namespace arena {

void wire::Write(const Endpoint& endpoint, v1::Invite& out) {
  out.set_team(endpoint.team);
  out.set_address(endpoint.address);
  out.set_token(endpoint.token);
  out.set_plaintext(!endpoint.tls);
  out.set_certificate(endpoint.certificate);
  out.set_authority(endpoint.authority);
}

// No message may show any of an invite, since it holds a token.
Result<Endpoint> wire::Read(const v1::Invite& invite) {
  if (invite.address().empty() || invite.token().empty()) {
    return Invalid("an invite needs an address and a token");
  }
  if (!std::ranges::all_of(invite.token(), [](char c) { return c > ' ' && c <= '~'; })) {
    return Invalid("the invite's token has a space or a strange character in it");
  }
  return Endpoint{.address = invite.address(),
                  .team = invite.team(),
                  .token = invite.token(),
                  .tls = !invite.plaintext(),
                  .certificate = invite.certificate(),
                  .authority = invite.authority()};
}

Result<Endpoint> Endpoint::FromInvite(std::string_view json) {
  if (utf8::starts_with_bom(json.begin(), json.end())) json.remove_prefix(sizeof utf8::bom);
  google::protobuf::util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  v1::Invite invite;
  if (!google::protobuf::util::JsonStringToMessage(std::string(json), &invite, options).ok()) {
    return Invalid("this is not an invite, which is JSON in UTF-8; ask the host for a fresh copy");
  }
  return wire::Read(invite);
}

std::string Endpoint::ToInvite() const {
  v1::Invite invite;
  wire::Write(*this, invite);
  google::protobuf::util::JsonPrintOptions options;
  options.add_whitespace = true;
  std::string json;
  ARENA_CHECK(google::protobuf::util::MessageToJsonString(invite, &json, options).ok());
  return json;
}

bool IsUnixAddress(std::string_view address) {
  return address.starts_with("unix:") || address.starts_with("unix-abstract:");
}

bool IsLocalAddress(std::string_view address) {
  if (IsUnixAddress(address)) return true;
  const std::string host(address.substr(0, address.rfind(':')));
  if (host == "localhost" || host == "[::1]") return true;
  in_addr ip{};
  return inet_pton(AF_INET, host.c_str(), &ip) == 1 && ntohl(ip.s_addr) >> 24 == IN_LOOPBACKNET;
}

}  // namespace arena
