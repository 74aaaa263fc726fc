#pragma once

#include <cstdlib>
#include <map>
#include <memory>

#include "game/base/random.h"
#include "server/core/scheduler.h"

namespace arena::testing {

// The number of seeds that a simulation runs. ARENA_SIMULATION_COUNT overrides `default_count`.
inline uint64_t GetSimulationCount(uint64_t default_count) {
  const char* const text = std::getenv("ARENA_SIMULATION_COUNT");
  return text != nullptr ? std::stoull(text) : default_count;
}

// One thread and virtual time. A seed decides how long every task waits and seems to take.
class VirtualScheduler final : public Scheduler {
 public:
  explicit VirtualScheduler(Rng& rng) : rng_(rng) {}

  Instant Now() override { return now_; }
  Duration GetUptime() override { return now_.time_since_epoch(); }
  std::chrono::system_clock::time_point GetWallTime() override {
    return std::chrono::system_clock::time_point(GetUptime());
  }
  Duration ThreadTime() override {
    return busy_ += rng_.Chance(0.01) ? Duration(5'000'000) : Duration(20'000);
  }
  void Post(Pool /*pool*/, const Tenant& /*tenant*/, Task task) override {
    After(Jitter(), std::move(task));
  }

  std::unique_ptr<Timer> At(Instant when, Task task) override {
    return std::make_unique<VirtualTimer>(*this, Queue(when + Jitter(), std::move(task)));
  }

  void After(Duration delay, Task task) { Queue(now_ + delay, std::move(task)); }

  // Mostly short, and now and then long.
  Duration Jitter() {
    return std::chrono::microseconds(rng_.Below(rng_.Chance(0.05) ? 50'000 : 300));
  }

  // Runs until nothing is left, or for a bounded number of tasks. Says whether nothing is left.
  bool Run() {
    for (int budget = 1'000'000; budget > 0 && !queue_.empty(); --budget) {
      const auto next = queue_.extract(queue_.begin());
      now_ = std::max(now_, next.key().first);
      next.mapped()();
    }
    return queue_.empty();
  }

  int live_timers() const { return live_timers_; }

 private:
  using Ticket = std::pair<Instant, uint64_t>;

  struct VirtualTimer final : Timer {
    VirtualTimer(VirtualScheduler& owner, Ticket ticket) : owner(owner), ticket(std::move(ticket)) {
      ++owner.live_timers_;
    }
    // Asio's timers too may fire after they were cancelled.
    ~VirtualTimer() override {
      --owner.live_timers_;
      if (owner.rng_.Chance(0.9)) owner.queue_.erase(ticket);
    }
    VirtualScheduler& owner;
    Ticket ticket;
  };

  Ticket Queue(Instant when, Task task) {
    return queue_.emplace(Ticket(when, ++tickets_), std::move(task)).first->first;
  }

  Rng& rng_;
  Instant now_;
  Duration busy_{};
  uint64_t tickets_ = 0;
  int live_timers_ = 0;
  std::map<Ticket, Task> queue_;
};

}  // namespace arena::testing
