#include "server/worker/worker.h"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "server/cli/daemon.h"
#include "server/cli/experiment_flags.h"
#include "server/limits.h"
#include "server/os/signals.h"

namespace arena {
namespace {

constexpr std::chrono::seconds kShortestLease{1};

struct WorkerFlags {
  std::string database = "arena-data";
  std::optional<std::string> slots;
  std::string lease = "30s";
  std::optional<std::string> seats;
  LogOptions log;
};

Status RunWorker(const WorkerFlags& flags) {
  WorkerOptions options = {.database = flags.database};
  options.slots = ARENA_TRY(ReadThreads(flags.slots).In("--slots"));
  options.lease = ARENA_TRY(ParseDuration(flags.lease).In("--lease"));
  if (options.lease < kShortestLease) return Invalid("--lease must be at least 1s");
  options.seats = flags.seats.value_or(fmt::format("/var/tmp/arena-seats-{}", geteuid()));
  ARENA_TRY(BecomeDaemon(flags.log));
  std::unique_ptr<Worker> worker = ARENA_TRY(Worker::Start(options));
  AwaitStopSignal([&] { spdlog::info("playing up to {} matches at once", options.slots); });
  spdlog::info("stopping: its matches go back to the queue");
  StopWithin(kStopTime, [&] { worker.reset(); });
  return {};
}

}  // namespace

void AddWorker(Command arena) {
  Command command = arena.Subcommand("worker", "Play sealed matches and sweeps from a queue");
  WorkerFlags& flags = command.Runs(RunWorker);
  command.Option("--database", "URL", flags.database,
                 "postgresql://USER@HOST/NAME, or on one machine a folder, such as a server's");
  command.Option("--slots", "N", flags.slots, "How many cores its matches may take (default: all)");
  command.Option("--lease", "TIME", flags.lease,
                 "How long its matches wait for it, should it fall silent");
  command.Option("--seats", "FOLDER", flags.seats,
                 "For bots' sockets; Docker must see it at this path (default: in /var/tmp)");
  DeclareLogFlags(command, flags.log);
}

}  // namespace arena
