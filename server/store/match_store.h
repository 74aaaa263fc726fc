#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <istream>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "server/core/caller.h"
#include "server/core/ledger.h"
#include "server/core/quotas.h"
#include "server/store/database.h"

namespace arena {

// The name of a match's transcript in the FileStore.
inline std::string TranscriptFile(const std::string& id) { return "transcripts/" + id; }

// Stores a match that was played elsewhere, unless it is there already.
void InsertEnded(soci::session& sql, const Report& report);

// The ledger on disk. A match can be read only once it has ended, and only by those who played in
// it and by admins. Results are in the database. So are transcripts, but for those that a server on
// SQLite records, which stay in files beside it. Thread-safe. Its methods block.
class MatchStore final : public Ledger, public ResultReader {
 public:
  // Ends, as interrupted, the matches that an earlier server left running.
  // `database` and `scheduler` must outlive the store, and the store its records.
  static Result<std::unique_ptr<MatchStore>> Recover(Database& database, Scheduler& scheduler,
                                                     const Allowances& allowances);

  double DiskBytes(const Game& game) const override;
  Result<std::unique_ptr<MatchRecord>> Open(const MatchFacts& facts) override;
  Result<std::optional<Report>> FindBySeatKey(const std::string& seat_key) override;

  Status ForEachResult(const Caller& caller,
                       const std::function<bool(const Report&)>& visit) override;
  Result<std::optional<Report>> ResolveMatch(const std::string& id) override;

  // Refuses any match outside a competition that would leave less than `bytes` of free disk.
  void ReserveDisk(double bytes) { reserved_bytes_ = bytes; }
  Result<std::optional<Report>> FindEnded(const Caller& caller, const std::string& id);
  // The same, but that a missing match is an error.
  Result<Report> RequireEnded(const Caller& caller, const std::string& id);
  Result<std::unique_ptr<std::istream>> OpenTranscript(const Report& report);
  Database& database() { return database_; }

 private:
  class Record;

  MatchStore(Database& database, Scheduler& scheduler, const Allowances& allowances)
      : database_(database), scheduler_(scheduler), allowances_(allowances) {}

  std::filesystem::path TranscriptPath(const std::string& id) const;
  // Fails if `team`, or for "" the server, is past its `stored` limit.
  Status CheckStored(const std::string& team);
  // Charges `bytes` to each of `teams`, and once to the server.
  void ChargeStored(std::set<std::string> teams, double bytes);
  // Ends, as interrupted, the matches whose results could not be stored, if the disk now allows.
  void EndUnstored();

  Database& database_;
  Scheduler& scheduler_;
  const Allowances allowances_;
  std::atomic<double> reserved_bytes_ = 0;
  // What the transcripts of running matches could take: a competition's, and the others.
  std::atomic<double> competition_promised_bytes_ = 0;
  std::atomic<double> practice_promised_bytes_ = 0;
  std::mutex stored_bytes_mutex_;
  std::map<std::string, double> stored_bytes_;  // By team. The key "" has the server's total.
  std::mutex unstored_mutex_;
  std::vector<std::string> unstored_;
};

}  // namespace arena
