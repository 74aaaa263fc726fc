#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "game/clock.h"

namespace arena {

using Task = std::function<void()>;

// Work of one kind waits only behind work of the same kind, so that no house bot or solver can hold
// a referee up.
enum class Pool {
  kReferee,  // Rounds that are too slow for a network thread.
  kHouse,    // House bots.
  kSlow,     // Building games, and settling those that need no solver.
  kSolver,   // Settling games with convex costs, which can take minutes.
  kDisk,     // Writing transcripts.
};

// Whom a task is run for. Tenants take turns, and none can occupy all of a pool's threads.
struct Tenant {
  std::string name;
  bool reserved = false;  // Whether it runs on the threads that are kept for a competition.
};

// Dropping a timer cancels it, though a task that is already due may still run.
class Timer {
 public:
  virtual ~Timer() = default;
};

// The server's only source of time and threads, so that a test can replace both. Thread-safe.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  // Service time, which leaves out the server's stalls (service_clock.h). Every timeout uses it.
  virtual Instant Now() = 0;
  // Real time since an arbitrary origin. Setting the wall clock does not change it.
  virtual Duration GetUptime() = 0;
  virtual std::chrono::system_clock::time_point GetWallTime() = 0;
  // The processor time that the calling thread has used, to within a fraction of a millisecond.
  virtual Duration ThreadTime() = 0;

  // Runs `task` later, never inside this call.
  virtual void Post(Pool pool, const Tenant& tenant, Task task) = 0;
  // Runs a quick `task` once Now() has reached `when`. The timer must not outlive the scheduler.
  [[nodiscard]] virtual std::unique_ptr<Timer> At(Instant when, Task task) = 0;
};

// Real time and real threads.
class ThreadedScheduler : public Scheduler {
 public:
  using Executor = std::function<void(Task)>;

  static std::unique_ptr<ThreadedScheduler> Create();

  // Passes each heartbeat of the service clock through `executor`, which must run it exactly once.
  // Time for which that executor is blocked then counts as a stall.
  virtual void SetHeartbeatExecutor(Executor executor) = 0;
  // Waits for the tasks that are running, and runs no more.
  virtual void Stop() = 0;
};

}  // namespace arena
