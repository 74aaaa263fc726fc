// The competition's background work recovers from one failure by itself.
#include <sstream>
#include <thread>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "client/entropy.h"
#include "game/base/name_key.h"
#include "server/competition/dispatcher.h"
#include "server/competition/marks.h"
#include "server/store/file_store.h"
#include "server/store/job_queue.h"
#include "server/store/match_store.h"
#include "tests/competition/sample_rules.h"
#include "tests/competition/simulated_entrant.h"

namespace arena::testing {
namespace {

using std::chrono::seconds;

// The test's own timeout bounds the wait.
void WaitUntil(const std::function<bool()>& condition) {
  while (!condition()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

size_t CountMatches(Competition& competition, FixtureKind kind) {
  return std::ranges::count(competition.CopyOfBook().played(), kind,
                            [](const auto& pair) { return pair.first.kind; });
}

TEST(Recovery, AMarkIsPlayedAgainAfterAFailedWrite) {
  Rules rules = MakeSampleRules(INT64_MAX, /*league=*/false);
  rules.learner_marks = {SpecOf("uniform")};
  const auto scheduler = ThreadedScheduler::Create();
  SimulatedDatabase database;
  bool has_failed = false;
  SimulatedConnection connection(database, *scheduler, [&] {
    const bool is_first_commit = database.matches.size() == 1 && !std::exchange(has_failed, true);
    return is_first_commit ? DatabaseFault::kFailure : DatabaseFault::kNone;
  });
  const auto competition = Must(Competition::Open(rules, connection, connection, *scheduler));
  std::jthread marks = PlayMarks(*competition, connection);
  WaitUntil([&] { return CountMatches(*competition, FixtureKind::kPanel) == 2; });
  marks = {};
  EXPECT_EQ(database.matches.size(), 3);
}

TEST(Recovery, AJobThatCannotBeDecodedBlocksNoOther) {
  const auto directory = std::filesystem::path(::testing::TempDir()) / FreshHex(8);
  Rules rules = MakeSampleRules(INT64_MAX, /*league=*/false);
  rules.phases[0].sealed = Confinement();
  const auto scheduler = ThreadedScheduler::Create();
  const auto database = Must(Database::Open(directory));
  const auto matches = Must(MatchStore::Recover(*database, *scheduler, {}));
  CompetitionStore store(*database);
  Must(store.Put({.id = "e", .phase = "graded", .rules = "sample", .team = "red", .image = "x"}));
  JobQueue queue(*database);
  Must(queue.Add("competition", {{.name = "qualifying e: first", .kind = "sealed", .task = "?"},
                                 {.name = "unknown", .kind = "sealed", .task = "?"}}));
  while (std::optional<Job> job = Must(queue.Take({"sealed"}, seconds(60)))) {
    job->problem = "the job is damaged";
    Must(queue.End(*job));
  }

  const auto competition = Must(Competition::Open(rules, store, *matches, *scheduler));
  Must(competition->RecordAct({.by = "admin", .verb = "add", .subject = "blue"}));
  FileStore files(*database);
  std::istringstream archive("archive");
  const EntryRecord blue =
      Must(competition->Seal("admin", {.team = "blue", .image = "y"}, archive, files));
  std::jthread dispatcher = DispatchSealedMatches(*competition, *matches);
  WaitUntil([&] {
    return Must(queue.Names("competition")).contains("qualifying " + blue.id + ": first");
  });
  dispatcher = {};
  EXPECT_TRUE(Must(queue.Ended("competition")).empty());
  EXPECT_THAT(competition->CopyOfBook().failed(), ::testing::SizeIs(1));
  std::filesystem::remove_all(directory);
}

TEST(Recovery, AVoidedLeagueMatchIsPlayedAgainHoweverOften) {
  Rng rng(Key::FromSeed(1), Role::kReferee, 0);
  VirtualScheduler real_time(rng);
  SimulatedDatabase database = {
      .acts = {{.verb = "add", .subject = "red"}, {.verb = "add", .subject = "blue"}}};
  SimulatedServer server(MakeSampleRules(INT64_MAX, /*league=*/true), database, real_time);
  const EntrantEnvironment environment = {real_time, rng,
                                          [&]() -> SimulatedServer& { return server; },
                                          std::chrono::milliseconds(1), 0};
  SimulatedEntrant<LearnerSide> learner(environment, "red", Behaviour::kCompliant);
  SimulatedEntrant<AdversarySide> adversary(environment, "blue", Behaviour::kCompliant);
  learner.Start({});
  adversary.Start({});
  for (int i = 1; i <= 6; ++i) {
    real_time.After(i * seconds(5), [&] {
      EXPECT_EQ(CountMatches(server.competition(), FixtureKind::kLeague), 2);
      const std::string id = database.matches.back().report.id;
      Must(server.competition().RecordAct({.verb = "void", .subject = id}));
    });
  }
  real_time.After(seconds(60), [&] { server.Crash(); });
  EXPECT_TRUE(real_time.Run());
}

TEST(EntrySessions, ABotThatKeepsAskingAndDoesNotPlayLosesItsExcuse) {
  for (const int poll_count : {2, 3}) {
    EntrySessions sessions;
    const EntryRecord entry = {.id = "e", .phase = "graded"};
    sessions.RecordContact(entry, Instant());
    sessions.RecordOutage(Instant());
    for (int i = 0; i < poll_count; ++i) sessions.RecordOffer(entry.id, Instant(i * seconds(20)));
    sessions.EndSessions(Instant(), [](auto&) { return false; }, [](auto&) { return true; });
    EXPECT_EQ(sessions.unstored_statuses().at("e"),
              poll_count == 2 ? EntryStatus::kExcused : EntryStatus::kIdle);
  }
}

TEST(NameKey, IgnoresCaseSpacesAndUnicodeEncoding) {
  EXPECT_EQ(GetNameKey("Caf\u00e9 Noir"), GetNameKey("CAFE\u0301\u00a0noir"));
  EXPECT_EQ(GetNameKey("Stra\u00dfe"), GetNameKey("STRASSE"));
  EXPECT_NE(GetNameKey("Caf\u00e9"), GetNameKey("Cafe"));
}

}  // namespace
}  // namespace arena::testing
