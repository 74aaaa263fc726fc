// Competition: loading, writing, and keeping the book equal to what is stored.
#include <spdlog/spdlog.h>

#include "game/limits.h"
#include "server/competition/competition.h"
#include "server/competition/sealed_schedule.h"
#include "server/limits.h"
#include "server/log/match_log.h"
#include "server/report/text.h"

namespace arena {
namespace {

// A phase freezes with its first entry. Practice does not: changing it clears its boards.
Status CheckFrozen(const Rules& rules, const EntryRecord& entry) {
  if (!entry.freezes) return {};
  const Phase* phase = rules.FindPhase(entry.phase);
  if (phase != nullptr && phase->fingerprint == entry.rules) return {};
  return Invalid(
      "the phase {} has an entry, so its games, panels, clocks, quota and limits cannot change and "
      "it cannot be removed; restore them, and put new rules in a new game and a new phase",
      Quote(entry.phase));
}

Duration GetStalledTime(Scheduler& scheduler) {
  return scheduler.GetUptime() - scheduler.Now().time_since_epoch();
}

}  // namespace

Competition::Competition(Rules rules, CompetitionRepository& repository, ResultReader& results,
                         Scheduler& scheduler)
    : rules_(std::move(rules)),
      repository_(repository),
      results_(results),
      scheduler_(scheduler),
      clock_(scheduler),
      stalled_time_(GetStalledTime(scheduler)) {}

Result<std::unique_ptr<Competition>> Competition::Open(Rules rules,
                                                       CompetitionRepository& repository,
                                                       ResultReader& results,
                                                       Scheduler& scheduler) {
  std::unique_ptr<Competition> competition(
      new Competition(std::move(rules), repository, results, scheduler));
  ARENA_TRY(competition->Load());
  ARENA_TRY(competition->Update());
  return competition;
}

Status Competition::Load() {
  ARENA_TRY(ReloadRecords());
  for (const auto& [id, entry] : book_.entries()) {
    ARENA_TRY(CheckFrozen(rules_, entry));
    if (entry.status == EntryStatus::kActive) sessions_.RecordContact(entry, scheduler_.Now());
  }
  ARENA_TRY(results_.ForEachResult(Caller::Local(), [&](const Report& report) {
    if (report.fixture) book_.Add(report);
    return true;
  }));
  if (!book_.acts().empty()) sessions_.RecordOutage(scheduler_.Now());  // This is a restart.
  // Only the host reopens a phase, by moving its deadline to a later time that is still to come.
  closings_ = ARENA_TRY(repository_.GetClosings());
  const size_t erased_count = std::erase_if(closings_, [&](const auto& closing) {
    const Phase* phase = rules_.FindPhase(closing.first);
    if (phase == nullptr) return true;
    if (phase->closes <= std::max(closing.second, clock_.GetTime())) return false;
    spdlog::warn("the phase {} had closed, and its new deadline reopens it", Quote(phase->name));
    return true;
  });
  return erased_count > 0 ? repository_.PutClosings(closings_) : Status();
}

Status Competition::ReloadRecords() {
  const std::vector<EntryRecord> entries = ARENA_TRY(repository_.Entries());
  const std::vector<HostAct> acts = ARENA_TRY(repository_.Acts());
  const std::lock_guard lock(mutex_);
  for (const EntryRecord& entry : entries) book_.Add(entry);
  for (size_t i = book_.acts().size(); i < acts.size(); ++i) book_.Add(acts[i]);
  ++changes_;
  records_in_doubt_ = false;
  return {};
}

Status Competition::StoreEntry(const EntryRecord& entry) {
  records_in_doubt_ = true;
  ARENA_TRY(repository_.Put(entry));
  records_in_doubt_ = false;
  const std::lock_guard lock(mutex_);
  book_.Add(entry);
  sessions_.MarkStored(entry.id, entry.status);
  ++changes_;
  return {};
}

Status Competition::StoreAct(HostAct act) {
  act.at = clock_.GetTime();
  records_in_doubt_ = true;
  ARENA_TRY(repository_.Log(act));
  records_in_doubt_ = false;
  spdlog::info("{}: {} {} {}", Printable(act.by, kMaxNameBytes), act.verb, Quote(act.subject),
               Printable(act.detail, kMaxNameBytes));
  const std::lock_guard lock(mutex_);
  book_.Add(act);
  ++changes_;
  return {};
}

Status Competition::RecordAct(HostAct act) {
  const std::lock_guard one_at_a_time(writing_);
  ARENA_TRY(ResolveFailedWrites());
  return StoreAct(std::move(act));
}

// Any attempt that ends with neither a result nor a withdrawal is the server's fault.
Status Competition::ResolveFailedWrites() {
  std::unique_lock lock(mutex_);
  const std::vector<Schedule::Attempt> attempts = schedule_.GetUnresolvedAttempts();
  for (const Schedule::Attempt& attempt : attempts) {
    if (attempt.withdrawn) continue;
    sessions_.RecordFault(attempt.slot.learner_entry);
    sessions_.RecordFault(attempt.slot.adversary_entry);
  }
  lock.unlock();
  if (records_in_doubt_) ARENA_TRY(ReloadRecords());
  for (const Schedule::Attempt& attempt : attempts) {
    const std::optional<Report> report = ARENA_TRY(results_.ResolveMatch(attempt.match_id));
    if (report) Enter(*report);
    if (!attempt.withdrawn && (!report || report->outcome.ending == Ending::kInterrupted))
      MatchLog(attempt.match_id)->warn("the server failed to play it, so its entries are excused");
    const std::lock_guard ending(mutex_);
    schedule_.EndAttempt(attempt.match_id);
  }
  return {};
}

// Short stalls add up.
void Competition::DetectStall() {
  const Duration stalled_time = GetStalledTime(scheduler_);
  if (stalled_time - stalled_time_ < kMinReportedDelay) return;
  const bool is_long =
      stalled_time - std::exchange(stalled_time_, stalled_time) >= kEntrySessionTimeout;
  is_long ? sessions_.RecordOutage(scheduler_.Now()) : sessions_.RecordStall(scheduler_.Now());
  schedule_.ResetOffers();
}

Status Competition::StoreEntryStatuses() {
  std::vector<EntryRecord> changed;
  {
    const std::lock_guard lock(mutex_);
    DetectStall();
    sessions_.EndSessions(
        scheduler_.Now(), [this](const std::string& id) { return schedule_.HasAttempt(id); },
        [this](const std::string& name) {
          const Phase* phase = rules_.FindPhase(name);
          return phase == nullptr || GetState(*phase) > PhaseState::kOpen;
        });
    for (const auto& [id, status] : std::map(sessions_.unstored_statuses())) {
      if (const EntryRecord* entry = book_.FindEntry(id)) {
        changed.emplace_back(*entry).status = status;
      } else {
        sessions_.MarkStored(id, status);  // The write that would have created the entry failed.
      }
    }
  }
  for (const EntryRecord& entry : changed) ARENA_TRY(StoreEntry(entry));
  return {};
}

bool Competition::IsFinished(const Phase& phase) {
  if (GetState(phase) != PhaseState::kClosing || sessions_.HasSession(phase.name) ||
      !schedule_.GetPlayingEntries(phase).empty()) {
    return false;
  }
  if (due_at_change_[&phase] == changes_) return false;
  if (DueMatches(book_, phase, /*opened=*/true).empty()) return true;
  due_at_change_[&phase] = changes_;
  return false;
}

Status Competition::CloseFinishedPhases() {
  for (const Phase& phase : rules_.phases) {
    std::unique_lock lock(mutex_);
    if (!IsFinished(phase)) continue;
    PhaseClosings closings = closings_;
    lock.unlock();
    closings[phase.name] = phase.closes;
    ARENA_TRY(repository_.PutClosings(closings));
    spdlog::info("the phase {} has closed", Quote(phase.name));
    lock.lock();
    closings_ = std::move(closings);
  }
  return {};
}

// The order matters: a closing is stored only after all that its standings depend on.
Status Competition::Update() {
  const std::lock_guard one_at_a_time(writing_);
  clock_.LogWallClockJump();
  ARENA_TRY(ResolveFailedWrites());
  ARENA_TRY(StoreEntryStatuses());
  return CloseFinishedPhases();
}

}  // namespace arena
