// All that has happened in a competition, rebuilt at each start from what is stored.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "game/ranking.h"
#include "proto/messages.h"
#include "server/competition/rules.h"
#include "server/store/competition_store.h"

namespace arena {

// A match that counts. Thread-safe.
class Played {
 public:
  explicit Played(const Report& report);

  const std::string& id() const { return id_; }
  const Fixture& fixture() const { return fixture_; }
  bool forfeited(Seat seat) const { return forfeited_[static_cast<size_t>(seat)]; }
  // The seat's mean against each member of the panel, or against its one opponent.
  const std::vector<Estimate>& MeansOf(Seat seat) const;

 private:
  std::string id_;
  Fixture fixture_;
  std::array<bool, 2> forfeited_{};
  std::array<std::vector<double>, 2> scores_;
  // Resampling is slow, and most matches drop off the boards, so it waits until it is needed.
  mutable std::array<std::once_flag, 2> resampled_;
  mutable std::array<std::vector<Estimate>, 2> means_;
};

using PlayedPtr = std::shared_ptr<const Played>;

// What makes two matches the same one of the schedule.
struct Slot {
  static Slot Of(const Fixture& fixture) {
    return {fixture.kind, fixture.game, fixture.learner_entry, fixture.adversary_entry};
  }
  static Slot Solo(FixtureKind kind, const ContestGame& game, const EntryRecord& entry);
  static Slot Between(const ContestGame& game, const EntryRecord& one, const EntryRecord& other);

  auto operator<=>(const Slot&) const = default;

  FixtureKind kind = FixtureKind::kQualifier;
  std::string game;
  std::string learner_entry;  // Empty for the house.
  std::string adversary_entry;
};

struct FailedMatch {
  std::string id;
  bool given_up = false;  // By the workers. Otherwise it is a forfeited qualifier.
};

// The author of the acts that follow from the roster file.
inline constexpr const char* kRosterActor = "the roster";

enum class Enrolment { kAddedByHost, kRoster, kRemovedFromRoster };

struct Team {
  // Fails if the team may make no entry, and so is on no board.
  Status CheckEligible() const;

  std::string shown;  // Its name on the boards. Its own name, that of its tokens, never changes.
  bool disqualified = false;
  Enrolment enrolment = Enrolment::kAddedByHost;
};

// One thread at a time. Copies share the matches.
class Book {
 public:
  void Add(const EntryRecord& entry) { entries_[entry.id] = entry; }
  void Add(const HostAct& act);
  void Add(const Report& report);

  const std::map<std::string, EntryRecord>& entries() const { return entries_; }
  const EntryRecord* FindEntry(const std::string& id) const;
  // The phase's entries under its present rules, the oldest first.
  std::vector<const EntryRecord*> EntriesOf(const Phase& phase, Seat seat) const;
  // Each team's latest qualified entry, and the marks. Ineligible teams have none.
  std::vector<const EntryRecord*> StandingEntries(const Phase& phase, Seat seat) const;
  // The first game for which an entry lacks a match of this kind, or null.
  const ContestGame* Missing(FixtureKind kind, const Phase& phase, const EntryRecord& entry) const;
  bool Qualified(const Phase& phase, const EntryRecord& entry) const;

  PlayedPtr Find(const Slot& slot) const;
  // Whether the server or the host, and not the team, undid a match for this slot.
  bool Excused(const Slot& slot) const { return excused_.contains(slot); }
  size_t CountFailedQualifiers(const std::string& entry_id) const;
  const std::map<Slot, PlayedPtr>& played() const { return played_; }
  // Of sealed entries. A frozen bot plays these again only if the host voids them.
  const std::map<Slot, FailedMatch>& failed() const { return failed_; }

  // The own name of the team of which `name` is a spelling.
  Result<std::string> ResolveTeamName(const std::string& name) const;
  Team TeamOf(const std::string& name) const;
  const std::map<std::string, Team>& teams() const { return teams_; }
  const std::vector<HostAct>& acts() const { return acts_; }
  bool Voided(const std::string& match) const { return voided_.contains(match); }

 private:
  std::map<std::string, EntryRecord> entries_;
  std::map<Slot, PlayedPtr> played_;
  std::map<Slot, FailedMatch> failed_;
  std::set<Slot> excused_;
  std::set<std::string> voided_;
  std::map<std::string, size_t> failed_qualifier_counts_;  // By entry.
  std::map<std::string, Team> teams_;
  std::map<std::string, std::string> team_names_;  // By GetNameKey.
  std::vector<HostAct> acts_;
};

}  // namespace arena
