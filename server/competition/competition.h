#pragma once

#include <atomic>
#include <istream>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/competition/boards.h"
#include "server/competition/deadline_clock.h"
#include "server/competition/entry_sessions.h"
#include "server/competition/schedule.h"
#include "server/core/ledger.h"

namespace arena {

class FileStore;

// Where a phase stands. It is kClosing from its closing time until its last match has ended and its
// closing is stored.
enum class PhaseState { kComing, kOpen, kClosing, kClosed };

// A competition at one moment, with nothing hidden. Immutable.
struct Standings {
  Book book;
  std::vector<PhaseState> states;  // For each phase of the rules.
  std::vector<Board> boards;       // Of every phase that has opened.
};

// A running competition. Its book holds only what is stored, so a restart changes no standings.
// Thread-safe. What it is given must outlive it.
class Competition final : public Organiser {
 public:
  static constexpr std::chrono::milliseconds kUpdateInterval{250};

  // Reads what is stored. Refuses rules that differ from those that a phase opened with.
  static Result<std::unique_ptr<Competition>> Open(Rules rules, CompetitionRepository& repository,
                                                   ResultReader& results, Scheduler& scheduler);

  const Rules& rules() const { return rules_; }
  // The time by which phases open and close, in seconds since 1970 UTC.
  int64_t GetTime() const { return clock_.GetTime(); }

  // These may block.
  // Call it every kUpdateInterval. It resolves failed writes, excuses the entries that the server
  // held up, and closes the phases that are over. After an error, a later call does what is left.
  Status Update();
  // What a team's bot, or a mark if `team` is empty, does next.
  Result<Step> Next(const std::string& team, const EntryRequest& request);
  // Stores an act that Administration has checked, and applies it.
  Status RecordAct(HostAct act);
  // Enters a team's image in a sealed phase: by default, the first that has not closed. `entry`
  // holds the team, the seat, the bot's name and the digest. `archive` is what FreezeImage wrote.
  Result<EntryRecord> Seal(const std::string& by, EntryRecord entry, std::istream& archive,
                           FileStore& files);
  // Computed again only when something has changed.
  std::shared_ptr<const Standings> Current();
  // Every board as CSV. Fails while a phase that is past its deadline can still change.
  Result<std::string> ExportStandings();

  // Counts a stored match. A second time changes nothing.
  void Enter(const Report& report);
  Book CopyOfBook();
  // Grows whenever the book changes.
  uint64_t changes() const { return changes_; }

  Result<Arrangement> Claim(const std::string& team, Seat seat, const std::string& entry) override;
  bool Revealed(const Fixture& fixture) override;
  bool ScoresShown(const Fixture& fixture) override;

 private:
  Competition(Rules rules, CompetitionRepository& repository, ResultReader& results,
              Scheduler& scheduler);

  Status Load();
  Result<Step> ChooseStep(const std::string& team, EntryRequest request);
  Result<EntryRecord> ChooseEntry(const std::string& team, const EntryRequest& request);
  Status PlaceSealed(EntryRecord& entry);
  Status CheckExportable(const Standings& standings);

  // These need writing_.
  Status StoreEntry(const EntryRecord& entry);
  Status StoreAct(HostAct act);
  Status ReloadRecords();
  Status ResolveFailedWrites();
  Status StoreEntryStatuses();
  Status CloseFinishedPhases();

  // These need mutex_.
  Result<const Phase*> GetOpenPhase() const;
  Result<const EntryRecord*> OwnEntry(const Phase& phase, const std::string& team, Seat seat,
                                      const std::string& id) const;
  PhaseState GetState(const Phase& phase) const;
  void DetectStall();
  bool IsFinished(const Phase& phase);

  const Rules rules_;
  CompetitionRepository& repository_;
  ResultReader& results_;
  Scheduler& scheduler_;

  std::mutex writing_;  // Held from deciding on a write until it is stored. Taken first.
  DeadlineClock clock_;
  // Whether a write of an entry or an act has failed, so that the book may lack a stored row.
  bool records_in_doubt_ = true;

  std::mutex mutex_;  // Never held while anything slow is done.
  Book book_;
  Schedule schedule_;
  EntrySessions sessions_;
  PhaseClosings closings_;
  Duration stalled_time_;  // Uptime less service time, when a stall was last recorded.
  std::atomic<uint64_t> changes_ = 0;
  // For a sealed phase past its closing time: the value of changes_ at which matches were last due.
  std::map<const Phase*, uint64_t> due_at_change_;

  std::mutex ranking_;  // Taken before mutex_.
  std::shared_ptr<const Standings> standings_;
  uint64_t changes_ranked_ = 0;
};

}  // namespace arena
