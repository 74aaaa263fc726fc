#include "server/store/match_store.h"

#include <fstream>
#include <limits>

#include <soci/soci.h>

#include "game/base/text.h"
#include "server/log/match_log.h"
#include "server/store/file_store.h"
#include "server/store/report_text.h"
#include "server/transcript/recorder.h"

namespace arena {
namespace {

using soci::into;
using soci::use;

constexpr size_t kPageRows = 200;
constexpr std::string_view kEndedAndVisible =
    "ended_at IS NOT NULL AND (:admin = 1 OR :owner IN (learner_owner, adversary_owner))";

Status InsertRunning(soci::session& sql, const MatchFacts& facts) {
  const std::string result =
      ReportToText(facts.Unplayed("the server stopped before it stored a result"));
  const long long now = MicrosecondsNow();
  sql << "INSERT INTO matches (id, started_at, learner_owner, adversary_owner, learner_key, "
         "adversary_key, result) VALUES (:id, :now, :lo, :ao, :lk, :ak, :result)",
      use(facts.id), use(now), use(facts.learner.owner), use(facts.adversary.owner),
      use(facts.learner.seat_key), use(facts.adversary.seat_key), use(result);
  return {};
}

Status EndAsInterrupted(soci::session& sql, const std::string& id) {
  sql << "UPDATE matches SET ended_at = started_at WHERE id = :id AND ended_at IS NULL", use(id);
  return {};
}

}  // namespace

void InsertEnded(soci::session& sql, const Report& report) {
  const std::string result = ReportToText(report);
  const long long ended_at = report.ended_at * 1'000'000;
  sql << "INSERT INTO matches (id, started_at, ended_at, learner_owner, adversary_owner, "
         "learner_key, adversary_key, result) VALUES (:id, :started, :ended, :lo, :ao, '', '', "
         ":result) ON CONFLICT (id) DO NOTHING",
      use(report.id), use(ended_at), use(ended_at), use(report.learner_team),
      use(report.adversary_team), use(result);
}

class MatchStore::Record final : public MatchRecord {
 public:
  Record(MatchStore& store, const MatchFacts& facts)
      : store_(store),
        id_(facts.id),
        teams_(facts.teams),
        storage_charged_(facts.storage_charged),
        promised_bytes_(store.DiskBytes(facts.game)),
        total_promised_bytes_(facts.fixture ? store.competition_promised_bytes_
                                            : store.practice_promised_bytes_),
        promised_to_others_(total_promised_bytes_.fetch_add(promised_bytes_)) {}
  ~Record() override { total_promised_bytes_ -= promised_bytes_; }

  // A competition's match does not yield to practice, which leaves the reserve free for it.
  Status Start(const MatchFacts& facts) {
    if (storage_charged_) ARENA_TRY(CheckStoredQuotas(facts));
    const double reserve = facts.fixture ? 0
                                         : std::max<double>(store_.reserved_bytes_,
                                                            store_.competition_promised_bytes_);
    const std::filesystem::path& directory = store_.database_.folder();
    std::error_code error;
    if (reserve > 0 && std::filesystem::space(directory, error).available < reserve)
      return OverLimit("the server's remaining disk space is reserved for the competition");
    if (!facts.game.recorded) return {};
    ARENA_TRY(CheckDiskFor(facts.game, directory, promised_to_others_ + reserve));
    transcript_ = ARENA_TRY(RecordTranscript(store_.TranscriptPath(id_), facts, store_.scheduler_));
    return {};
  }

  void AddRound(const Decisions& decisions, const Costs& costs) override {
    if (transcript_) transcript_->AddRound(decisions, costs);
  }
  void AddForfeit(const Forfeit& forfeit) override {
    if (transcript_) transcript_->AddForfeit(forfeit);
  }
  Result<bool> Ready(const Task& wake) override {
    return transcript_ ? transcript_->Ready(wake) : true;
  }

  // A result whose transcript was lost is still stored, and has no hash.
  Status Commit(Report& report) override {
    const long long now = MicrosecondsNow();
    report.ended_at = now / 1'000'000;
    if (const Status kept = transcript_ ? KeepTranscript(report) : Status(); !kept.ok()) {
      MatchLog(id_)->error("{}", kept.error().message);
      report.outcome.ending = Ending::kInterrupted;
      report.outcome.interruption = kept.error().message;
    }
    const std::string result = ReportToText(report);
    const long long charged_bytes = storage_charged_ ? transcript_bytes_ + result.size() : 0;
    store_.ChargeStored(teams_, charged_bytes);
    Status stored = store_.database_.Insist([&](soci::session& sql) -> Status {
      sql << "UPDATE matches SET ended_at = :now, result = :result, charged_bytes = :bytes WHERE "
             "id = :id",
          use(now), use(result), use(charged_bytes), use(id_);
      return {};
    });
    if (!stored.ok()) {
      store_.ChargeStored(teams_, -charged_bytes);
      const std::lock_guard lock(store_.unstored_mutex_);
      store_.unstored_.push_back(id_);
    }
    return stored;
  }

  void Discard() override {
    if (transcript_) transcript_->Discard();
    const Status deleted = store_.database_.Transact([&](soci::session& sql) -> Status {
      sql << "DELETE FROM matches WHERE id = :id", use(id_);
      return {};
    });
    if (!deleted.ok()) MatchLog(id_)->error("{}", deleted.error().message);
  }

 private:
  // A competition does not excuse a team that is past its own quota, so that error is kDenied. A
  // league match is never refused for one team's quota, which would harm the other and name the
  // first.
  Status CheckStoredQuotas(const MatchFacts& facts) {
    const bool is_league = facts.fixture && facts.fixture->kind == FixtureKind::kLeague;
    for (const std::string& team : teams_) {
      const Status fits = is_league ? Status() : store_.CheckStored(team);
      if (!fits.ok())
        return facts.fixture ? Error{ErrorCode::kDenied, fits.error().message} : fits.error();
    }
    return store_.CheckStored("");
  }

  Status KeepTranscript(Report& report) {
    ARENA_TRY(transcript_->Commit(report));
    std::error_code unknown;
    const uintmax_t size = file_size(store_.TranscriptPath(id_), unknown);
    if (!unknown) transcript_bytes_ = size;
    if (!store_.database_.dialect().networked) return {};
    std::ifstream file(store_.TranscriptPath(id_), std::ios::binary);
    ARENA_TRY(FileStore(store_.database_).Put(TranscriptFile(id_), file));
    transcript_->Discard();
    return {};
  }

  MatchStore& store_;
  const std::string id_;
  const std::set<std::string> teams_;
  const bool storage_charged_;
  const double promised_bytes_;
  std::atomic<double>& total_promised_bytes_;  // Of the running matches of its own kind.
  const double promised_to_others_;
  size_t transcript_bytes_ = 0;
  std::unique_ptr<MatchRecord> transcript_;
};

Result<std::unique_ptr<MatchStore>> MatchStore::Recover(Database& database, Scheduler& scheduler,
                                                        const Allowances& allowances) {
  ARENA_TRY(MakePrivateFolder(database.folder() / "transcripts"));
  std::unique_ptr<MatchStore> store(new MatchStore(database, scheduler, allowances));
  ARENA_TRY(database.Transact([&](soci::session& sql) -> Status {
    sql << "UPDATE matches SET ended_at = started_at WHERE ended_at IS NULL";
    std::string learner_team;
    std::string adversary_team;
    long long bytes = 0;
    soci::statement rows =
        (sql.prepare << "SELECT learner_owner, adversary_owner, CAST(SUM(charged_bytes) AS BIGINT) "
                        "FROM matches WHERE charged_bytes > 0 "
                        "GROUP BY learner_owner, adversary_owner",
         into(learner_team), into(adversary_team), into(bytes));
    for (rows.execute(); rows.fetch();) store->ChargeStored({learner_team, adversary_team}, bytes);
    return {};
  }));
  return store;
}

void MatchStore::EndUnstored() {
  const std::lock_guard lock(unstored_mutex_);
  if (unstored_.empty()) return;
  const Status ended = database_.Transact([&](soci::session& sql) -> Status {
    for (const std::string& id : unstored_) ARENA_TRY(EndAsInterrupted(sql, id));
    return {};
  });
  if (ended.ok()) unstored_.clear();
}

Result<std::optional<Report>> MatchStore::ResolveMatch(const std::string& id) {
  ARENA_TRY(database_.Transact([&](soci::session& sql) { return EndAsInterrupted(sql, id); }));
  return FindEnded(Caller::Local(), id);
}

Status MatchStore::CheckStored(const std::string& team) {
  const std::lock_guard lock(stored_bytes_mutex_);
  return allowances_.Check(Resource::kStored, team, stored_bytes_[team]);
}

void MatchStore::ChargeStored(std::set<std::string> teams, double bytes) {
  teams.insert("");
  const std::lock_guard lock(stored_bytes_mutex_);
  for (const std::string& team : teams) stored_bytes_[team] += bytes;
}

double MatchStore::DiskBytes(const Game& game) const {
  return game.recorded ? TranscriptBytes(game) : 0;
}

Result<std::unique_ptr<MatchRecord>> MatchStore::Open(const MatchFacts& facts) {
  EndUnstored();
  auto record = std::make_unique<Record>(*this, facts);
  ARENA_TRY(record->Start(facts));
  const Status noted =
      database_.Transact([&](soci::session& sql) { return InsertRunning(sql, facts); });
  if (noted.ok()) return record;
  MatchLog(facts.id)->error("the match could not be stored: {}", noted.error().message);
  record->Discard();
  return noted.error().In("the match could not be stored");
}

Result<std::optional<Report>> MatchStore::FindBySeatKey(const std::string& seat_key) {
  std::string id;
  ARENA_TRY(database_.Transact([&](soci::session& sql) -> Status {
    sql << "SELECT id FROM matches WHERE learner_key = :l OR adversary_key = :a "
           "ORDER BY started_at DESC LIMIT 1",
        use(seat_key), use(seat_key), into(id);
    return {};
  }));
  return FindEnded(Caller::Local(), id);
}

Result<std::optional<Report>> MatchStore::FindEnded(const Caller& caller, const std::string& id) {
  if (id != Printable(id, id.size())) return std::nullopt;  // PostgreSQL refuses what is not text.
  const int admin = caller.admin ? 1 : 0;
  std::string result;
  long long ended_at = 0;
  ARENA_TRY(database_.Transact([&](soci::session& sql) -> Status {
    sql << "SELECT result, ended_at FROM matches WHERE id = :id AND " << kEndedAndVisible, use(id),
        use(admin), use(caller.name), into(result), into(ended_at);
    return {};
  }));
  if (result.empty()) return std::nullopt;
  Report report = ARENA_TRY(ReportFromText(result).In("match " + id));
  report.ended_at = ended_at / 1'000'000;
  return report;
}

// Page by page, so that a slow reader holds neither the database nor much memory.
Status MatchStore::ForEachResult(const Caller& caller,
                                 const std::function<bool(const Report&)>& visit) {
  const int admin = caller.admin ? 1 : 0;
  long long before = std::numeric_limits<long long>::max();
  std::string before_id;
  while (true) {
    std::vector<std::string> ids(kPageRows);
    std::vector<long long> times(kPageRows);
    ARENA_TRY(database_.Transact([&](soci::session& sql) -> Status {
      sql << "SELECT id, ended_at FROM matches WHERE (ended_at, id) < (:time, :id) AND "
          << kEndedAndVisible << " ORDER BY ended_at DESC, id DESC LIMIT " << kPageRows,
          use(before), use(before_id), use(admin), use(caller.name), into(ids), into(times);
      if (!sql.got_data()) ids.clear();
      return {};
    }));
    if (ids.empty()) return {};
    for (const std::string& id : ids) {
      const std::optional<Report> report = ARENA_TRY(FindEnded(caller, id));
      if (report && !visit(*report)) return {};
    }
    before = times.back();
    before_id = ids.back();
  }
}

Result<Report> MatchStore::RequireEnded(const Caller& caller, const std::string& id) {
  std::optional<Report> report = ARENA_TRY(FindEnded(caller, id));
  if (report) return *std::move(report);
  return Error{ErrorCode::kNotFound, "no match " + Quote(id) + " of yours has ended"};
}

Result<std::unique_ptr<std::istream>> MatchStore::OpenTranscript(const Report& report) {
  if (!report.game.record.value_or(false))
    return Error{ErrorCode::kNotFound, "match " + report.id + " was played without --record"};
  auto file = std::make_unique<std::ifstream>(TranscriptPath(report.id), std::ios::binary);
  if (*file) return file;
  FileStore files(database_);
  if (ARENA_TRY(files.Has(TranscriptFile(report.id)))) return files.Open(TranscriptFile(report.id));
  return Error{ErrorCode::kNotFound, "no transcript of match " + report.id + " was kept"};
}

std::filesystem::path MatchStore::TranscriptPath(const std::string& id) const {
  return database_.folder() / "transcripts" / (id + ".transcript");
}

}  // namespace arena
