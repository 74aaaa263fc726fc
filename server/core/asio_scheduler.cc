#include <algorithm>
#include <array>
#include <ctime>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <spdlog/spdlog.h>

#include "server/core/catch_exceptions.h"
#include "server/core/scheduler.h"
#include "server/core/service_clock.h"
#include "server/limits.h"

namespace arena {
namespace {

namespace asio = boost::asio;

constexpr std::chrono::microseconds kThreadTimeError{400};
constexpr std::chrono::milliseconds kMinTimerRetryDelay{1};

Duration ReadSystemClock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

// A task reports its own failures. This keeps the process alive if that report throws too.
void RunTask(const Task& task) {
  if (const Status status = CatchExceptions(task); !status.ok())
    spdlog::error("{}", status.error().message);
}

// An Asio timer is not thread-safe, so only the timer thread touches it.
class AsioTimer final : public Timer {
 public:
  AsioTimer(asio::thread_pool& timer_thread, Scheduler& scheduler, Instant when, Task task)
      : state_(new State{asio::steady_timer(timer_thread), scheduler, when, std::move(task)}) {
    asio::post(timer_thread, [state = state_] { RunWhenDue(state); });
  }

  ~AsioTimer() override {
    const auto timer_thread = state_->timer.get_executor();
    asio::post(timer_thread, [state = std::move(state_)] {
      state->task = nullptr;
      state->timer.cancel();
    });
  }

 private:
  struct State {
    asio::steady_timer timer;
    Scheduler& scheduler;
    Instant when;
    Task task;  // Null once the timer is cancelled.
  };

  // Service time falls behind during a stall, so the Asio timer may have to be set again.
  static void RunWhenDue(const std::shared_ptr<State>& state) {
    if (!state->task) return;
    const Duration remaining = state->when - state->scheduler.Now();
    if (remaining <= Duration::zero()) return RunTask(std::exchange(state->task, nullptr));
    state->timer.expires_after(std::max<Duration>(remaining, kMinTimerRetryDelay));
    state->timer.async_wait([state](boost::system::error_code) { RunWhenDue(state); });
  }

  std::shared_ptr<State> state_;
};

// A tenant has at most one task for each core in Asio's queue or running. Its next task joins the
// back of that queue when one ends, so tenants take turns. There are threads for several tenants,
// so that while one runs long tasks the system still gives the others time.
class FairPool {
 public:
  void Post(const std::string& tenant, Task task) {
    const std::lock_guard lock(mutex_);
    if (!threads_) threads_.emplace(stopped_ ? 0 : size_t{kSharesPerPool} * core_count_);
    const auto queue = queues_.try_emplace(tenant).first;
    if (queue->second.admitted_count == core_count_)
      return queue->second.waiting.push_back(std::move(task));
    ++queue->second.admitted_count;
    Admit(queue, std::move(task));
  }

  void RequestStop() {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
    if (threads_) threads_->stop();
  }

  // Needs RequestStop.
  void JoinThreads() {
    std::unique_lock lock(mutex_);
    if (!threads_) return;
    lock.unlock();
    threads_->join();
  }

 private:
  struct TenantQueue {
    unsigned admitted_count = 0;
    std::deque<Task> waiting;
  };
  using TenantQueues = std::map<std::string, TenantQueue>;

  void Admit(TenantQueues::iterator queue, Task task) {
    asio::post(*threads_, [this, queue, task = std::move(task)]() mutable {
      RunTask(std::exchange(task, nullptr));
      const std::lock_guard lock(mutex_);
      auto& [admitted_count, waiting] = queue->second;
      if (!waiting.empty()) {
        Admit(queue, std::move(waiting.front()));
        waiting.pop_front();
      } else if (--admitted_count == 0) {
        queues_.erase(queue);
      }
    });
  }

  const unsigned core_count_ = std::max(2U, std::thread::hardware_concurrency());
  std::mutex mutex_;
  bool stopped_ = false;
  TenantQueues queues_;
  std::optional<asio::thread_pool> threads_;  // Started by the first task.
};

class AsioScheduler final : public ThreadedScheduler {
 public:
  AsioScheduler() { ScheduleHeartbeat(); }
  ~AsioScheduler() override { Stop(); }

  Instant Now() override { return service_clock_.Read(std::chrono::steady_clock::now); }
  // Unlike the steady clock, this one runs on while the machine is suspended.
  Duration GetUptime() override { return ReadSystemClock(CLOCK_BOOTTIME); }
  std::chrono::system_clock::time_point GetWallTime() override {
    return std::chrono::system_clock::now();
  }

  // Reading it is a system call, so for a while after one the steady clock stands in.
  Duration ThreadTime() override {
    thread_local Instant read_at;
    thread_local Duration reading;
    const Instant now = std::chrono::steady_clock::now();
    if (now - read_at > kThreadTimeError) {
      reading = ReadSystemClock(CLOCK_THREAD_CPUTIME_ID);
      read_at = now;
    }
    return reading + (now - read_at);
  }

  void Post(Pool pool, const Tenant& tenant, Task task) override {
    const size_t index = static_cast<size_t>(pool) + (tenant.reserved ? kPoolCount : 0);
    pools_[index].Post(tenant.name, std::move(task));
  }

  std::unique_ptr<Timer> At(Instant when, Task task) override {
    return std::make_unique<AsioTimer>(timer_thread_, *this, when, std::move(task));
  }

  void SetHeartbeatExecutor(Executor executor) override {
    asio::post(timer_thread_,
               [this, executor = std::move(executor)] { heartbeat_executor_ = executor; });
  }

  void Stop() override {
    timer_thread_.stop();
    for (FairPool& pool : pools_) pool.RequestStop();
    timer_thread_.join();
    for (FairPool& pool : pools_) pool.JoinThreads();
  }

 private:
  static constexpr size_t kPoolCount = static_cast<size_t>(Pool::kDisk) + 1;

  // One heartbeat is under way at a time, so heartbeat_timer_ needs no lock.
  void ScheduleHeartbeat() {
    heartbeat_timer_.expires_after(kHeartbeatInterval);
    heartbeat_timer_.async_wait([this](boost::system::error_code) {
      heartbeat_executor_([this] {
        service_clock_.RecordHeartbeat(std::chrono::steady_clock::now());
        asio::post(timer_thread_, [this] { ScheduleHeartbeat(); });
      });
    });
  }

  ServiceClock service_clock_{std::chrono::steady_clock::now()};
  Executor heartbeat_executor_ = [](const Task& task) { task(); };
  asio::thread_pool timer_thread_{1};  // Outlives the pools, whose unrun tasks may hold timers.
  asio::steady_timer heartbeat_timer_{timer_thread_};
  std::array<FairPool, 2 * kPoolCount> pools_;  // The reserved ones come second.
};

}  // namespace

std::unique_ptr<ThreadedScheduler> ThreadedScheduler::Create() {
  return std::make_unique<AsioScheduler>();
}

}  // namespace arena
