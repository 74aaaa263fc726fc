#include "client/admin.h"
#include "server/cli/server_flags.h"
#include "server/os/overwrite_check.h"
#include "server/report/text.h"

namespace arena {
namespace {

struct TokenFlags {
  ServerFlags server;
  std::string team;
  std::string out;
  bool admin = false;
};

Status RunIssue(const TokenFlags& flags) {
  const Endpoint server = ARENA_TRY(flags.server.ToEndpoint());
  PendingFile file = ARENA_TRY(CreateInviteFile(flags.out));
  ARENA_TRY(file.file().Write(ARENA_TRY(IssueInvite(server, flags.team, flags.admin)).ToInvite()));
  return file.Publish();
}

Status RunRevoke(const TokenFlags& flags) {
  return RevokeTokens(ARENA_TRY(flags.server.ToEndpoint()), flags.team);
}

Status RunListTokens(const TokenFlags& flags) {
  std::vector<std::vector<std::string>> rows = {{"team", "role", "issued", "state"}};
  for (const TokenInfo& token : ARENA_TRY(ListTokens(ARENA_TRY(flags.server.ToEndpoint())))) {
    rows.push_back({token.team, token.admin ? "admin" : "player", UtcTime(token.issued_at),
                    token.revoked ? "revoked" : "working"});
  }
  fmt::print("{}", TextTable(rows, "llll"));
  return FlushOutput();
}

}  // namespace

void AddTokens(Command arena) {
  Command tokens =
      arena.Subcommand("tokens", "Manage who may call a server; takes an admin's invite");

  Command issue = tokens.Subcommand("issue", "Write an invite file for a team");
  TokenFlags& issuing = issue.Runs(RunIssue);
  issue.Required("team", "TEAM", issuing.team, "Its name");
  issue.Required("--out", "FILE", issuing.out, "Where to write the invite");
  issue.Flag("--admin", issuing.admin, "Let it manage tokens and read every match");
  issuing.server.Declare(issue);

  Command revoke = tokens.Subcommand("revoke", "Revoke all of a team's tokens");
  TokenFlags& revoking = revoke.Runs(RunRevoke);
  revoke.Required("team", "TEAM", revoking.team, "Its name");
  revoking.server.Declare(revoke);

  Command list = tokens.Subcommand("list", "Show the tokens that were issued");
  list.Runs(RunListTokens).server.Declare(list);
}

}  // namespace arena
