#pragma once

#include <mutex>

#include "game/clock.h"

namespace arena {

// Notices when something that should happen regularly does not. Thread-safe.
class Pulse {
 public:
  explicit Pulse(Duration longest_gap) : longest_gap_(longest_gap) {}

  void Beat() {
    const std::lock_guard lock(mutex_);
    const Instant now = std::chrono::steady_clock::now();
    if (now - last_beat_ > longest_gap_) last_miss_ = now;
    last_beat_ = now;
  }

  bool MissedSince(Instant since) {
    const std::lock_guard lock(mutex_);
    return last_miss_ >= since || std::chrono::steady_clock::now() - last_beat_ > longest_gap_;
  }

 private:
  const Duration longest_gap_;
  std::mutex mutex_;
  Instant last_beat_ = std::chrono::steady_clock::now();
  Instant last_miss_;
};

}  // namespace arena
