
#include <spdlog/spdlog.h>

#include "server/cli/daemon.h"
#include "server/limits.h"
#include "server/os/signals.h"
#include "server/rpc/server.h"

namespace arena {
namespace {

struct ServeFlags {
  ServerOptions server = {.web = std::nullopt};
  LogOptions log;
  std::string drain = "3s";
  bool until_eof = false;
};

Status RunServe(const ServeFlags& flags) {
  ServerOptions options = flags.server;
  options.drain = ARENA_TRY(ParseDuration(flags.drain).In("--drain"));
  ARENA_TRY(BecomeDaemon(flags.log));
  std::unique_ptr<Server> server = ARENA_TRY(Server::Start(options));
  AwaitStopSignal([&] {
    // A program that starts a server on port 0 reads this line.
    fmt::print("Listening on {}\n", server->address());
    std::fflush(stdout);
    if (flags.until_eof) SignalAtEndOfInput();
  });
  spdlog::info("stopping: running matches have {} to finish", FormatDuration(options.drain));
  StopWithin(options.drain + kStopTime, [&] { server.reset(); });
  return {};
}

}  // namespace

void AddServe(Command arena) {
  Command command = arena.Subcommand("serve", "Referee matches for remote bots");
  ServeFlags& flags = command.Runs(RunServe);
  ServerOptions& options = flags.server;
  command.Option("--listen", "ADDRESS", options.listen,
                 "host:port or unix:path; port 0 takes a free one");
  command.Option("--data", "FOLDER", options.data, "Where to keep results and transcripts");
  command.Option("--database", "URL", options.database,
                 "Keep those in postgresql://USER@HOST/NAME, for workers on other machines");
  command.Option(
      "--web", "ADDRESS", options.web,
      fmt::format("host:port for the site and /metrics, or off (default: {})", kDefaultWebAddress));
  command.Option("--competition", "FILE", options.competition,
                 "Host this; see `arena competition init`");
  command.Option("--drain", "TIME", flags.drain, "How long matches get to finish after SIGTERM");
  command.Flag("--until-eof", flags.until_eof,
               "Stop when standard input ends, as when a parent dies");
  DeclareLogFlags(command, flags.log);
  command.Repeated("--limit", "NAME=VALUE", options.limits,
                   "Change a limit, as in team-matches=8; see docs/limits.md");
  AccessOptions& access = options.access;
  command.Option("--public-address", "ADDRESS", access.public_address,
                 "The address to put in invites");
  command.Flag("--secure", access.secure, "Ask for tokens and TLS on a local address too");
  command.Flag("--plaintext", access.plaintext,
               "Ask for tokens without TLS, behind your own proxy");
  command.Option("--tls-cert", "FILE", access.certificate,
                 "Your own certificate (default: make one)");
  command.Option("--tls-key", "FILE", access.key, "Its key");
  command.Option("--tls-ca", "FILE", access.authority_certificate,
                 "A private authority for invites to trust");
  command.Flag("--new-admin", access.new_admin, "Revoke the admin's invite, and write a new one");
}

}  // namespace arena
