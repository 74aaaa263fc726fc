#include "client/records.h"
#include "server/cli/server_flags.h"

namespace arena {
namespace {

struct LogsFlags {
  ServerFlags server;
  std::string id;
};

// Line by line, since a bot's output could otherwise steer the host's terminal.
Status RunLogs(const LogsFlags& flags) {
  for (const BotLog& log : ARENA_TRY(ReadBotLogs(ARENA_TRY(flags.server.ToEndpoint()), flags.id))) {
    fmt::print("The {} ({}) {}.\n", Name(log.seat), log.image,
               log.ending.empty() ? "played to the end" : log.ending);
    if (log.withheld) fmt::print("Its output is withheld until the phase closes.\n");
    for (std::string_view rest = log.output; !rest.empty();) {
      const size_t length = std::min(rest.find('\n'), rest.size());
      fmt::print("| {}\n", Printable(rest.substr(0, length), 4 * length));
      rest.remove_prefix(std::min(length + 1, rest.size()));
    }
  }
  return FlushOutput();
}

}  // namespace

void AddLogs(Command arena) {
  Command command = arena.Subcommand("logs", "Show what your sealed bot wrote, and why it ended");
  LogsFlags& flags = command.Runs(RunLogs);
  command.Required("id", "ID", flags.id, "The match, as `arena results` lists it");
  flags.server.Declare(command);
}

}  // namespace arena
