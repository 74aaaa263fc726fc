#include "server/cli/daemon.h"

#include <cstdlib>
#include <future>

#include <spdlog/spdlog.h>

#include "server/limits.h"
#include "server/os/process.h"
#include "server/os/signals.h"
#include "server/rpc/library_logs.h"

namespace arena {

void DeclareLogFlags(Command command, LogOptions& log) {
  command.Option("--log-format", "FORMAT", log.format, "text or json");
  command.Option("--log-level", "LEVEL", log.level, "debug, info, warning, error or off");
}

Status BecomeDaemon(const LogOptions& log) {
  ARENA_TRY(StartLog(log));
  CaptureLibraryLogs();
  IgnoreWriteSignals();
  RaiseDescriptorLimit();
  return {};
}

void StopWithin(Duration bound, const std::function<void()>& stop) {
  const std::future<void> stopping = std::async(std::launch::async, stop);
  const bool stopped = stopping.wait_for(bound) == std::future_status::ready;
  if (!stopped) spdlog::warn("leaving a computation unfinished");
  if (!FlushLog(kLastLinesTime) || !stopped) std::_Exit(0);
}

}  // namespace arena
