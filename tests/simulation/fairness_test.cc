// The real threads. Each test would hang if one share could hold another up.
#include <atomic>
#include <latch>
#include <thread>

#include <gtest/gtest.h>

#include "server/core/lobby.h"
#include "server/limits.h"
#include "tests/support/matches.h"

namespace arena::testing {
namespace {

unsigned Cores() { return std::max(2U, std::thread::hardware_concurrency()); }

TEST(Fairness, LongTasksOfOneShareLeaveThreadsForAnother) {
  const unsigned tasks = 10 * kSharesPerPool * Cores();
  std::atomic<unsigned> started = 0;
  std::latch served(1);
  std::latch release(1);
  std::latch finished(tasks);
  const auto scheduler = ThreadedScheduler::Create();
  for (unsigned i = 0; i < tasks; ++i) {
    scheduler->Post(Pool::kSlow, {"greedy"}, [&] {
      ++started;
      release.wait();
      finished.count_down();
    });
  }
  scheduler->Post(Pool::kSlow, {"polite"}, [&] { served.count_down(); });
  served.wait();
  EXPECT_LE(started, Cores());
  release.count_down();
  finished.wait();
  scheduler->Stop();
}

TEST(Fairness, ANewShareGoesBeforeTheBacklogsOfOthers) {
  const unsigned threads = kSharesPerPool * Cores();
  std::latch all_busy(threads);
  std::latch free_one(1);
  std::latch served(1);
  const auto scheduler = ThreadedScheduler::Create();
  for (unsigned i = 0; i < threads; ++i) {
    scheduler->Post(Pool::kHouse, {std::to_string(i % kSharesPerPool)}, [&, i] {
      all_busy.count_down();
      (i == 0 ? free_one : served).wait();
    });
  }
  for (unsigned i = 0; i < threads; ++i) {
    scheduler->Post(Pool::kHouse, {std::to_string(i % kSharesPerPool)}, [&] { served.wait(); });
  }
  all_busy.wait();
  scheduler->Post(Pool::kHouse, {"polite"}, [&] { served.count_down(); });
  free_one.count_down();
  served.wait();
  scheduler->Stop();
}

TEST(Fairness, PracticeCannotOccupyTheReservedThreads) {
  const unsigned thread_count = kSharesPerPool * Cores();
  std::latch all_busy(thread_count);
  std::latch served(1);
  const auto scheduler = ThreadedScheduler::Create();
  for (unsigned i = 0; i < thread_count; ++i) {
    scheduler->Post(Pool::kHouse, {std::to_string(i)}, [&] {
      all_busy.count_down();
      served.wait();
    });
  }
  all_busy.wait();
  scheduler->Post(Pool::kHouse, {"0", /*reserved=*/true}, [&] { served.count_down(); });
  served.wait();
  scheduler->Stop();
}

// A commit follows its solve on the same thread, so one that stalls stands for a long solve.
struct StallingLedger final : Ledger {
  struct Record final : MatchRecord {
    explicit Record(StallingLedger* staller) : staller(staller) {}

    void AddRound(const Decisions& /*decisions*/, const Costs& /*costs*/) override {}
    void AddForfeit(const Forfeit& /*forfeit*/) override {}
    Result<bool> Ready(const Task& /*wake*/) override { return true; }
    void Discard() override {}
    Status Commit(Report& /*report*/) override {
      if (staller == nullptr) return {};
      staller->all_stalled.count_down();
      staller->release.wait();
      return {};
    }

    StallingLedger* staller;
  };

  double DiskBytes(const Game& /*game*/) const override { return 0; }
  Result<std::unique_ptr<MatchRecord>> Open(const MatchFacts& facts) override {
    return std::make_unique<Record>(facts.game.costs->is_linear() ? nullptr : this);
  }
  Result<std::optional<Report>> FindBySeatKey(const std::string& /*key*/) override {
    return std::nullopt;
  }

  std::latch all_stalled{Cores()};
  std::latch release{1};
};

// A learner that leaves as soon as it has joined, and is still told the result.
struct Leaver final : Line<LearnerSide> {
  static std::shared_ptr<Leaver> Join(Lobby& lobby, std::string_view space,
                                      std::string_view against) {
    const auto line = std::make_shared<Leaver>();
    lobby.Join<LearnerSide>(
        line, "team", {.against = SpecOf(against), .game = {.space = SpecOf(space), .rounds = 3}},
        [&](const GuestPtr<LearnerSide>& guest) { guest->Lose(*line); });
    return line;
  }

  void SendWaiting(const std::string& /*room*/) override {}
  void SendStart(const Game& /*game*/, const std::string& /*file_summary*/) override {}
  void SendResumed(Round /*next_round*/) override {}
  void SendNews(const LearnerSide::News& /*news*/) override {}
  void SendForfeit(const Forfeit& /*forfeit*/) override {}
  void ReadNext(size_t /*backlog*/) override {}
  void Conclude(const Report& /*report*/) override { told.count_down(); }
  void Refuse(const Error& reason) override { ADD_FAILURE() << reason.message; }

  std::latch told{1};
};

TEST(Fairness, ATeamsSolvesHoldUpNoneOfItsOtherMatches) {
  StallingLedger ledger;
  Quotas quotas;
  const auto scheduler = ThreadedScheduler::Create();
  Lobby lobby(*scheduler, ledger, quotas, House());
  for (unsigned i = 0; i < Cores(); ++i) Leaver::Join(lobby, "ball:d=2", "quadratic");
  ledger.all_stalled.wait();
  Leaver::Join(lobby, "arms:n=2", "bernoulli")->told.wait();
  ledger.release.count_down();
  lobby.AwaitEmpty(std::chrono::minutes(1));
  scheduler->Stop();
  EXPECT_EQ(lobby.Count().matches, 0);
}

}  // namespace
}  // namespace arena::testing
