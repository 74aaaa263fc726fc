#include "server/competition/book.h"

#include <algorithm>

#include "client/entropy.h"
#include "game/base/name_key.h"
#include "game/base/text.h"

namespace arena {

Played::Played(const Report& report) : id_(report.id), fixture_(*report.fixture) {
  for (const Seat seat : {Seat::kLearner, Seat::kAdversary}) {
    const auto side = static_cast<size_t>(seat);
    forfeited_[side] = report.outcome.ForfeitOf(seat) != nullptr;
    scores_[side] = LaneScores(report.outcome, seat, fixture_.unit);
  }
}

const std::vector<Estimate>& Played::MeansOf(Seat seat) const {
  const auto side = static_cast<size_t>(seat);
  std::call_once(resampled_[side], [&] {
    std::vector<std::vector<double>> groups(std::max<size_t>(1, fixture_.members.size()));
    for (size_t lane = 0; lane < scores_[side].size(); ++lane) {
      groups[fixture_.members.empty() ? 0 : fixture_.lane_members[lane]].push_back(
          scores_[side][lane]);
    }
    // Seeded by the match, so that its intervals are the same after a restart.
    Key key;
    DigestHex(id_).copy(reinterpret_cast<char*>(key.bytes.data()), key.bytes.size());
    Rng rng(key, Role::kReferee, 0);
    for (const std::vector<double>& group : groups)
      means_[side].push_back(Estimate::OfMean(group, rng));
  });
  return means_[side];
}

Slot Slot::Solo(FixtureKind kind, const ContestGame& game, const EntryRecord& entry) {
  const bool learner = entry.seat == Seat::kLearner;
  return {kind, game.name, learner ? entry.id : "", learner ? "" : entry.id};
}

Slot Slot::Between(const ContestGame& game, const EntryRecord& one, const EntryRecord& other) {
  const bool learner = one.seat == Seat::kLearner;
  return {FixtureKind::kLeague, game.name, learner ? one.id : other.id,
          learner ? other.id : one.id};
}

Status Team::CheckEligible() const {
  if (disqualified) return Error{ErrorCode::kDenied, "the team is disqualified"};
  if (enrolment == Enrolment::kRemovedFromRoster)
    return Error{ErrorCode::kDenied, "the team has been removed from the roster"};
  return {};
}

void Book::Add(const HostAct& act) {
  acts_.push_back(act);
  if (act.verb == "void") {
    voided_.insert(act.subject);
    std::erase_if(failed_, [&](const auto& pair) { return pair.second.id == act.subject; });
    const auto found =
        std::ranges::find(played_, act.subject, [](auto& pair) { return pair.second->id(); });
    if (found == played_.end()) return;
    excused_.insert(found->first);
    played_.erase(found);
    return;
  }
  Team& team = teams_.try_emplace(act.subject, Team{act.subject}).first->second;
  team_names_.try_emplace(GetNameKey(act.subject), act.subject);
  if (act.by == kRosterActor) {
    team.enrolment = act.verb == "remove" ? Enrolment::kRemovedFromRoster : Enrolment::kRoster;
  } else if (act.verb == "add" && team.enrolment == Enrolment::kRemovedFromRoster) {
    team.enrolment = Enrolment::kAddedByHost;
  }
  if (act.verb == "rename") team.shown = act.detail;
  if (act.verb == "disqualify" || act.verb == "reinstate")
    team.disqualified = act.verb == "disqualify";
}

void Book::Add(const Report& report) {
  const Slot slot = Slot::Of(*report.fixture);
  const bool interrupted = report.outcome.ending == Ending::kInterrupted;
  if (interrupted || Voided(report.id)) excused_.insert(slot);
  if (Voided(report.id)) return;
  const bool unqualified = slot.kind == FixtureKind::kQualifier && !report.outcome.forfeits.empty();
  const EntryRecord* entry = FindEntry(std::max(slot.learner_entry, slot.adversary_entry));
  if (!interrupted && !unqualified) {
    played_.emplace(slot, std::make_shared<Played>(report));
  } else if (entry != nullptr && entry->sealed()) {
    failed_.emplace(slot, FailedMatch{report.id, interrupted});
  } else if (entry != nullptr && unqualified) {
    ++failed_qualifier_counts_[entry->id];
  }
}

size_t Book::CountFailedQualifiers(const std::string& entry_id) const {
  const auto found = failed_qualifier_counts_.find(entry_id);
  return found == failed_qualifier_counts_.end() ? 0 : found->second;
}

const EntryRecord* Book::FindEntry(const std::string& id) const {
  const auto found = entries_.find(id);
  return found == entries_.end() ? nullptr : &found->second;
}

std::vector<const EntryRecord*> Book::EntriesOf(const Phase& phase, Seat seat) const {
  std::vector<const EntryRecord*> found;
  for (const auto& [id, entry] : entries_) {
    if (entry.seat == seat && entry.phase == phase.name && entry.rules == phase.fingerprint)
      found.push_back(&entry);
  }
  std::ranges::sort(found, {}, &EntryRecord::number);
  return found;
}

std::vector<const EntryRecord*> Book::StandingEntries(const Phase& phase, Seat seat) const {
  std::map<std::pair<std::string, std::string>, const EntryRecord*> latest;
  for (const EntryRecord* entry : EntriesOf(phase, seat)) {
    if (!Qualified(phase, *entry) || !TeamOf(entry->team).CheckEligible().ok()) continue;
    latest[{entry->team, entry->is_mark() ? entry->bot : ""}] = entry;
  }
  std::vector<const EntryRecord*> entries;
  entries.reserve(latest.size());
  for (const auto& [owner, entry] : latest) entries.push_back(entry);
  return entries;
}

const ContestGame* Book::Missing(FixtureKind kind, const Phase& phase,
                                 const EntryRecord& entry) const {
  for (const ContestGame& game : phase.games) {
    if (!played_.contains(Slot::Solo(kind, game, entry))) return &game;
  }
  return nullptr;
}

bool Book::Qualified(const Phase& phase, const EntryRecord& entry) const {
  return entry.is_mark() || Missing(FixtureKind::kQualifier, phase, entry) == nullptr;
}

PlayedPtr Book::Find(const Slot& slot) const {
  const auto found = played_.find(slot);
  return found == played_.end() ? nullptr : found->second;
}

Result<std::string> Book::ResolveTeamName(const std::string& name) const {
  if (teams_.contains(name)) return name;
  const auto found = team_names_.find(GetNameKey(name));
  if (found != team_names_.end()) return found->second;
  return Error{ErrorCode::kNotFound,
               "there is no team " + Quote(name) + "; use its name on the roster"};
}

Team Book::TeamOf(const std::string& name) const {
  const auto found = teams_.find(name);
  return found == teams_.end() ? Team{name} : found->second;
}

}  // namespace arena
