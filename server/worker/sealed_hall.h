#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "server/competition/sealed_job.h"
#include "server/docker/launcher.h"
#include "server/store/bot_logs.h"

namespace arena {

struct SealedResult {
  Report report;  // Never that of an interrupted match.
  std::vector<BotLog> logs;
};

// Where a worker referees sealed matches. It runs the same lobby as a server, but seats each bot
// itself, so that one that never connects still runs out of time. Thread-safe.
class SealedHall {
 public:
  // What it is given must outlive it.
  static std::unique_ptr<SealedHall> Create(Launcher& launcher, Database& database);
  virtual ~SealedHall() = default;

  // Plays the match, and writes its transcript to a new file. A bot's fault is in the report. An
  // error is no bot's fault, and then nothing of the match may count.
  virtual Result<SealedResult> Play(const std::string& id, const SealedJob& job,
                                    const std::filesystem::path& transcript,
                                    const std::stop_token& stop) = 0;
};

}  // namespace arena
