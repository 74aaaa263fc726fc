#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "game/base/result.h"

namespace arena {

class Lobby;
class Scheduler;

// A Unix socket that offers one seat, and nothing else: whoever joins there, on that seat's side,
// takes over the lobby's guest that has this owner and this secret. It has limits of its own, so
// its bot can use up nothing that another needs. Destroying it cuts its streams.
class SeatSocket {
 public:
  // `scheduler` and `lobby` must outlive it.
  static Result<std::unique_ptr<SeatSocket>> Open(const std::filesystem::path& path,
                                                  const std::string& owner,
                                                  const std::string& secret, Scheduler& scheduler,
                                                  Lobby& lobby);
  virtual ~SeatSocket() = default;
};

}  // namespace arena
