#include "server/core/service_clock.h"

#include <utility>

#include <spdlog/spdlog.h>

#include "server/limits.h"

namespace arena {

bool ServiceClock::IsStall(Duration heartbeat_gap) { return heartbeat_gap > kMaxHeartbeatGap; }

void ServiceClock::RecordHeartbeat(Instant steady_now) {
  const Instant now = steady_now - stalled_time_.load();
  const Duration gap = now - last_heartbeat_.load();
  if (!IsStall(gap)) return last_heartbeat_.store(now);
  stalled_time_.store(stalled_time_.load() + gap);
  constexpr const char* kMessage =
      "the process stalled for {:.1f} s{}; no seat is charged for that time";
  if (gap >= kMinReportedDelay) return spdlog::warn(kMessage, Seconds(gap), "");
  unlogged_time_ += gap;
  if (unlogged_time_ >= kMinReportedDelay)
    spdlog::warn(kMessage, Seconds(std::exchange(unlogged_time_, {})), " in several short stalls");
}

}  // namespace arena
