#pragma once

#include <atomic>

#include "game/clock.h"

namespace arena {

// The time during which the server was able to read a move: steady time, less stalls.
//
// A stall is a gap of more than kMaxHeartbeatGap between two heartbeats. The whole gap is left out,
// so a reading may be up to kMaxHeartbeatGap earlier than the one before it.
// Read is thread-safe. One thread at a time may call RecordHeartbeat.
class ServiceClock {
 public:
  explicit ServiceClock(Instant steady_now) : last_heartbeat_(steady_now) {}

  // `read_steady_clock` returns the steady time.
  template <class ReadSteadyClock>
  Instant Read(ReadSteadyClock read_steady_clock) const {
    // Loaded in the opposite order to RecordHeartbeat's stores, so a new heartbeat implies its
    // stall.
    const Instant last_heartbeat = last_heartbeat_.load();
    const Duration stalled_time = stalled_time_.load();
    const Instant now = read_steady_clock() - stalled_time;
    return IsStall(now - last_heartbeat) ? last_heartbeat : now;
  }

  // Logs each kMinReportedDelay or more of stalls.
  void RecordHeartbeat(Instant steady_now);

 private:
  static bool IsStall(Duration heartbeat_gap);

  std::atomic<Instant> last_heartbeat_;  // In service time.
  std::atomic<Duration> stalled_time_{};
  Duration unlogged_time_{};  // Of stalls that were too short to log singly.
};

}  // namespace arena
