#pragma once

#include <chrono>
#include <cstdint>

#include "server/core/scheduler.h"

namespace arena {

// The time by which phases open and close: the wall clock as it was when the server started, plus
// the time that has really passed since. So it never goes back, and ignores a jump of the wall
// clock.
class DeadlineClock {
 public:
  explicit DeadlineClock(Scheduler& scheduler)
      : scheduler_(scheduler), origin_(scheduler.GetWallTime() - scheduler.GetUptime()) {}

  // Seconds since 1970 UTC. Thread-safe.
  int64_t GetTime() const;
  // Logs a warning if the wall clock has jumped since the last call. One thread at a time.
  void LogWallClockJump();

 private:
  Scheduler& scheduler_;
  const std::chrono::sys_time<Duration> origin_;  // The wall time at which the uptime was zero.
  Duration logged_offset_{};
};

}  // namespace arena
