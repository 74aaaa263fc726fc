#pragma once

#include <future>
#include <memory>

#include "server/competition/sealed_job.h"
#include "server/core/lobby.h"
#include "server/docker/launcher.h"
#include "server/store/bot_logs.h"

namespace arena {

// One sealed bot in one match: its container, its socket and its guest in the lobby.
// Call its methods in this order, from one thread.
class SealedSeat {
 public:
  // Starts the container, whose bot does not run yet. What it is given must outlive the seat.
  static Result<std::unique_ptr<SealedSeat>> Prepare(const EntryRecord& entry,
                                                     const Confinement& confinement,
                                                     Launcher& launcher, Database& database,
                                                     Scheduler& scheduler, Lobby& lobby);
  virtual ~SealedSeat() = default;

  // Takes the seat on the bot's behalf. The future is ready when the match begins or is refused.
  virtual std::future<Status> Join(const std::string& ticket) = 0;
  // Lets the bot run. If it ends, it has left; if Docker fails, the match is interrupted.
  virtual Status Release() = 0;
  // This one is thread-safe, between Join and Finish.
  virtual void Interrupt(const std::string& reason) = 0;
  // An error means that Docker failed.
  virtual Result<BotLog> Finish() = 0;
};

}  // namespace arena
