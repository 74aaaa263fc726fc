#include "server/competition/schedule.h"

#include <algorithm>

#include "client/entropy.h"
#include "server/competition/terms.h"
#include "server/limits.h"

namespace arena {
namespace {

constexpr int kMaxOfferCount = 3;                // To a pair that keeps failing to meet.
constexpr std::chrono::seconds kStillAsking{3};  // A waiting bot asks more often than this.
constexpr const char* kQualifiersThrottled = "after so many failed qualifiers, the next must wait";

// The first of an entry's matches against the house that it has yet to play.
std::optional<std::pair<FixtureKind, const ContestGame*>> Due(const Book& book, const Phase& phase,
                                                              const EntryRecord& entry) {
  const FixtureKind kind =
      book.Qualified(phase, entry) ? FixtureKind::kPanel : FixtureKind::kQualifier;
  const ContestGame* game = book.Missing(kind, phase, entry);
  if (game == nullptr) return std::nullopt;
  return std::pair(kind, game);
}

Step Play(FixtureKind kind, const ContestGame& game) {
  return {.action = Step::Action::kPlay,
          .text = fmt::format("{} match: {}", Name(kind), game.name),
          .against_entry = kind == FixtureKind::kLeague};
}

}  // namespace

Step Schedule::Next(const Book& book, const Phase& phase, const EntryRecord& entry, Instant now) {
  Presence& presence = presence_.try_emplace(entry.id, Presence{.idle_since = now}).first->second;
  if (HasAttempt(entry.id))
    return {.action = Step::Action::kWait, .text = "its last match is still running"};
  if (const auto due = Due(book, phase, entry)) {
    if (due->first == FixtureKind::kQualifier && now < presence.next_qualifier)
      return {.action = Step::Action::kWait, .text = kQualifiersThrottled};
    presence.idle_since = Instant::max();
    return Play(due->first, *due->second);
  }
  if (phase.league && !entry.is_mark()) return NextInLeague(book, phase, entry, now);
  return {.action = Step::Action::kDone, .text = "the entry is complete"};
}

bool Schedule::Free(Presence& presence, Instant now) {
  if (const auto& meeting = presence.meeting) {
    const bool lapsed = meeting->match_id.empty() ? now - meeting->offered > kMeetingTime
                                                  : !attempts_.contains(meeting->match_id);
    if (lapsed) presence.meeting.reset();
  }
  return !presence.meeting && !attempts_.contains(presence.match_id);
}

Step Schedule::NextInLeague(const Book& book, const Phase& phase, const EntryRecord& entry,
                            Instant now) {
  Presence& own = presence_[entry.id];
  if (!Free(own, now)) {
    own.idle_since = Instant::max();
    return Play(FixtureKind::kLeague, *own.meeting->game);
  }
  // Its matches would count for nobody, and would let a team probe and hold up the field.
  if (std::ranges::count(book.StandingEntries(phase, entry.seat), &entry) == 0)
    return {.action = Step::Action::kDone, .text = "a later entry has taken its place"};
  // A bot that comes back to wait again gets a fresh wait.
  own.idle_since = now - own.asked > kStillAsking ? now : std::min(own.idle_since, now);
  own.asked = now;
  for (const EntryRecord* rival : book.StandingEntries(phase, Opposite(entry.seat))) {
    const auto other = presence_.find(rival->id);
    if (rival->is_mark() || rival->team == entry.team || other == presence_.end()) continue;
    for (const ContestGame& game : phase.games) {
      const Slot slot = Slot::Between(game, entry, *rival);
      const auto offers = offer_counts_.find(slot);
      if (book.Find(slot) || (offers != offer_counts_.end() && offers->second >= kMaxOfferCount))
        continue;
      if (HasAttempt(rival->id)) own.idle_since = now;  // It will be free in the end.
      if (!Free(other->second, now) || now - other->second.asked > kStillAsking) continue;
      ++offer_counts_[slot];
      own.meeting = other->second.meeting =
          std::make_shared<Meeting>(Meeting{slot, &game, now, FreshHex(16)});
      own.idle_since = Instant::max();
      return Play(FixtureKind::kLeague, game);
    }
  }
  if (now - own.idle_since < phase.league_wait)
    return {.action = Step::Action::kWait, .text = "waiting for an opponent"};
  return {.action = Step::Action::kDone,
          .text = "no opponent is left online; add --resume to meet later ones"};
}

Result<Arrangement> Schedule::Claim(const Book& book, const Phase& phase, const EntryRecord& entry,
                                    Instant now) {
  if (HasAttempt(entry.id)) return Unavailable("the entry is already playing");
  Presence& presence = presence_[entry.id];
  const auto due = Due(book, phase, entry);
  if (!due) return ClaimMeeting(book, phase, presence);
  const auto [kind, game] = *due;
  if (kind == FixtureKind::kQualifier) {
    if (now < presence.next_qualifier) return Unavailable("{}", kQualifiersThrottled);
    if (book.CountFailedQualifiers(entry.id) >= kMaxUnthrottledQualifiers)
      presence.next_qualifier = now + kThrottledQualifierInterval;
  }
  Arrangement terms = ARENA_TRY(BeginAttempt(phase, *game, Slot::Solo(kind, *game, entry)));
  presence.match_id = terms.id;
  return terms;
}

Result<Arrangement> Schedule::BeginAttempt(const Phase& phase, const ContestGame& game,
                                           const Slot& slot) {
  Arrangement terms = ARENA_TRY(Arrange(phase.name, game, slot));
  terms.id = FreshMatchId();
  terms.lease = std::make_shared<int>();
  attempts_[terms.id] = {terms.id, phase.name, slot, terms.lease};
  return terms;
}

// Both seats share one attempt. Once its lease has gone, the meeting is over, however it went.
Result<Arrangement> Schedule::ClaimMeeting(const Book& book, const Phase& phase,
                                           Presence& presence) {
  const Error no_match = Unavailable("the entry has no match to play now");
  Meeting* meeting = presence.meeting.get();
  if (meeting == nullptr || book.Find(meeting->slot)) return no_match;
  Arrangement terms;
  if (meeting->match_id.empty()) {
    terms = ARENA_TRY(BeginAttempt(phase, *meeting->game, meeting->slot));
    meeting->match_id = terms.id;
  } else {
    const auto attempt = attempts_.find(meeting->match_id);
    if (attempt == attempts_.end()) return no_match;
    terms = ARENA_TRY(Arrange(phase.name, *meeting->game, meeting->slot));
    terms.id = meeting->match_id;
    terms.lease = attempt->second.lease.lock();
    if (!terms.lease) return no_match;
  }
  terms.room = meeting->room;
  presence.match_id = terms.id;
  return terms;
}

void Schedule::MarkWithdrawn(const std::string& match_id) {
  if (const auto found = attempts_.find(match_id); found != attempts_.end())
    found->second.withdrawn = true;
}

std::vector<Schedule::Attempt> Schedule::GetUnresolvedAttempts() const {
  std::vector<Attempt> unresolved;
  for (const auto& [match_id, attempt] : attempts_) {
    if (attempt.lease.expired()) unresolved.push_back(attempt);
  }
  return unresolved;
}

void Schedule::EndAttempt(const std::string& match_id) {
  const auto ended = attempts_.extract(match_id);
  if (ended && !ended.mapped().withdrawn) offer_counts_.erase(ended.mapped().slot);
}

bool Schedule::HasAttempt(const std::string& entry_id) const {
  const auto found = presence_.find(entry_id);
  return found != presence_.end() && attempts_.contains(found->second.match_id);
}

std::set<std::string> Schedule::GetPlayingEntries(const Phase& phase) const {
  std::set<std::string> entry_ids;
  for (const auto& [match_id, attempt] : attempts_) {
    if (attempt.phase == phase.name)
      entry_ids.insert({attempt.slot.learner_entry, attempt.slot.adversary_entry});
  }
  entry_ids.erase("");
  return entry_ids;
}

}  // namespace arena
