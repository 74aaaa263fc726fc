#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <sys/types.h>

#include "game/clock.h"
#include "server/os/files.h"

namespace arena {

// A child process whose standard input and output are ours. It shares our standard error. When this
// object ends, its input is closed, and it is killed if it does not then end. It is sent SIGTERM if
// the thread that started it ends.
class Process {
 public:
  // `environment` holds NAME=VALUE entries to add.
  static Result<std::unique_ptr<Process>> Spawn(std::vector<std::string> command,
                                                std::vector<std::string> environment = {});
  ~Process();

  pid_t id() const { return id_; }

  // Queues text for its input. ReadLine sends it, so that neither process can block the other.
  void Write(std::string_view text) { unsent_ += text; }
  // Sends the queued text. Returns early if the child reads nothing for `idle_timeout`.
  void FlushInput(Duration idle_timeout);
  // Drops whatever the pipe cannot take at once.
  void CloseInput();

  enum class Silence { kEnded, kLate, kTooLong };
  // The next line without its newline, or why there is none.
  std::variant<std::string, Silence> ReadLine(Instant deadline = Instant::max(),
                                              size_t most_bytes = SIZE_MAX);

  // Waits for it to end, until `deadline`. Says how it did, as in "exited with status 1".
  std::optional<std::string> Wait(Instant deadline = Instant::max());
  bool succeeded() const { return status_ == 0; }

 private:
  Process(pid_t id, Descriptor input, Descriptor output)
      : id_(id), input_(std::move(input)), output_(std::move(output)) {}

  void SendSome();

  pid_t id_;
  std::optional<Descriptor> input_;
  Descriptor output_;
  std::string unsent_;
  std::string unread_;
  std::optional<int> status_;
};

// The path of the running program.
std::string OwnPath();

// Lets this process open as many files and connections as its hard limit allows.
void RaiseDescriptorLimit();

}  // namespace arena
