#include "server/docker/launcher.h"

#include <atomic>
#include <future>

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "game/base/text.h"
#include "server/docker/container.h"
#include "server/docker/engine_support.h"
#include "server/docker/image_store.h"
#include "server/docker/json_fields.h"
#include "server/limits.h"

namespace arena {
namespace {

// Every sealed container has both: its launcher's folder, and the name of its own folder there.
constexpr const char* kFolderLabel = "bandit-arena.sealed";
constexpr const char* kSeatLabel = "bandit-arena.seat";
constexpr std::chrono::seconds kProbeRetryInterval{10};

nlohmann::json Ulimit(const char* name, uint64_t most) {
  return {{"Name", name}, {"Soft", most}, {"Hard", most}};
}

nlohmann::json HostSettings(const std::filesystem::path& mounted, const Confinement& confinement) {
  const nlohmann::json bind = {
      {"Type", "bind"}, {"Source", mounted.native()}, {"Target", "/arena"}, {"ReadOnly", true}};
  // Some runtimes unpack themselves into /tmp, and a bot can run code from its memory anyway.
  const std::string tmp = fmt::format("exec,size={}m,uid=65534,gid=65534", kSealedTmpMib);
  return {
      {"NetworkMode", "none"},
      {"IpcMode", "private"},
      {"CapDrop", {"ALL"}},
      {"SecurityOpt", {"no-new-privileges"}},
      {"ReadonlyRootfs", true},
      {"Mounts", nlohmann::json::array({bind})},
      {"Tmpfs", {{"/tmp", tmp}}},
      {"ShmSize", kSealedShmMib << 20},
      {"Memory", confinement.memory_mib << 20},
      {"MemorySwap", confinement.memory_mib << 20},
      {"PidsLimit", confinement.processes + 1},  // One is ours.
      {"CpuPeriod", 100'000},
      {"CpuQuota", confinement.cpu_percent * 1000},
      {"Ulimits", {Ulimit("nofile", kSealedOpenFiles), Ulimit("core", 0)}},
      {"LogConfig", {{"Type", "none"}}},
      {"Init", false},  // The engine's own, which it may add by default, can be signalled.
      {"AutoRemove", true},
  };
}

nlohmann::json ContainerSettings(const LoadedImage& image, const std::filesystem::path& parent,
                                 const SeatFolder& folder, const Confinement& confinement) {
  return {
      {"Image", image.id},
      {"Entrypoint", {"/arena/" + folder.init_name()}},
      {"Cmd", image.command},
      {"User", "65534:65534"},
      {"Env", {fmt::format("ARENA_SEAT={}", kSealedAddress), "HOME=/tmp"}},
      {"Labels", {{kFolderLabel, parent.native()}, {kSeatLabel, folder.name()}}},
      {"Healthcheck", {{"Test", {"NONE"}}}},
      {"StopSignal", "SIGKILL"},
      // The engine closes its input when our connection ends.
      {"OpenStdin", true},
      {"StdinOnce", true},
      {"HostConfig", HostSettings(parent / folder.mounted(), confinement)},
  };
}

// A socket that queues one connection, and never accepts it.
Result<Descriptor> ListenOnUnixSocket(const std::filesystem::path& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.native().copy(address.sun_path, sizeof address.sun_path - 1);
  Descriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (listener.number() >= 0 &&
      bind(listener.number(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
      listen(listener.number(), 1) == 0) {
    return listener;
  }
  return SystemError("cannot create a socket under --seats");
}

Error BlameDocker(const Error& error) { return {ErrorCode::kUnavailable, error.message}; }

// Whoever could write there could change what the engine mounts into a container.
Status MakeOwnFolder(const std::filesystem::path& folder) {
  ARENA_TRY(MakePrivateFolder(folder));
  struct stat facts{};
  if (stat(folder.c_str(), &facts) == 0 && facts.st_uid == geteuid() &&
      (facts.st_mode & (S_IWGRP | S_IWOTH)) == 0)
    return {};
  return Invalid("other users can write to {}; give --seats a folder of your own",
                 Quote(folder.native()));
}

class DockerLauncher final : public Launcher {
 public:
  explicit DockerLauncher(std::filesystem::path folder) : folder_(std::move(folder)) {}

  Status Tend() override {
    ARENA_TRY(MakeOwnFolder(folder_));  // Something may have swept it away.
    SeatFolder::ClearAbandoned(folder_);
    const Status tended = TendEngine();
    if (tended.ok()) return {};
    probe_passed_ = false;  // The engine that answers next may be a different one.
    return BlameDocker(tended.error());
  }

  // The engine's refusals do not say whose fault they are. The image is blamed only if it fails
  // twice, and the probe passes after each time.
  Result<std::unique_ptr<Sandbox>> Launch(const std::string& digest, const Fetch& fetch,
                                          const Confinement& confinement) override {
    const Result<Engine> engine = Engine::Connect();
    if (!engine.ok()) return BlameDocker(engine.error());
    for (bool first = true;; first = false) {
      const Result<LoadedImage> image = images_.Get(*engine, digest, fetch);
      if (!image.ok() && image.error().code == ErrorCode::kUnavailable) return image.error();
      auto sandbox = image.ok() ? Start(*engine, *image, confinement) : image.error();
      if (sandbox.ok()) return sandbox;
      const std::string& cause = sandbox.error().message;
      // A disk that is too full for this image may have room for an empty one.
      if (sandbox.error().code == ErrorCode::kOverLimit) return BlameDocker(sandbox.error());
      if (const Status probed = Probe(*engine, confinement); !probed.ok()) {
        probe_passed_ = false;
        return BlameDocker(probed.error());
      }
      if (!first) return Invalid("{}", cause);
    }
  }

 private:
  Status TendEngine() {
    const Engine engine = ARENA_TRY(Engine::Connect());
    const std::string ours = EngineFilter("label", kFolderLabel + ("=" + folder_.native()));
    const nlohmann::json containers = ARENA_TRY(engine.Call("GET /containers/json?all=1&" + ours));
    for (const nlohmann::json& container : containers) {
      std::error_code unknown;
      const std::filesystem::path seat = folder_ / TextOf(container, "Labels", kSeatLabel);
      if (!std::filesystem::exists(seat, unknown) && !unknown) {
        RemoveContainer(engine, TextOf(container, "Id"));
      }
    }
    ARENA_TRY(CheckEngineSupport(engine));
    if (probe_passed_) return {};
    if (last_probe_.ok() || std::chrono::steady_clock::now() >= next_probe_time_) {
      last_probe_ = Probe(engine, Confinement()).In("the test container failed");
      next_probe_time_ = std::chrono::steady_clock::now() + kProbeRetryInterval;
    }
    probe_passed_ = last_probe_.ok();
    return last_probe_;
  }

  Result<std::unique_ptr<Sandbox>> Start(const Engine& engine, const LoadedImage& image,
                                         const Confinement& confinement) const {
    SeatFolder seat = ARENA_TRY(SeatFolder::Make(folder_));
    const nlohmann::json settings = ContainerSettings(image, folder_, seat, confinement);
    std::filesystem::path socket = seat.short_path() / "seat";
    return StartContainer(engine, settings, std::move(seat), std::move(socket), confinement)
        .In("cannot start a container");
  }

  // Runs an empty image, whose first process connects to its seat's socket and finds no command.
  Status Probe(const Engine& engine, const Confinement& confinement) const {
    const std::string id = ARENA_TRY(ImportEmptyImage(engine));
    const Status probed = [&]() -> Status {
      std::promise<void> exited;
      const auto sandbox = ARENA_TRY(Start(engine, {id, {"none"}}, confinement));
      const Descriptor listener = ARENA_TRY(ListenOnUnixSocket(sandbox->socket_path()));
      std::future<void> exit = exited.get_future();
      ARENA_TRY(sandbox->Release([&](const Result<std::string>&) { exited.set_value(); }));
      if (exit.wait_for(kEnginePatience) == std::future_status::timeout)
        return Unavailable("Docker reported no exit within {}", FormatDuration(kEnginePatience));
      ARENA_TRY(sandbox->Finish(Duration::zero()));
      return {};
    }();
    std::ignore = engine.Call("DELETE /images/" + id + "?force=1");
    return probed;
  }

  const std::filesystem::path folder_;
  ImageStore images_;
  std::atomic<bool> probe_passed_ = false;
  // Only Tend uses these.
  Status last_probe_;
  Instant next_probe_time_;
};

}  // namespace

Result<std::unique_ptr<Launcher>> Launcher::Open(const std::filesystem::path& folder) {
  ARENA_TRY(MakeOwnFolder(folder));
  std::error_code error;
  std::filesystem::path whole = std::filesystem::canonical(folder, error);
  if (error) return Unavailable("cannot find {}: {}", Quote(folder.native()), error.message());
  return std::make_unique<DockerLauncher>(std::move(whole));
}

}  // namespace arena
