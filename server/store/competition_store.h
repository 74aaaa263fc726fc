#pragma once

#include <map>
#include <string>
#include <vector>

#include "proto/messages.h"
#include "server/store/database.h"

namespace arena {

// Decides whether the matches that an entry lacks when its phase closes are forfeits. It is stored.
enum class EntryStatus {
  kIdle = 0,     // They are.
  kActive = 1,   // Its bot is playing. No phase closes while an entry has this status.
  kExcused = 2,  // They are not: a fault of the server kept the entry from playing them.
};

// One bot's go at one phase.
struct EntryRecord {
  bool is_mark() const { return team.empty(); }
  bool sealed() const { return !image.empty(); }
  // The name of a sealed entry's archive in the FileStore.
  std::string image_file() const { return "images/" + id; }

  std::string id;
  std::string phase;
  std::string rules;     // The phase's fingerprint when the entry was made.
  bool freezes = false;  // Whether those rules may never change.
  std::string team;
  Seat seat = Seat::kLearner;
  std::string bot;
  int64_t number = 0;  // From 1, among the team's entries in this seat and phase.
  std::string image;   // The digest of a sealed entry.
  EntryStatus status = EntryStatus::kIdle;
};

// For each phase that has closed, the closing time that it had, in seconds since 1970 UTC.
using PhaseClosings = std::map<std::string, int64_t>;

// What a competition stores beside its matches. Thread-safe. Its methods block. A write that
// returns an error may have succeeded.
class CompetitionRepository {
 public:
  virtual ~CompetitionRepository() = default;

  // Adds the entry, or changes its `bot` and its `status`.
  virtual Status Put(const EntryRecord& entry) = 0;
  virtual Result<std::vector<EntryRecord>> Entries() = 0;

  virtual Status Log(const HostAct& act) = 0;
  // The oldest first.
  virtual Result<std::vector<HostAct>> Acts() = 0;

  // Replaces all the stored closings.
  virtual Status PutClosings(const PhaseClosings& closings) = 0;
  virtual Result<PhaseClosings> GetClosings() = 0;
};

class CompetitionStore final : public CompetitionRepository {
 public:
  explicit CompetitionStore(Database& database) : database_(database) {}

  Status Put(const EntryRecord& entry) override;
  Result<std::vector<EntryRecord>> Entries() override;
  Status Log(const HostAct& act) override;
  Result<std::vector<HostAct>> Acts() override;
  Status PutClosings(const PhaseClosings& closings) override;
  Result<PhaseClosings> GetClosings() override;

  // Whether the database has ever hosted a competition.
  Result<bool> HasCompetition();

 private:
  Database& database_;
};

}  // namespace arena
