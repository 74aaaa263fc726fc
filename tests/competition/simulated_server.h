// The real competition, lobby and service clock, in a simulated process.
#pragma once

#include <memory>

#include "server/competition/competition.h"
#include "server/core/lobby.h"
#include "server/core/service_clock.h"
#include "server/limits.h"
#include "tests/competition/simulated_database.h"
#include "tests/simulation/virtual_scheduler.h"
#include "tests/support/matches.h"

namespace arena::testing {

// The scheduler of a process that can be stopped, on a machine whose wall clock can be set.
class ProcessScheduler final : public Scheduler {
 public:
  // `real_time` also runs the clients. Its origin is the start of 1970.
  explicit ProcessScheduler(VirtualScheduler& real_time)
      : real_time_(real_time), next_heartbeat_(real_time.Now()), service_clock_(next_heartbeat_) {}

  // No task and no heartbeat runs for `duration`.
  void Stall(Duration duration) {
    RunDueHeartbeats();
    resume_time_ = std::max(resume_time_, real_time_.Now() + duration);
    next_heartbeat_ = std::max(next_heartbeat_, resume_time_ + real_time_.Jitter());
  }
  void EndStall() { next_heartbeat_ = resume_time_ = real_time_.Now(); }
  bool is_stalled() { return real_time_.Now() < resume_time_; }
  void SetWallClockError(Duration error) { wall_clock_error_ = error; }

  Instant Now() override {
    RunDueHeartbeats();
    return service_clock_.Read([this] { return real_time_.Now(); });
  }
  Duration GetUptime() override { return real_time_.GetUptime(); }
  std::chrono::system_clock::time_point GetWallTime() override {
    return real_time_.GetWallTime() + wall_clock_error_;
  }
  Duration ThreadTime() override { return real_time_.ThreadTime(); }

  void Post(Pool /*pool*/, const Tenant& /*tenant*/, Task task) override {
    RunAfter(real_time_.Jitter(), std::move(task));
  }
  std::unique_ptr<Timer> At(Instant when, Task task) override {
    auto timer = std::make_unique<ProcessTimer>();
    *timer->task = std::move(task);
    RunWhenDue(when, timer->task);
    return timer;
  }

  // Runs `task` after `delay` of real time, or once a stall has ended.
  void RunAfter(Duration delay, Task task) {
    real_time_.After(delay, [this, task = std::move(task)] {
      if (!is_stalled()) return task();
      const Duration remaining = resume_time_ - real_time_.Now();
      RunAfter(std::min<Duration>(remaining, std::chrono::seconds(1)) + real_time_.Jitter(), task);
    });
  }

 private:
  struct ProcessTimer final : Timer {
    std::shared_ptr<Task> task = std::make_shared<Task>();
  };

  void RunDueHeartbeats() {
    for (; next_heartbeat_ <= real_time_.Now(); next_heartbeat_ += kHeartbeatInterval)
      service_clock_.RecordHeartbeat(next_heartbeat_);
  }

  void RunWhenDue(Instant when, const std::weak_ptr<Task>& weak_task) {
    RunAfter(std::max<Duration>(when - Now(), std::chrono::milliseconds(1)), [=, this] {
      if (const std::shared_ptr<Task> task = weak_task.lock())
        Now() >= when ? (*task)() : RunWhenDue(when, task);
    });
  }

  VirtualScheduler& real_time_;
  Instant resume_time_;
  Instant next_heartbeat_;
  ServiceClock service_clock_;
  Duration wall_clock_error_{};
};

// One run of the server. After Crash it winds down unseen: nothing reaches database or client.
class SimulatedServer {
 public:
  SimulatedServer(const Rules& rules, SimulatedDatabase& database, VirtualScheduler& real_time)
      : scheduler_(real_time),
        connection_(database, scheduler_,
                    [this] { return crashed_ ? DatabaseFault::kFailure : draw_database_fault_(); }),
        competition_(Must(Competition::Open(rules, connection_, connection_, scheduler_))),
        lobby_(scheduler_, connection_, quotas_, House(), competition_) {
    ScheduleUpdate();
  }

  void InjectDatabaseFaults(std::function<DatabaseFault()> draw_fault) {
    draw_database_fault_ = std::move(draw_fault);
  }
  void Crash() {
    crashed_ = true;
    scheduler_.EndStall();  // A process that is killed closes its connections at once.
    lobby_.Close();
  }

  bool crashed() const { return crashed_; }
  ProcessScheduler& scheduler() { return scheduler_; }
  Ledger& ledger() { return connection_; }
  Quotas& quotas() { return quotas_; }
  Competition& competition() { return *competition_; }
  Lobby& lobby() { return lobby_; }

 private:
  void ScheduleUpdate() {
    scheduler_.RunAfter(Competition::kUpdateInterval, [this] {
      if (crashed_) return;
      std::ignore = competition_->Update();
      ScheduleUpdate();
    });
  }

  bool crashed_ = false;
  std::function<DatabaseFault()> draw_database_fault_ = [] { return DatabaseFault::kNone; };
  ProcessScheduler scheduler_;
  SimulatedConnection connection_;
  Quotas quotas_;
  std::shared_ptr<Competition> competition_;
  Lobby lobby_;
};

}  // namespace arena::testing
