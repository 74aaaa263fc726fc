// Runs teams' images in sealed containers. Only `arena worker` uses it.
#pragma once

#include <filesystem>
#include <functional>
#include <istream>
#include <memory>
#include <string>
#include <string_view>

#include "game/base/result.h"
#include "game/clock.h"
#include "server/docker/confinement.h"

namespace arena {

// Where a sealed bot finds its seat. The variable ARENA_SEAT holds it too.
inline constexpr std::string_view kSealedAddress = "unix:/arena/seat";

// What is left of a sealed bot.
struct Remains {
  std::string ending;  // Completes "the bot ...", as in "exited with status 1".
  std::string output;  // Its start and its end, if it was long. Any bytes.
};

// A running container, whose bot waits for Release. Destroying it removes the container, and so
// does the death of this process. One thread at a time.
class Sandbox {
 public:
  // How the bot ended by itself or at a limit, or else an error: Docker failed, or somebody outside
  // stopped the container.
  using OnEnd = std::function<void(const Result<std::string>& ending)>;

  virtual ~Sandbox() = default;

  // Where to listen. The bot sees the socket at kSealedAddress, and can change nothing beside it.
  // The path holds only in this process, and while the launcher lives.
  virtual std::filesystem::path socket_path() const = 0;
  // Starts the bot, once the socket is there. `on_end` is called at most once, from another thread,
  // and never after Finish has returned.
  virtual Status Release(OnEnd on_end) = 0;
  // Gives the bot `grace` to exit, and removes the container. An error means that Docker failed at
  // some time since the launch, so nothing that the bot did or failed to do may count.
  virtual Result<Remains> Finish(Duration grace) = 0;
};

// The holder of the Docker socket. Thread-safe. Its methods block, but never for good.
// An error is kInvalid if the image is at fault, and kUnavailable if Docker is.
class Launcher {
 public:
  // Opens the archive that FreezeImage wrote. A stream that fails must go bad, and not just end.
  using Fetch = std::function<Result<std::unique_ptr<std::istream>>()>;

  // It keeps its sockets under `folder`, which the engine must see at the same path, and which
  // several launchers may share. It needs no engine yet.
  static Result<std::unique_ptr<Launcher>> Open(const std::filesystem::path& folder);
  virtual ~Launcher() = default;

  // Checks that the engine answers and can enforce every limit, and clears away what dead
  // launchers left. At first, and after a failure, it also runs a test container. Cheap enough to
  // call every few seconds, from one thread.
  virtual Status Tend() = 0;
  // Calls `fetch` only if the engine lacks the image.
  virtual Result<std::unique_ptr<Sandbox>> Launch(const std::string& digest, const Fetch& fetch,
                                                  const Confinement& confinement) = 0;
};

}  // namespace arena
