#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "game/clock.h"

namespace arena {

// Calls `on_timeout` at most once, on its own thread, if the deadline passes. It bounds a blocking
// gRPC read or write, which has no deadline of its own. Thread-safe. The destructor waits for a
// running `on_timeout`.
class Watchdog {
 public:
  Watchdog(Duration timeout, std::function<void()> on_timeout)
      : on_timeout_(std::move(on_timeout)),
        deadline_(std::chrono::steady_clock::now() + timeout),
        thread_([this](const std::stop_token& stop) { WaitForDeadline(stop); }) {}

  // Sets the deadline to `timeout` from now, or removes it for nullopt.
  void Reset(std::optional<Duration> timeout) {
    const std::lock_guard lock(mutex_);
    deadline_ = timeout ? std::chrono::steady_clock::now() + *timeout : Instant::max();
    changed_.notify_one();
  }

  bool expired() {
    const std::lock_guard lock(mutex_);
    return expired_;
  }

 private:
  void WaitForDeadline(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    for (Instant deadline = deadline_;
         changed_.wait_until(lock, stop, deadline, [&] { return deadline != deadline_; });) {
      deadline = deadline_;
    }
    if (stop.stop_requested()) return;
    expired_ = true;
    lock.unlock();
    on_timeout_();
  }

  const std::function<void()> on_timeout_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  Instant deadline_;
  bool expired_ = false;
  std::jthread thread_;  // Last, so that it is joined before the other members are destroyed.
};

}  // namespace arena
