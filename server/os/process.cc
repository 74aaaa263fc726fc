#include "server/os/process.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <thread>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "game/base/text.h"

namespace arena {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

struct Pipe {
  Descriptor read;
  Descriptor write;
};

Result<Pipe> NewPipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return SystemError("cannot make a pipe");
  return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

std::vector<char*> NullTerminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

int MillisecondsUntil(Instant deadline) {
  const auto left = std::chrono::ceil<milliseconds>(deadline - steady_clock::now());
  return static_cast<int>(std::clamp<int64_t>(left.count(), 0, 60'000));
}

}  // namespace

Result<std::unique_ptr<Process>> Process::Spawn(std::vector<std::string> command,
                                                std::vector<std::string> environment) {
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  const std::vector<char*> arguments = NullTerminated(command);
  const std::vector<char*> variables = NullTerminated(environment);
  Pipe input = ARENA_TRY(NewPipe());
  Pipe output = ARENA_TRY(NewPipe());
  Pipe failure = ARENA_TRY(NewPipe());  // A successful exec closes it; a failed one sends errno.
  std::signal(SIGPIPE, SIG_IGN);        // The child may end at any moment.

  const pid_t id = fork();
  if (id < 0) return SystemError("cannot start a process");
  if (id == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    std::signal(SIGPIPE, SIG_DFL);
    dup2(input.read.number(), STDIN_FILENO);
    dup2(output.write.number(), STDOUT_FILENO);
    execvpe(arguments[0], arguments.data(), variables.data());
    _exit(write(failure.write.number(), &errno, sizeof errno) < 0 ? 126 : 127);
  }
  fcntl(input.write.number(), F_SETFL, O_NONBLOCK);
  std::unique_ptr<Process> process(new Process(id, std::move(input.write), std::move(output.read)));
  {
    const Descriptor ours = std::move(failure.write);
  }
  int cause = 0;
  if (TEMP_FAILURE_RETRY(read(failure.read.number(), &cause, sizeof cause)) <= 0) return process;
  errno = cause;
  return SystemError("cannot run " + Quote(command[0]));
}

Process::~Process() {
  CloseInput();
  for (const int signal : {SIGTERM, SIGKILL}) {
    if (Wait(steady_clock::now() + milliseconds(1000))) return;
    kill(id_, signal);
  }
  Wait();
}

void Process::SendSome() {
  if (unsent_.empty() || !input_) return;
  const ssize_t sent = write(input_->number(), unsent_.data(), unsent_.size());
  if (sent >= 0) unsent_.erase(0, sent);
  if (sent < 0 && errno == EPIPE) unsent_.clear();
}

void Process::FlushInput(Duration idle_timeout) {
  for (SendSome(); input_ && !unsent_.empty(); SendSome()) {
    pollfd input = {input_->number(), POLLOUT};
    const Instant deadline = steady_clock::now() + idle_timeout;
    if (TEMP_FAILURE_RETRY(poll(&input, 1, MillisecondsUntil(deadline))) <= 0) return;
  }
}

void Process::CloseInput() {
  SendSome();
  unsent_.clear();
  input_.reset();
}

std::variant<std::string, Process::Silence> Process::ReadLine(Instant deadline, size_t most_bytes) {
  for (size_t searched = 0;;) {
    SendSome();
    if (const size_t end = unread_.find('\n', searched); end != std::string::npos) {
      std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      return line;
    }
    searched = unread_.size();
    if (searched > most_bytes) return Silence::kTooLong;

    const int input = unsent_.empty() || !input_ ? -1 : input_->number();
    std::array<pollfd, 2> pipes = {{{output_.number(), POLLIN}, {input, POLLOUT}}};
    poll(pipes.data(), pipes.size(), MillisecondsUntil(deadline));
    if (pipes[0].revents == 0) {
      if (steady_clock::now() >= deadline) return Silence::kLate;
      continue;
    }
    std::array<char, 1 << 16> block;
    const ssize_t got = TEMP_FAILURE_RETRY(read(output_.number(), block.data(), block.size()));
    if (got <= 0 && unread_.empty()) return Silence::kEnded;
    if (got <= 0) return std::exchange(unread_, {});
    unread_.append(block.data(), got);
  }
}

std::optional<std::string> Process::Wait(Instant deadline) {
  for (int status = 0; !status_; std::this_thread::sleep_for(milliseconds(1))) {
    if (waitpid(id_, &status, WNOHANG) != 0) status_ = status;
    if (!status_ && steady_clock::now() >= deadline) return std::nullopt;
  }
  if (WIFSIGNALED(*status_)) return fmt::format("was killed by signal {}", WTERMSIG(*status_));
  return fmt::format("exited with status {}", WEXITSTATUS(*status_));
}

std::string OwnPath() { return std::filesystem::read_symlink("/proc/self/exe"); }

void RaiseDescriptorLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace arena
