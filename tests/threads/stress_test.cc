// The lobby, matches, guests and the recorder on real threads, with lines that keep breaking. It is
// here for ThreadSanitizer: tests/simulation covers more faults, but runs on one thread.
#include <condition_variable>
#include <deque>
#include <fstream>
#include <thread>
#include <variant>

#include <gtest/gtest.h>
#include <spdlog/spdlog.h>

#include "client/player.h"
#include "game/limits.h"
#include "server/core/lobby.h"
#include "server/core/mailbox.h"
#include "server/transcript/recorder.h"
#include "server/transcript/replay.h"
#include "tests/support/matches.h"

namespace arena::testing {
namespace {

// Records each match in a file named by its id, and remembers reports for seats that come back
// late.
class FolderLedger final : public Ledger {
 public:
  explicit FolderLedger(Scheduler& scheduler) : scheduler_(scheduler) {
    std::filesystem::create_directories(folder_);
  }
  ~FolderLedger() override { std::filesystem::remove_all(folder_); }

  std::filesystem::path PathOf(const std::string& id) const { return folder_ / id; }

  double DiskBytes(const Game& game) const override { return TranscriptBytes(game); }

  Result<std::unique_ptr<MatchRecord>> Open(const MatchFacts& facts) override {
    const std::scoped_lock lock(mutex_);
    ids_[facts.learner.seat_key] = ids_[facts.adversary.seat_key] = facts.id;
    return RecordTranscript(PathOf(facts.id), facts, scheduler_);
  }

  Result<std::optional<Report>> FindBySeatKey(const std::string& key) override {
    const std::scoped_lock lock(mutex_);
    if (!ids_.contains(key)) return std::nullopt;
    std::ifstream file(PathOf(ids_[key]), std::ios::binary);
    return ARENA_TRY(VerifyTranscript(file));
  }

 private:
  Scheduler& scheduler_;
  const std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / fmt::format("arena-stress-{}", getpid());
  std::mutex mutex_;
  std::map<std::string, std::string> ids_;
};

// A line whose far end is the thread that calls Next.
template <class Side>
class QueueLine final : public Line<Side> {
 public:
  struct MayRead {};
  using Event = std::variant<MayRead, Game, Round, typename Side::News, Report, Error>;

  void SendWaiting(const std::string& /*room*/) override {}
  void SendStart(const Game& game, const std::string& /*file_summary*/) override { Push(game); }
  void SendResumed(Round next_round) override { Push(next_round); }
  void SendNews(const typename Side::News& news) override { Push(news); }
  void SendForfeit(const Forfeit& forfeit) override { Push(Invalid("{}", forfeit.Message())); }
  void ReadNext(size_t /*backlog*/) override { Push(MayRead()); }
  void Conclude(const Report& report) override { Push(report); }
  void Refuse(const Error& reason) override { Push(reason); }

  Event Next() {
    std::unique_lock lock(mutex_);
    pushed_.wait(lock, [this] { return !events_.empty(); });
    Event event = std::move(events_.front());
    events_.pop_front();
    return event;
  }

 private:
  void Push(Event event) {
    const std::scoped_lock lock(mutex_);
    events_.push_back(std::move(event));
    pushed_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable pushed_;
  std::deque<Event> events_;
};

// Plays one match on the calling thread, and drops its line at random.
template <class Side>
class FlakyBot {
 public:
  FlakyBot(Lobby& lobby, std::string_view spec, JoinRequest join)
      : lobby_(lobby),
        join_(std::move(join)),
        factory_(Must(House().Hire<Side>(SpecOf(spec), join_.defaults))) {
    join_.secret = fmt::format("the secret of {}", *join_.game.seed);
  }

  Result<Report> Play() {
    Connect();
    while (true) {
      const auto event = line_->Next();
      if (const auto* report = std::get_if<Report>(&event)) return *report;
      if (const auto* error = std::get_if<Error>(&event)) return *error;
      std::visit([this](const auto& content) { this->On(content); }, event);
      while (player_ && player_->ready()) player_->Act(moves_.emplace_back());
      if (may_send_ && next_ && *next_ <= moves_.size()) {
        may_send_ = false;
        guest_->Offer(*line_, *next_, moves_[*next_ - 1]);
        ++*next_;
      }
      if (player_ && guest_ && rng_.Chance(0.03)) Connect();
    }
  }

 private:
  // The old line is found broken on another thread, before or after the new one joins.
  void Connect() {
    const std::jthread breaking([this, guest = std::exchange(guest_, nullptr), line = line_] {
      if (guest) lobby_.Leave(guest, *line);
    });
    line_ = std::make_shared<QueueLine<Side>>();
    may_send_ = false;
    next_.reset();
    lobby_.Join<Side>(line_, "team", join_,
                      [this](const GuestPtr<Side>& guest) { guest_ = guest; });
  }

  void On(const Game& game) {
    player_ = Must(Player<Side>::Sit(factory_, game, key_));
    join_.heard = 0;
    next_ = 1;
  }
  void On(const typename Side::News& news) {
    join_.heard = RoundOf(news);
    player_->Hear(news);
  }
  void On(Round next) { next_ = next; }
  void On(typename QueueLine<Side>::MayRead /*event*/) { may_send_ = true; }
  void On(const auto& /*ending*/) {}

  Lobby& lobby_;
  JoinRequest join_;
  typename Side::Factory factory_;
  Key key_ = Key::FromSeed(*join_.game.seed);
  Rng rng_{key_, Side::kRole, kMaxLanes};
  std::shared_ptr<QueueLine<Side>> line_;
  GuestPtr<Side> guest_;
  std::optional<Player<Side>> player_;
  std::vector<typename Side::Move> moves_;
  std::optional<Round> next_;  // The round to send, once this line has been told.
  bool may_send_ = false;
};

template <class Side>
void PlayAndCheck(Lobby& lobby, const FolderLedger& ledger, JoinRequest join, bool against_house) {
  const char* adversary = *join.game.oblivious ? "bernoulli" : "best-response";
  const bool learns = Side::kSeat == Seat::kLearner;
  if (against_house) join.against = SpecOf(learns ? adversary : "exp3ix");
  const Result<Report> report = FlakyBot<Side>(lobby, learns ? "exp3ix" : adversary, join).Play();
  ASSERT_EQ(ErrorOf(report), "no error");
  EXPECT_EQ(report->outcome.ending, Ending::kCompleted);
  EXPECT_EQ(report->outcome.mean_regret(), PlayMatch("exp3ix", adversary, join.game).mean_regret());
  std::ifstream transcript(ledger.PathOf(report->id), std::ios::binary);
  EXPECT_EQ(ErrorOf(VerifyTranscript(transcript)), "no error");
}

TEST(Threads, MatchesOnBreakingLinesEndAsTheyDoInProcess) {
  spdlog::set_level(spdlog::level::off);
  Quotas quotas;
  const auto scheduler = ThreadedScheduler::Create();
  FolderLedger ledger(*scheduler);
  Lobby lobby(*scheduler, ledger, quotas, House());
  std::vector<std::jthread> bots;
  for (uint64_t seed = 0; seed < 12; ++seed) {
    // The wide games fill several chunks, and are slow enough to leave the posting thread.
    const JoinRequest join = {.room = std::to_string(seed),
                              .game = {.space = SpecOf(seed < 6 ? "arms:n=3" : "arms:n=500"),
                                       .oblivious = seed % 2 == 0,
                                       .rounds = 300,
                                       .lanes = 2,
                                       .record = true,
                                       .seed = seed}};
    const uint64_t house = seed % 3;
    if (house != 0) {
      bots.emplace_back(
          [&, join, house] { PlayAndCheck<LearnerSide>(lobby, ledger, join, house == 1); });
    }
    if (house != 1) {
      bots.emplace_back(
          [&, join, house] { PlayAndCheck<AdversarySide>(lobby, ledger, join, house == 0); });
    }
  }
  bots.clear();
  lobby.AwaitEmpty(std::chrono::minutes(1));
  scheduler->Stop();
  const auto [rooms, matches, guests] = lobby.Count();
  EXPECT_EQ(rooms + matches + guests, 0);
}

}  // namespace
}  // namespace arena::testing
