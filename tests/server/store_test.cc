// Every test runs on SQLite, and on PostgreSQL too if ARENA_TEST_POSTGRES holds a URL.
#include <future>
#include <sstream>

#include <gmock/gmock.h>
#include <soci/soci.h>

#include "client/entropy.h"
#include "server/store/bot_logs.h"
#include "server/store/competition_store.h"
#include "server/store/file_store.h"
#include "server/store/job_queue.h"
#include "server/store/match_store.h"
#include "server/store/token_store.h"
#include "tests/support/matches.h"

namespace arena::testing {
namespace {

constexpr Duration kLongLease = std::chrono::hours(1);
constexpr Duration kSpentLease = -std::chrono::seconds(1);

std::vector<std::string> DatabasesAtHand() {
  if (std::getenv("ARENA_TEST_POSTGRES") == nullptr) return {"sqlite"};
  return {"sqlite", "postgres"};
}

class Store : public ::testing::TestWithParam<std::string> {
 protected:
  Store() {
    if (GetParam() == "postgres") {
      const std::string url = std::getenv("ARENA_TEST_POSTGRES");
      const std::string schema = "test_" + FreshHex(8);
      Done(Must(Database::Join(url))->Transact([&](soci::session& sql) {
        sql << "CREATE SCHEMA " << schema;
        return Status();
      }));
      location_ = url + "?options=-csearch_path%3D" + schema;
    }
  }

  // Each is a connection of its own, as another process would have.
  std::unique_ptr<Database> Connect() const { return Must(Database::Join(location_)); }

  static void Done(const Status& status) { ASSERT_TRUE(status.ok()) << status.error().message; }
  static bool Denied(const Status& status) {
    return !status.ok() && status.error().code == ErrorCode::kDenied;
  }
  static Job TakeOne(JobQueue& queue, Duration lease) {
    return Must(queue.Take({"k"}, lease)).value_or(Job{.name = "nothing"});
  }
  static Database::Work Storing(const std::string& id) {
    return [id](soci::session& sql) {
      InsertEnded(sql,
                  {.id = id, .learner_team = "red", .outcome = {.curve = {{}}}, .ended_at = 1});
      return Status();
    };
  }
  static size_t CountMatches(Database& database) {
    long long count = 0;
    Done(database.Transact([&](soci::session& sql) {
      sql << "SELECT COUNT(*) FROM matches", soci::into(count);
      return Status();
    }));
    return count;
  }

 private:
  TemporaryPath folder_ = Must(TemporaryPath::NewFolder());
  std::string location_ = folder_.path() / "a folder's name";
};

TEST_P(Store, JobsComeInOrderWithTheUrgentFirstAndOnlyOfTheKindsAskedFor) {
  const auto database = Connect();
  JobQueue queue(*database);
  const std::string bytes("\0\xff'", 3);
  Done(queue.Add("b", {{.name = "other", .kind = "x"}, {.name = "1", .kind = "k", .task = bytes}}));
  Done(queue.Add("b", {{.name = "1", .kind = "k"}, {.name = "2", .kind = "k", .urgent = true}}));
  EXPECT_EQ(TakeOne(queue, kLongLease).name, "2");
  EXPECT_EQ(TakeOne(queue, kLongLease).task, bytes);
  EXPECT_EQ(TakeOne(queue, kLongLease).name, "nothing");
  EXPECT_THAT(Must(queue.Names("b")), ::testing::ElementsAre("1", "2", "other"));
}

TEST_P(Store, AStaleWorkerCanWriteNothing) {
  const auto database = Connect();
  JobQueue queue(*database);
  FileStore files(*database);
  Done(queue.Add("b", {{.name = "1", .kind = "k"}}));
  Job stale = TakeOne(queue, kSpentLease);
  Job fresh = TakeOne(queue, kLongLease);
  ASSERT_EQ(fresh.attempt, 2);

  std::istringstream content("stale");
  EXPECT_TRUE(Denied(files.Put("f", content, queue.Holding(stale, kLongLease))));
  EXPECT_TRUE(Denied(queue.Release(stale, Duration())));
  EXPECT_TRUE(Denied(queue.End(stale, Storing("stale"))));
  EXPECT_FALSE(Must(files.Has("f")));
  EXPECT_EQ(CountMatches(*database), 0);

  fresh.outcome = "fresh";
  Done(queue.End(fresh, Storing("fresh")));
  EXPECT_TRUE(Denied(queue.End(fresh, Storing("twice"))));
  EXPECT_EQ(CountMatches(*database), 1);
  EXPECT_EQ(Must(queue.Ended("b")).at(0).outcome, "fresh");
}

TEST_P(Store, AStaleWorkersExcuseSurvivesTheNextHoldersRelease) {
  const auto database = Connect();
  JobQueue queue(*database);
  Done(queue.Add("b", {{.name = "1", .kind = "k"}}));
  const Job stale = TakeOne(queue, kSpentLease);
  const Job current = TakeOne(queue, kLongLease);
  Done(queue.Excuse(stale));
  Done(queue.Release(current, kSpentLease, /*excused=*/true));
  const Job third = TakeOne(queue, kLongLease);
  EXPECT_EQ(third.attempt, 3);
  EXPECT_EQ(third.excused, 2);
}

TEST_P(Store, AJobThatCannotBeDecodedIsReturnedWithTheOthers) {
  const auto database = Connect();
  JobQueue queue(*database);
  Done(queue.Add("b", {{.name = "1", .kind = "k"}, {.name = "2", .kind = "k"}}));
  Done(database->Transact([](soci::session& sql) {
    sql << "UPDATE jobs SET task = '!' WHERE name = '1'";
    return Status();
  }));
  for (const bool damaged : {true, false}) {
    const Job job = TakeOne(queue, kLongLease);
    EXPECT_EQ(job.damaged, damaged);
    Done(queue.End(job));
  }
  EXPECT_EQ(Must(queue.Ended("b")).size(), 2);
}

TEST_P(Store, ALateWorkerStillCountsIfNobodyTookItsJob) {
  const auto database = Connect();
  JobQueue queue(*database);
  Done(queue.Add("b", {{.name = "1", .kind = "k"}}));
  const Job late = TakeOne(queue, kSpentLease);
  Done(database->Transact(queue.Holding(late, kLongLease)));
  EXPECT_EQ(TakeOne(queue, kLongLease).name, "nothing");
  Done(queue.End(late));
}

TEST_P(Store, AJobEndsOnlyTogetherWithItsResult) {
  const auto database = Connect();
  JobQueue queue(*database);
  Done(queue.Add("b", {{.name = "1", .kind = "k"}}));
  const Job job = TakeOne(queue, kLongLease);
  EXPECT_FALSE(queue
                   .End(job,
                        [](soci::session& sql) {
                          sql << "INSERT INTO no_such_table VALUES (1)";
                          return Status();
                        })
                   .ok());
  EXPECT_TRUE(Must(queue.Ended("b")).empty());
  Done(queue.End(job));
}

TEST_P(Store, AJobThatComesBackUnderItsNameIsNotItsOldHolders) {
  const auto database = Connect();
  JobQueue queue(*database);
  Done(queue.Add("b", {{.name = "1", .kind = "k"}}));
  const Job old = TakeOne(queue, kLongLease);
  Done(queue.Withdraw("b", {"1"}));
  Done(queue.Add("b", {{.name = "1", .kind = "k"}}));
  const Job again = TakeOne(queue, kLongLease);
  EXPECT_TRUE(Denied(queue.End(old)));
  Done(queue.End(again));
  Done(queue.Withdraw("b", {"1"}));
  EXPECT_EQ(Must(queue.Ended("b")).size(), 1);
}

// Half of the workers' leases are spent from the start, so they steal from each other all the time.
TEST_P(Store, RivalWorkersStoreEachResultOnce) {
  constexpr size_t kJobs = 60;
  std::vector<Job> jobs;
  while (jobs.size() < kJobs) jobs.push_back({.name = std::to_string(jobs.size()), .kind = "k"});
  std::vector<std::future<size_t>> workers;
  for (const Duration lease : {kLongLease, kSpentLease, kLongLease, kSpentLease}) {
    workers.push_back(std::async(std::launch::async, [&, lease] {
      const auto database = Connect();  // They also race to create the schema.
      JobQueue queue(*database);
      Done(queue.Add("b", jobs));
      size_t ended = 0;
      while (const std::optional<Job> job = Must(queue.Take({"k"}, lease)))
        ended += queue.End(*job, Storing(FreshMatchId())).ok() ? 1 : 0;
      return ended;
    }));
  }
  size_t ended = 0;
  for (auto& worker : workers) ended += worker.get();
  EXPECT_EQ(ended, kJobs);
  EXPECT_EQ(CountMatches(*Connect()), kJobs);
}

TEST_P(Store, AFileOfAnySizeReadsBackOnAnotherConnection) {
  const auto database = Connect();
  const auto other = Connect();
  Rng rng(Key::FromSeed(1), Role::kReferee, 0);
  for (const size_t size : {2'000'000, 768 << 10, 1, 0}) {
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(rng.Bits32());
    std::istringstream content(bytes);
    Done(FileStore(*database).Put("a/f", content));
    std::ostringstream streamed;
    streamed << FileStore(*other).Open("a/f")->rdbuf();
    EXPECT_TRUE(streamed.str() == bytes && Must(FileStore(*other).Read("a/f")) == bytes) << size;
  }
  Done(FileStore(*database).Remove("a/"));
  const auto gone = FileStore(*other).Open("a/f");
  gone->get();
  EXPECT_TRUE(gone->bad());
}

TEST_P(Store, TokensEntriesAndLogsKeepOddText) {
  const auto database = Connect();
  const std::string odd = "O'Brien :é \\ $1";
  const std::string token = Must(Must(TokenStore::Load(*database))->Issue({.name = odd}));
  Done(CompetitionStore(*database).Put({.id = "e", .team = odd, .image = "sha256:0"}));
  Done(CompetitionStore(*database).Log({.at = int64_t{1} << 40, .verb = "add", .subject = odd}));
  const BotLog log = {.seat = Seat::kAdversary, .output = std::string("\0\xff", 2)};
  Done(database->Transact([&](soci::session& sql) {
    InsertBotLog(sql, "m", log);
    return Status();
  }));

  const auto other = Connect();
  EXPECT_EQ(Must(Must(TokenStore::Load(*other))->Identify(token)).name, odd);
  EXPECT_EQ(Must(CompetitionStore(*other).Entries()).at(0).team, odd);
  EXPECT_EQ(Must(CompetitionStore(*other).Acts()).at(0).at, int64_t{1} << 40);
  EXPECT_EQ(Must(BotLogsOf(*other, "m")).at(0).output, log.output);
}

INSTANTIATE_TEST_SUITE_P(On, Store, ::testing::ValuesIn(DatabasesAtHand()),
                         [](const auto& database) { return database.param; });

}  // namespace
}  // namespace arena::testing
