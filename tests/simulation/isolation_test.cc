// What one match does, or fails to do, ends that match and no other.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/limits.h"
#include "tests/simulation/world.h"
#include "tests/support/matches.h"

namespace arena::testing {
namespace {

using ::testing::HasSubstr;

// A learner that plays arm 0 for `move_count` rounds, and records how its match ended.
struct RecordingLearner final : Line<LearnerSide> {
  void SendWaiting(const std::string& /*room*/) override {}
  void SendStart(const Game& /*game*/, const std::string& /*file_summary*/) override {
    SendMove(1);
  }
  void SendResumed(Round /*next_round*/) override {}
  void SendNews(const LearnerSide::News& news) override {
    if (throws) throw std::bad_alloc();
    SendMove(news.round + 1);
  }
  void SendForfeit(const Forfeit& /*forfeit*/) override {}
  void ReadNext(size_t /*backlog*/) override {}
  void Conclude(const Report& report) override {
    outcome = report.outcome;
    end_time = scheduler->Now();
  }
  void Refuse(const Error& reason) override { ADD_FAILURE() << reason.message; }

  void SendMove(Round round) {
    if (round > move_count) return;
    scheduler->After({}, [=, this] { guest.lock()->Offer(*this, round, {.indices = {0}}); });
  }

  VirtualScheduler* scheduler = nullptr;
  Round move_count = 0;
  bool throws = false;
  std::weak_ptr<Guest<LearnerSide>> guest;
  Outcome outcome;
  Instant end_time;
};

class Isolation : public ::testing::Test {
 protected:
  static constexpr Round kRoundCount = 3;

  std::shared_ptr<RecordingLearner> JoinMatch(const std::string& team, Round move_count) {
    constexpr std::chrono::hours kLongTime{700};
    const auto learner = std::make_shared<RecordingLearner>();
    learner->scheduler = &scheduler_;
    learner->move_count = move_count;
    const GameRequest game = {.space = SpecOf("arms:n=2"),
                              .rounds = kRoundCount,
                              .lanes = 1,
                              .startup_time = kLongTime,
                              .return_time = kLongTime};
    server_.lobby().Join<LearnerSide>(
        learner, team, {.against = SpecOf("bernoulli"), .game = game, .secret = team},
        [&](const GuestPtr<LearnerSide>& guest) { learner->guest = guest; });
    return learner;
  }

  void RunAndCheckQuotas() {
    ASSERT_TRUE(scheduler_.Run());
    EXPECT_EQ(server_.quotas().InUse(Resource::kMemory), 0);
  }

  Rng rng_{Key::FromSeed(1), Role::kReferee, 0};
  VirtualScheduler scheduler_{rng_};
  std::vector<StoredMatch> disk_;
  Life server_{scheduler_, rng_, disk_, /*faulty_disk=*/false, {}};
};

TEST_F(Isolation, AnExceptionEndsOnlyItsMatch) {
  const auto failing = JoinMatch("red", kRoundCount);
  failing->throws = true;
  const auto other = JoinMatch("blue", kRoundCount);
  RunAndCheckQuotas();
  EXPECT_EQ(failing->outcome.ending, Ending::kInterrupted);
  EXPECT_THAT(failing->outcome.interruption, HasSubstr("bad_alloc"));
  EXPECT_EQ(other->outcome.rounds_played(), kRoundCount);
}

TEST_F(Isolation, IdlePracticeMatchesExpire) {
  const auto connected = JoinMatch("red", 0);
  const auto disconnected = JoinMatch("blue", 0);
  server_.lobby().Leave(disconnected->guest.lock(), *disconnected);
  RunAndCheckQuotas();
  EXPECT_THAT(connected->outcome.interruption, HasSubstr("expired"));
  EXPECT_NEAR(Seconds(connected->end_time - Instant()), Seconds(kIdleMatchTimeout), 1);
  EXPECT_THAT(disconnected->outcome.interruption, HasSubstr("no seat was connected"));
  EXPECT_NEAR(Seconds(disconnected->end_time - Instant()), Seconds(kMaxUnattendedTimeout) + 1, 1);
}

TEST_F(Isolation, RevocationReachesAMatchThatIsStillBeingBuilt) {
  const auto revoked = JoinMatch("red", 0);
  const auto other = JoinMatch("blue", kRoundCount);
  server_.lobby().EndTeamSessions("red", Invalid("revoked"));
  RunAndCheckQuotas();
  EXPECT_THAT(revoked->outcome.interruption, HasSubstr("access"));
  EXPECT_EQ(other->outcome.rounds_played(), kRoundCount);
}

}  // namespace
}  // namespace arena::testing
