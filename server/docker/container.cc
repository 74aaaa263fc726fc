#include "server/docker/container.h"

#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>

#include <sys/stat.h>

#include "server/docker/init.h"
#include "server/docker/json_fields.h"
#include "server/docker/output_log.h"

namespace arena {
namespace {

// How long the first process has to notice that its input has ended. A bot can starve it.
constexpr Duration kStopPatience = std::chrono::seconds(5);
// How long an "oom" event may follow the "die" event of a killed bot, as it can on cgroup v2.
constexpr Duration kOomEventTimeout = std::chrono::seconds(2);

// It is stopped by closing its input, which makes no "kill" event, and neither does anything that a
// bot can do. So such an event is an outsider's doing.
class Container final : public Sandbox {
 public:
  Container(Engine engine, SeatFolder folder, std::filesystem::path socket,
            const Confinement& confinement)
      : engine_(std::move(engine)),
        folder_(std::move(folder)),
        socket_(std::move(socket)),
        confinement_(confinement) {}

  ~Container() override { Remove(Duration::zero()); }

  Status Start(const nlohmann::json& settings) {
    const std::string id = TextOf(
        ARENA_TRY(engine_.Call("POST /containers/create?name=" + folder_.name(), settings)), "Id");
    // The engine answers before it subscribes, so this asks for past events too.
    events_ = ARENA_TRY(engine_.Follow("GET /events?since=1&" + EngineFilter("container", id)));
    attached_ = ARENA_TRY(engine_.Attach(id));
    ARENA_TRY(engine_.Call(fmt::format("POST /containers/{}/start", id)));
    started_ = true;
    threads_.emplace_back([this] { ReadEvents(); });
    threads_.emplace_back([this] { ReadOutput(); });
    return {};
  }

  std::filesystem::path socket_path() const override { return socket_; }

  Status Release(OnEnd on_end) override {
    if (chmod(socket_.c_str(), 0666) != 0) return SystemError("cannot open the seat to its bot");
    const std::lock_guard lock(mutex_);
    ARENA_TRY(health_);
    // If this fails, the container is ending, and its events tell why.
    std::ignore = attached_->Write("\n");
    threads_.emplace_back([this, on_end = std::move(on_end)] { Announce(on_end); });
    return {};
  }

  Result<Remains> Finish(Duration grace) override {
    Remove(grace);
    return Remains{ARENA_TRY(Ending()), output_.Text()};
  }

 private:
  // Changes what the threads share.
  void Update(const std::function<void()>& change) {
    const std::lock_guard lock(mutex_);
    change();
    changed_.notify_all();
  }

  bool Await(Duration patience, const std::function<bool()>& done) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, patience, done);
  }

  void ReadEvents() {
    for (std::string unread;;) {
      const Result<std::string> more = events_->Read(std::nullopt);
      if (!more.ok() || more->empty()) break;
      unread += *more;
      for (size_t end = 0; (end = unread.find('\n')) != unread.npos; unread.erase(0, end + 1)) {
        const nlohmann::json event = ParseLeniently(unread.substr(0, end));
        Update([&] { Note(event); });
      }
    }
    Update([&] {
      if (!exit_status_) Fail("lost the connection to Docker");
      no_more_events_ = true;
    });
  }

  void ReadOutput() {
    for (;;) {
      const Result<std::string> more = attached_->Read(std::nullopt);
      if (!more.ok() || more->empty()) break;
      output_.Add(*more);
      if (output_.total_bytes() <= confinement_.output_mib << 20) continue;
      Update([&] { StopAt(fmt::format("wrote over {} MiB of output", confinement_.output_mib)); });
    }
    Update([&] { detached_ = true; });
  }

  void Announce(const OnEnd& on_end) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return finishing_ || limit_ || exit_status_ || !health_.ok(); });
    if (exit_status_ == kInitSignalBase + SIGKILL) {
      changed_.wait_for(lock, kOomEventTimeout,
                        [&] { return finishing_ || limit_ || no_more_events_; });
    }
    if (finishing_) return;
    const Result<std::string> ending = Ending();
    lock.unlock();
    on_end(ending);
  }

  // Ends every thread. Only the first call does anything.
  void Remove(Duration grace) {
    if (finishing_) return;
    Update([&] { finishing_ = true; });
    if (!started_) return RemoveContainer(engine_, folder_.name());
    const auto over = [&] { return exit_status_ || !health_.ok(); };
    if (!Await(grace, over)) Update([&] { Stop(); });
    Await(kStopPatience, over);
    Update([&] { forced_ = !exit_status_; });
    if (forced_) RemoveContainer(engine_, folder_.name());
    Await(kEnginePatience, [&] { return no_more_events_ && (detached_ || !health_.ok()); });
    Update([&] {
      if (!exit_status_) Fail("Docker did not stop the container");
    });
    events_->Abort();
    attached_->Abort();
    for (std::thread& thread : threads_) thread.join();
  }

  // The rest need the lock, while there are other threads.

  void Note(const nlohmann::json& event) {
    const std::string action = TextOf(event, "Action");
    if (action == "oom") {
      StopAt(fmt::format("ran out of its {} MiB of memory", confinement_.memory_mib));
    } else if (action == "pause" || (action == "kill" && !forced_)) {
      Fail("the container was stopped from outside");
    } else if (action == "die") {
      exit_status_ = std::atoi(TextOf(event, "Actor", "Attributes", "exitCode").c_str());
      if (exit_status_ == kInitInputEnded && !stopped_) Fail("Docker cut the container's input");
      if (exit_status_ == kInitSeatUnreachable) {
        Fail(
            "a container cannot connect to its seat's socket; the engine must run on the worker's "
            "kernel, which Docker Desktop does not, and see --seats at the same path");
      }
    } else if (action == "destroy") {
      no_more_events_ = true;
    }
  }

  void Stop() {
    if (detached_) return;  // Then its input has ended already, and not by our choice.
    stopped_ = true;
    attached_->CloseInput();
  }

  void StopAt(std::string limit) {
    if (limit_) return;
    limit_ = std::move(limit);
    Stop();
  }

  void Fail(std::string_view cause) {
    if (health_.ok()) health_ = Unavailable("{}", cause);
  }

  Result<std::string> Ending() const {
    ARENA_TRY(health_);
    if (limit_) return *limit_;
    const int status = *exit_status_;
    if (status == kInitInputEnded || forced_) return "was still running, and was stopped";
    if (status > kInitSignalBase && status < kInitInputEnded) {
      return fmt::format("was killed by signal {}", status - kInitSignalBase);
    }
    return fmt::format("exited with status {}", status);
  }

  const Engine engine_;
  const SeatFolder folder_;
  const std::filesystem::path socket_;
  const Confinement confinement_;
  std::unique_ptr<EngineStream> events_;
  std::unique_ptr<EngineStream> attached_;
  bool started_ = false;
  std::vector<std::thread> threads_;
  OutputLog output_;  // ReadOutput's alone, until it ends.

  std::mutex mutex_;
  std::condition_variable changed_;
  Status health_;                     // Docker's first failure.
  std::optional<std::string> limit_;  // The ending, if it passed a limit.
  std::optional<int> exit_status_;
  bool finishing_ = false;
  bool stopped_ = false;  // We closed its input.
  bool forced_ = false;   // We had the engine kill it.
  bool detached_ = false;
  bool no_more_events_ = false;
};

}  // namespace

Result<std::unique_ptr<Sandbox>> StartContainer(const Engine& engine,
                                                const nlohmann::json& settings, SeatFolder folder,
                                                std::filesystem::path socket,
                                                const Confinement& confinement) {
  auto container =
      std::make_unique<Container>(engine, std::move(folder), std::move(socket), confinement);
  ARENA_TRY(container->Start(settings));
  return container;
}

void RemoveContainer(const Engine& engine, const std::string& name) {
  std::ignore = engine.Call(fmt::format("DELETE /containers/{}?force=1&v=1", name));
}

}  // namespace arena
