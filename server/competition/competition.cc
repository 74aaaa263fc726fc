// Competition: entries, their matches, and the standings.
#include "server/competition/competition.h"

#include <algorithm>

#include "client/entropy.h"
#include "server/competition/sealed_schedule.h"
#include "server/limits.h"
#include "server/report/text.h"

namespace arena {

Result<const Phase*> Competition::GetOpenPhase() const {
  for (const Phase& phase : rules_.phases) {
    const PhaseState state = GetState(phase);
    if (state == PhaseState::kOpen) return &phase;
    if (state == PhaseState::kComing)
      return Invalid("no phase is open; {} opens at {}", Quote(phase.name), UtcTime(phase.opens));
  }
  return Invalid("the competition has closed");
}

PhaseState Competition::GetState(const Phase& phase) const {
  if (closings_.contains(phase.name)) return PhaseState::kClosed;
  const int64_t now = clock_.GetTime();
  if (now < phase.opens) return PhaseState::kComing;
  return now < phase.closes ? PhaseState::kOpen : PhaseState::kClosing;
}

Result<const EntryRecord*> Competition::OwnEntry(const Phase& phase, const std::string& team,
                                                 Seat seat, const std::string& id) const {
  ARENA_TRY(book_.TeamOf(team).CheckEligible());
  const EntryRecord* entry = book_.FindEntry(id);
  if (entry == nullptr || entry->team != team || entry->seat != seat || entry->sealed()) {
    return Error{ErrorCode::kNotFound, "the team has no such entry"};
  }
  if (entry->phase == phase.name && entry->rules == phase.fingerprint) return entry;
  return Invalid("the entry's phase has closed");
}

// An entry with matches left is taken up again, so that walking away from one gains nothing.
Result<EntryRecord> Competition::ChooseEntry(const std::string& team, const EntryRequest& request) {
  const std::lock_guard lock(mutex_);
  const Phase& phase = *ARENA_TRY(GetOpenPhase());
  if (!team.empty() && !book_.teams().contains(team)) {
    return Error{ErrorCode::kDenied,
                 Quote(team) + " is not a team of this competition; enter with a team's invite"};
  }
  ARENA_TRY(book_.TeamOf(team).CheckEligible());
  if (!team.empty() && phase.sealed) {
    return Invalid("the phase {} is sealed, so it takes no remote bot; send the host an image",
                   Quote(phase.name));
  }
  ARENA_TRY(phase.CheckTakes(request.seat));
  std::vector<const EntryRecord*> own = book_.EntriesOf(phase, request.seat);
  std::erase_if(own, [&](auto* entry) {
    return entry->team != team || (team.empty() && entry->bot != request.bot);
  });
  EntryRecord entry = {.id = FreshHex(8),
                       .phase = phase.name,
                       .rules = phase.fingerprint,
                       .freezes = phase.kind != PhaseKind::kPractice,
                       .team = team,
                       .seat = request.seat,
                       .bot = request.bot,
                       .number = static_cast<int64_t>(own.size()) + 1};
  if (!own.empty() && (request.resume || team.empty() ||
                       book_.Missing(FixtureKind::kPanel, phase, *own.back()) != nullptr)) {
    entry = *ARENA_TRY(OwnEntry(phase, team, request.seat, own.back()->id));
    if (!book_.Qualified(phase, entry)) entry.bot = request.bot;
  } else if (request.resume) {
    return Invalid("the team has no entry to resume in this phase");
  } else if (!team.empty()) {
    ARENA_TRY(phase.CheckQuota(own.size()));
  }
  if (entry.is_mark()) return entry;
  sessions_.RecordContact(entry, scheduler_.Now());
  entry.status = EntryStatus::kActive;
  return entry;
}

Result<Step> Competition::Next(const std::string& team, const EntryRequest& request) {
  const Duration start = scheduler_.GetUptime();
  Result<Step> step = ChooseStep(team, request);
  // Only the database makes this call fail or wait.
  const bool failed = !step.ok() && step.error().code == ErrorCode::kUnavailable;
  if (failed || scheduler_.GetUptime() - start >= kMinReportedDelay) {
    const std::lock_guard lock(mutex_);
    sessions_.RecordOutage(scheduler_.Now());
  }
  return step;
}

Result<Step> Competition::ChooseStep(const std::string& team, EntryRequest request) {
  if (request.entry.empty()) {
    const std::lock_guard one_at_a_time(writing_);
    ARENA_TRY(ResolveFailedWrites());
    const EntryRecord entry = ARENA_TRY(ChooseEntry(team, request));
    request.entry = entry.id;
    ARENA_TRY(StoreEntry(entry));
  }
  const std::lock_guard lock(mutex_);
  // A match may end after its phase has closed, and a league's bot may be waiting then.
  const EntryRecord* known = book_.FindEntry(request.entry);
  const Phase* own_phase = known != nullptr ? rules_.FindPhase(known->phase) : nullptr;
  if (own_phase != nullptr && known->team == team && GetState(*own_phase) > PhaseState::kOpen &&
      book_.Missing(FixtureKind::kPanel, *own_phase, *known) == nullptr) {
    return Step{.action = Step::Action::kDone,
                .entry = known->id,
                .text = "the entry is complete, and its phase has closed"};
  }
  const Phase& phase = *ARENA_TRY(GetOpenPhase());
  const EntryRecord& entry = *ARENA_TRY(OwnEntry(phase, team, request.seat, request.entry));
  if (!entry.is_mark()) sessions_.RecordContact(entry, scheduler_.Now());
  Step step = schedule_.Next(book_, phase, entry, scheduler_.Now());
  if (step.action == Step::Action::kPlay) sessions_.RecordOffer(entry.id, scheduler_.Now());
  step.entry = entry.id;
  step.text = fmt::format("{}, entry {}: {}", phase.name, entry.number, step.text);
  return step;
}

Result<Arrangement> Competition::Claim(const std::string& team, Seat seat,
                                       const std::string& entry) {
  const std::lock_guard lock(mutex_);
  const Phase& phase = *ARENA_TRY(GetOpenPhase());
  const EntryRecord& record = *ARENA_TRY(OwnEntry(phase, team, seat, entry));
  if (!record.is_mark()) sessions_.RecordContact(record, scheduler_.Now());
  Arrangement terms = ARENA_TRY(schedule_.Claim(book_, phase, record, scheduler_.Now()));
  sessions_.RecordClaim(record.id);
  terms.storage_charged = !phase.entries && !record.is_mark();
  terms.on_stored = std::bind_front(&Competition::Enter, this);
  terms.on_withdrawn = [this, match_id = terms.id] {
    const std::lock_guard withdrawing(mutex_);
    schedule_.MarkWithdrawn(match_id);
  };
  return terms;
}

void Competition::Enter(const Report& report) {
  // `ended_at` is set before the commit, and is rounded down to a second.
  const std::chrono::sys_seconds ended_at{std::chrono::seconds(report.ended_at + 1)};
  const bool slow_commit = scheduler_.GetWallTime() - ended_at >= kMinReportedDelay;
  const std::lock_guard lock(mutex_);
  DetectStall();
  book_.Add(report);
  schedule_.EndAttempt(report.id);
  for (const std::string& entry :
       {report.fixture->learner_entry, report.fixture->adversary_entry}) {
    report.outcome.ending == Ending::kInterrupted ? sessions_.RecordFault(entry)
                                                  : sessions_.RecordResult(entry);
    if (slow_commit) sessions_.RecordDelay(entry);
  }
  ++changes_;
}

Book Competition::CopyOfBook() {
  const std::lock_guard lock(mutex_);
  return book_;
}

std::shared_ptr<const Standings> Competition::Current() {
  const std::lock_guard one_at_a_time(ranking_);
  auto fresh = std::make_shared<Standings>();
  {
    const std::lock_guard lock(mutex_);
    for (const Phase& phase : rules_.phases) fresh->states.push_back(GetState(phase));
    if (standings_ && changes_ranked_ == changes_ && standings_->states == fresh->states)
      return standings_;
    changes_ranked_ = changes_;
    fresh->book = book_;
  }
  for (size_t i = 0; i < rules_.phases.size(); ++i) {
    if (fresh->states[i] == PhaseState::kComing) continue;
    for (Board& board :
         BoardsOf(fresh->book, rules_.phases[i], fresh->states[i] == PhaseState::kClosed)) {
      fresh->boards.push_back(std::move(board));
    }
  }
  return standings_ = std::move(fresh);
}

// A closed phase has due matches if the host has voided a sealed entry's since.
Status Competition::CheckExportable(const Standings& standings) {
  for (size_t i = 0; i < rules_.phases.size(); ++i) {
    if (standings.states[i] <= PhaseState::kOpen) continue;
    const Phase& phase = rules_.phases[i];
    const size_t due_count = DueMatches(standings.book, phase, /*opened=*/true).size();
    if (standings.states[i] == PhaseState::kClosed && due_count == 0) continue;
    std::set<std::string> teams;
    const std::lock_guard lock(mutex_);
    for (const std::string& id : schedule_.GetPlayingEntries(phase)) {
      const EntryRecord& entry = *book_.FindEntry(id);
      teams.insert(Quote(entry.is_mark() ? entry.bot : entry.team));
    }
    std::string cause = "its closing is not yet stored";
    if (!teams.empty()) cause = "these are still playing: " + Join(teams, ", ");
    if (due_count > 0) cause = fmt::format("{} sealed matches are due", due_count);
    return Invalid(
        "the phase {} is past its deadline, but its standings can still change: {}; "
        "export them later",
        Quote(phase.name), cause);
  }
  return {};
}

Result<std::string> Competition::ExportStandings() {
  const Status updated = Update();
  const std::shared_ptr<const Standings> standings = Current();
  const Status exportable = CheckExportable(*standings);
  if (exportable.ok()) return BoardsCsv(standings->boards);
  return updated.ok() ? exportable.error() : updated.error().In(exportable.error().message);
}

bool Competition::Revealed(const Fixture& fixture) {
  const std::lock_guard lock(mutex_);
  return fixture.kind == FixtureKind::kQualifier || closings_.contains(fixture.phase);
}

bool Competition::ScoresShown(const Fixture& fixture) {
  const Phase* phase = rules_.FindPhase(fixture.phase);
  return Revealed(fixture) || (phase != nullptr && !phase->hidden);
}

}  // namespace arena
