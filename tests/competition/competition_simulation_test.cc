// Whole competitions under seeded faults of the server. A seed and a commit repeat a failure.
#include <list>

#include <gtest/gtest.h>
#include <sodium.h>
#include <spdlog/spdlog.h>

#include "tests/competition/sample_rules.h"
#include "tests/competition/simulated_entrant.h"

namespace arena::testing {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr seconds kDeadline{60};
constexpr seconds kMaxStartTime{45};  // Without a fault, an entry then ends before the deadline.
constexpr seconds kRecoveryTime{15};  // Enough to play a whole entry.
constexpr seconds kMaxFaultDuration{70};
constexpr seconds kEndTime{160};

// While it lives, ids and keys come from `rng` and not from the operating system.
class SeededEntropy {
 public:
  explicit SeededEntropy(Rng& rng) {
    source_ = &rng;
    static randombytes_implementation implementation = {
        .implementation_name = [] { return "seeded"; },
        .random = [] { return static_cast<uint32_t>(source_->Bits64()); },
        .buf =
            [](void* buffer, size_t size) {
              std::generate_n(static_cast<uint8_t*>(buffer), size,
                              [] { return source_->Below(256); });
            }};
    EXPECT_GE(sodium_init(), 0);
    randombytes_set_implementation(&implementation);
  }
  ~SeededEntropy() { randombytes_set_implementation(&randombytes_sysrandom_implementation); }

 private:
  static inline Rng* source_ = nullptr;
};

enum class ServerFault {
  kStall,
  kThrottling,
  kRestart,
  kDatabaseOutage,
  kFlakyDatabase,
  kFull,
  kClockJump
};

class CompetitionSimulation {
 public:
  explicit CompetitionSimulation(uint64_t seed)
      : rng_(Key::FromSeed(seed), Role::kReferee, 0),
        rules_(MakeSampleRules(kDeadline.count(), /*league=*/rng_.Chance(0.3))) {
    StartServer();
    for (int i = 0; i < 4; ++i) AddTeam("team " + std::to_string(i));
    for (uint32_t i = 0, fault_count = rng_.Below(6); i < fault_count; ++i) {
      const auto fault = static_cast<ServerFault>(rng_.Below(7));
      real_time_.After(DrawDuration(kDeadline + seconds(5)), [=, this] { InjectFault(fault); });
    }
    for (int i = 0; i < 3; ++i)
      real_time_.After(DrawDuration(kEndTime), [this] { CheckRestart(); });
    for (Duration time = seconds(1); time < kEndTime; time += seconds(1))
      real_time_.After(time, [this] { CheckExport(); });
  }

  // Counts what happened to the entries in `outcome_counts`.
  void RunAndCheck(std::map<std::string, int>& outcome_counts) {
    real_time_.After(kEndTime, [&] {
      CheckRestart();
      CheckStandings(outcome_counts);
      server().Crash();
      for (auto& learner : learners_) learner.Stop();
      for (auto& adversary : adversaries_) adversary.Stop();
    });
    ASSERT_TRUE(real_time_.Run()) << "the simulation did not end";
    CheckStoredMatches(outcome_counts);
  }

 private:
  SimulatedServer& server() { return servers_.back(); }
  Duration now() { return real_time_.GetUptime(); }
  Duration DrawDuration(Duration max) { return milliseconds(rng_.Below(max / milliseconds(1))); }

  void AddTeam(const std::string& team) {
    const auto behaviour = static_cast<Behaviour>(rng_.Chance(0.3) ? 1 + rng_.Below(2) : 0);
    behaviours_[team] = behaviour;
    Must(server().competition().RecordAct({.by = kRosterActor, .verb = "add", .subject = team}));
    const Duration start_time = DrawDuration(kMaxStartTime);
    if (behaviours_.size() % 2 == 0) {
      learners_.emplace_back(environment_, team, behaviour).Start(start_time);
    } else {
      adversaries_.emplace_back(environment_, team, behaviour).Start(start_time);
    }
  }

  void StartServer() {
    servers_.emplace_back(rules_, database_, real_time_).InjectDatabaseFaults([this] {
      if (now() < outage_end_) return DatabaseFault::kFailure;
      if (now() >= flakiness_end_ || rng_.Chance(0.7)) return DatabaseFault::kNone;
      return rng_.Chance(0.5) ? DatabaseFault::kFailure : DatabaseFault::kHiddenSuccess;
    });
  }

  void InjectFault(ServerFault fault) {
    const Duration duration = DrawDuration(rng_.Chance(0.5) ? seconds(3) : kMaxFaultDuration);
    SimulatedServer& target = server();
    if (target.crashed()) return;
    if (fault != ServerFault::kClockJump) fault_end_ = std::max(fault_end_, now() + duration);
    switch (fault) {
      case ServerFault::kStall:
        return target.scheduler().Stall(duration);
      case ServerFault::kThrottling:
        for (Duration start{}; start + seconds(1) < duration; start += seconds(1))
          real_time_.After(start, [&target] { target.scheduler().Stall(milliseconds(700)); });
        return;
      case ServerFault::kRestart:
        target.Crash();
        return real_time_.After(duration, [this] { StartServer(); });
      case ServerFault::kDatabaseOutage:
        outage_end_ = std::max(outage_end_, now() + duration);
        return;
      case ServerFault::kFlakyDatabase:
        flakiness_end_ = std::max(flakiness_end_, now() + duration);
        return;
      case ServerFault::kFull: {
        Quotas& quotas = target.quotas();
        const double free_bytes =
            quotas.allowances()[Resource::kMemory].in_all - quotas.InUse(Resource::kMemory);
        return real_time_.After(
            duration, [lease = Must(quotas.TakeReserved(Resource::kMemory, free_bytes))] {});
      }
      case ServerFault::kClockJump:
        target.scheduler().SetWallClockError(std::chrono::hours(rng_.Chance(0.7) ? 2 : -2));
        return real_time_.After(duration, [&target] { target.scheduler().SetWallClockError({}); });
    }
  }

  bool IsServing() { return !server().crashed() && !server().scheduler().is_stalled(); }

  // Nothing is revealed before the deadline, and an export that says `closed` never changes.
  void CheckExport() {
    if (!IsServing()) return;
    Competition& competition = server().competition();
    if (now() < kDeadline) {
      EXPECT_FALSE(competition.Revealed({.phase = "graded", .kind = FixtureKind::kPanel}));
      return;
    }
    const Result<std::string> exported = competition.ExportStandings();
    if (!exported.ok()) {
      EXPECT_FALSE(final_export_) << exported.error().message;
      return;
    }
    EXPECT_EQ(exported->find(",open\n"), std::string::npos);
    EXPECT_EQ(*exported, final_export_.value_or(*exported));
    final_export_ = *exported;
  }

  // A second server, started now on a copy of the database, must give the same standings.
  void CheckRestart() {
    if (!IsServing() || !server().competition().Update().ok()) return;
    const std::shared_ptr<const Standings> before = server().competition().Current();
    if (before->states[0] == PhaseState::kClosing) return;  // It is not exported.
    SimulatedDatabase copy = database_;
    ProcessScheduler scheduler(real_time_);
    SimulatedConnection connection(copy, scheduler, [] { return DatabaseFault::kNone; });
    const auto restarted = Must(Competition::Open(rules_, connection, connection, scheduler));
    EXPECT_EQ(BoardsCsv(restarted->Current()->boards), BoardsCsv(before->boards));
  }

  void CheckStandings(std::map<std::string, int>& outcome_counts) {
    ASSERT_TRUE(final_export_) << "the phase did not close";
    const bool had_time = fault_end_ + kRecoveryTime < kDeadline;
    size_t row_count = 0;
    for (const Board& board : server().competition().Current()->boards) {
      for (const BoardRow& row : board.rows) {
        SCOPED_TRACE(row.team);
        const Behaviour behaviour = behaviours_.at(row.team);
        EXPECT_LE(row.entries, 1);
        if (behaviour == Behaviour::kCompliant) {
          EXPECT_EQ(row.forfeits, 0);
        }
        if (board.league) continue;
        ++row_count;
        ++outcome_counts[!row.score ? "excused" : (row.forfeits > 0 ? "forfeited" : "ranked")];
        if (behaviour == Behaviour::kLate && row.score) {
          EXPECT_EQ(row.forfeits, 2);
        }
        if (behaviour == Behaviour::kAbandoning && row.score) {
          EXPECT_GE(row.forfeits, 1);
        }
        if (behaviour == Behaviour::kAbandoning ? fault_end_ == Duration() : had_time) {
          EXPECT_TRUE(row.score);
        }
      }
    }
    // A team has no entry only if the server could not take one until the deadline.
    EXPECT_EQ(row_count, had_time ? behaviours_.size() : database_.entries.size());
  }

  void CheckStoredMatches(std::map<std::string, int>& outcome_counts) {
    for (const auto& [id, entry] : database_.entries) EXPECT_EQ(entry.number, 1) << entry.team;
    for (const auto& [seat_keys, report, ended] : database_.matches) {
      const bool interrupted = report.outcome.ending == Ending::kInterrupted;
      ++outcome_counts[interrupted ? "interrupted" : std::string(Name(report.fixture->kind))];
      for (const Seat seat : {Seat::kLearner, Seat::kAdversary}) {
        const auto& team = seat == Seat::kLearner ? report.learner_team : report.adversary_team;
        if (team.empty()) continue;
        const Forfeit* forfeit = report.outcome.ForfeitOf(seat);
        const bool late =
            behaviours_.at(team) == Behaviour::kLate && report.fixture->kind == FixtureKind::kPanel;
        if (!late || !interrupted) {
          EXPECT_EQ(forfeit != nullptr, late) << (forfeit != nullptr ? forfeit->Message() : team);
        }
      }
    }
  }

  Rng rng_;
  SeededEntropy entropy_{rng_};
  VirtualScheduler real_time_{rng_};
  const Rules rules_;
  SimulatedDatabase database_;
  std::list<SimulatedServer> servers_;
  // A bot's thinking, one reconnection and the network's delays fit in kSampleMoveTime.
  const EntrantEnvironment environment_ = {
      .real_time = real_time_,
      .rng = rng_,
      .get_server = [this]() -> SimulatedServer& { return server(); },
      .max_think_time = milliseconds(400),
      .disconnect_probability = 0.05};
  std::map<std::string, Behaviour> behaviours_;
  std::list<SimulatedEntrant<LearnerSide>> learners_;
  std::list<SimulatedEntrant<AdversarySide>> adversaries_;

  Duration fault_end_{};  // Of the last fault that keeps the server from playing.
  Duration outage_end_{};
  Duration flakiness_end_{};
  std::optional<std::string> final_export_;
};

TEST(CompetitionSimulation, NoFaultOfTheServerBecomesAGrade) {
  spdlog::set_level(spdlog::level::off);
  const uint64_t count = GetSimulationCount(400);
  std::map<std::string, int> outcome_counts;
  for (uint64_t seed = 0; seed < count && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    CompetitionSimulation(seed).RunAndCheck(outcome_counts);
  }
  for (const char* outcome : {"ranked", "forfeited", "excused", "interrupted", "league"}) {
    EXPECT_GT(outcome_counts[outcome], 0) << outcome;
    fmt::print("{}: {}\n", outcome, outcome_counts[outcome]);
  }
}

}  // namespace
}  // namespace arena::testing
