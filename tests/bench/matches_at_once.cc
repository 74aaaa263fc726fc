// Plays one-lane matches of exp3ix against bernoulli on a server, and watches them all for a while.
// The bots share one thread, or have a process each. Prints as JSON their total rounds a second,
// the slowest match's rounds over the mean, and the 99th percentile of the time between rounds.
// Usage: matches_at_once ADDRESS COUNT house|remote thread|processes
#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <list>
#include <numeric>
#include <thread>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "adversaries/adversaries.h"
#include "client/learners/learners.h"
#include "client/remote.h"
#include "game/limits.h"
#include "tests/bench/queued_seat.h"

namespace arena {
namespace {

constexpr size_t kMostMatches = 1000;
constexpr size_t kLongestMicroseconds = 1'000'000;
constexpr std::chrono::seconds kWatchTime{1};
constexpr unsigned kBotSeconds = 60;

// Shared by all the processes.
struct Tally {
  std::atomic<size_t> starting;
  std::atomic<bool> watching;
  std::array<std::atomic<uint64_t>, kMostMatches> rounds;
  std::array<std::atomic<uint32_t>, kLongestMicroseconds + 1> rounds_by_microseconds;
};

template <class Play>
pid_t ForkBot(Play play) {
  const pid_t child = fork();
  ARENA_CHECK(child >= 0);
  if (child > 0) return child;
  alarm(kBotSeconds);
  const Result<Report> report = play();
  fmt::print(stderr, "{}\n", report.ok() ? "a match ended early" : report.error().message);
  _exit(1);
}

struct Crowd {
  std::string address;
  size_t matches = 0;
  bool remote = false;  // The adversaries too.
  bool one_thread = false;

  PlayOptions OptionsOf(size_t match) const {
    PlayOptions options = {.server = {address}, .join = {.game = {.rounds = kMaxRounds}}};
    if (remote) {
      options.join.room = fmt::format("match {}", match);
    } else {
      options.join.against = Spec{"bernoulli"};
    }
    return options;
  }

  // The same, for the seat that keeps the tally.
  PlayOptions OptionsOf(size_t match, Tally& tally) const {
    PlayOptions options = OptionsOf(match);
    options.on_round = [this, match, &tally, last = Instant()](Round round) mutable {
      const Instant now = std::chrono::steady_clock::now();
      const size_t took = (now - std::exchange(last, now)) / std::chrono::microseconds(1);
      if (round == 1) --tally.starting;
      // Or the first matches would take the processor from those that have yet to start.
      while (!one_thread && tally.starting > 0) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
      }
      if (!tally.watching) return;
      ++tally.rounds[match];
      ++tally.rounds_by_microseconds[std::min(took, kLongestMicroseconds)];
    };
    return options;
  }
};

std::vector<pid_t> ForkCrowd(const Crowd& crowd, Tally& tally) {
  const LearnerFactory learner = HouseLearner({"exp3ix"}).Take();
  const AdversaryFactory adversary = HouseAdversary({"bernoulli"}).Take().factory;
  const auto play_all = [&]() -> Result<Report> {
    grpc::CompletionQueue queue;
    std::list<QueuedSeat<LearnerSide>> learners;
    std::list<QueuedSeat<AdversarySide>> adversaries;
    for (size_t match = 0; match < crowd.matches; ++match) {
      learners.emplace_back(learner, crowd.OptionsOf(match, tally), queue);
      if (crowd.remote) adversaries.emplace_back(adversary, crowd.OptionsOf(match), queue);
    }
    void* tag = nullptr;
    for (bool ok = false;; (*static_cast<std::function<void()>*>(tag))()) {
      ARENA_CHECK(queue.Next(&tag, &ok) && ok);
    }
  };
  if (crowd.one_thread) return {ForkBot(play_all)};
  std::vector<pid_t> bots;
  for (size_t match = 0; match < crowd.matches; ++match) {
    bots.push_back(ForkBot([&] { return PlayLearner(learner, crowd.OptionsOf(match, tally)); }));
    if (!crowd.remote) continue;
    bots.push_back(ForkBot([&] { return PlayAdversary(adversary, crowd.OptionsOf(match)); }));
  }
  return bots;
}

void PrintTally(const Tally& tally, size_t matches, double seconds) {
  const std::vector<double> rounds(tally.rounds.begin(), tally.rounds.begin() + matches);
  const double total = std::accumulate(rounds.begin(), rounds.end(), 0.0);
  size_t p99 = 0;
  for (double quicker = 0; (quicker += tally.rounds_by_microseconds[p99]) < 0.99 * total;) ++p99;
  fmt::print("{{\"rate\": {}, \"slowest_share\": {}, \"p99_ms\": {}}}\n", total / seconds,
             std::ranges::min(rounds) * matches / total, p99 / 1e3);
}

// False if a bot stopped.
bool Watch(const Crowd& crowd) {
  void* memory =
      mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  ARENA_CHECK(memory != MAP_FAILED);
  Tally& tally = *new (memory) Tally{.starting = crowd.matches};
  const std::vector<pid_t> bots = ForkCrowd(crowd, tally);
  const auto all_alive = [] { return waitpid(-1, nullptr, WNOHANG) == 0; };
  bool alive = true;
  do {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    alive = all_alive();
  } while (alive && tally.starting > 0);
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  const Instant start = std::chrono::steady_clock::now();
  tally.watching = true;
  std::this_thread::sleep_for(kWatchTime);
  tally.watching = false;
  const double seconds = Seconds(std::chrono::steady_clock::now() - start);
  alive = alive && all_alive();
  for (const pid_t bot : bots) {
    if (waitpid(bot, nullptr, WNOHANG) == 0) kill(bot, SIGKILL);
  }
  while (wait(nullptr) > 0) {
  }
  if (alive) PrintTally(tally, crowd.matches, seconds);
  return alive;
}

}  // namespace
}  // namespace arena

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const size_t matches = words.size() == 4 ? arena::ParseCount(words[1]).value_or(0) : 0;
  if (matches == 0 || matches > arena::kMostMatches) {
    fmt::print(stderr, "usage: matches_at_once ADDRESS COUNT house|remote thread|processes\n");
    return 2;
  }
  return arena::Watch({words[0], matches, words[2] == "remote", words[3] == "thread"}) ? 0 : 1;
}
