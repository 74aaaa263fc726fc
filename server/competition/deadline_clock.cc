#include "server/competition/deadline_clock.h"

#include <spdlog/spdlog.h>

#include "server/limits.h"

namespace arena {

int64_t DeadlineClock::GetTime() const {
  return (origin_ + scheduler_.GetUptime()).time_since_epoch() / std::chrono::seconds(1);
}

void DeadlineClock::LogWallClockJump() {
  const Duration offset = scheduler_.GetWallTime() - scheduler_.GetUptime() - origin_;
  if (std::chrono::abs(offset - logged_offset_) < kMinReportedDelay) return;
  logged_offset_ = offset;
  spdlog::warn(
      "the wall clock has jumped, and is now {:+.0f} s from the clock that opens and closes "
      "phases; "
      "to adopt it, restart the server",
      Seconds(offset));
}

}  // namespace arena
