#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "game/clock.h"

namespace arena {

// False, at once, if a stop is requested before the time is up.
inline bool Sleep(Duration time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, time,
                                                 [&] { return stop.stop_requested(); });
}

}  // namespace arena
