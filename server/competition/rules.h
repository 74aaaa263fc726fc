// A competition, as its host has written it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "game/bots.h"
#include "server/competition/roster.h"
#include "server/docker/confinement.h"

namespace arena {

// A house bot that entries are measured against.
struct PanelMember {
  std::string name;  // Public from the start.
  Spec spec;         // Secret until every phase that uses it has closed.
};

struct ContestGame {
  // The house bots that an entry in `seat` meets. None, if the game takes no such entries.
  const std::vector<PanelMember>& PanelFor(Seat seat) const {
    return seat == Seat::kLearner ? adversaries : learners;
  }

  std::string name;
  Game game;  // Its lanes are those against one opponent.
  std::vector<PanelMember> adversaries;
  std::vector<PanelMember> learners;
};

enum class PhaseKind { kPractice, kRanked, kFinal };

struct Phase {
  bool Takes(Seat seat) const { return !games[0].PanelFor(seat).empty(); }
  Status CheckTakes(Seat seat) const;
  // Whether a team that has `used` entries in a seat may make another.
  Status CheckQuota(size_t used) const;

  std::string name;
  PhaseKind kind = PhaseKind::kPractice;
  int64_t opens = 0;  // Seconds since 1970 UTC.
  int64_t closes = INT64_MAX;
  std::optional<uint64_t> entries;  // For each team and seat. Absent for no limit.
  bool hidden = false;              // Whether scores wait until it closes.
  // Whether the league's boards do. A team could find its opponent's score there.
  bool league_hidden = true;
  // If present, its entries are images that workers run, and it takes no remote ones.
  std::optional<Confinement> sealed;
  bool league = false;
  Duration league_wait = std::chrono::minutes(5);  // How long an idle entry waits for an opponent.
  std::vector<ContestGame> games;                  // At least one.
  std::string fingerprint;                         // Of all that freezes when it opens.
};

struct Rules {
  // Reads the TOML, and the files that it names, which are beside `path`. A mistake gets its line.
  static Result<Rules> Read(const std::string& path);
  // A commented file that runs as it is.
  static std::string_view Example();

  const Phase* FindPhase(std::string_view phase) const;
  // The disk and the time that the schedule needs at most, in words.
  std::string Needs() const;
  double DiskBytes() const;

  std::string name;
  std::string description;
  Roster roster;
  std::vector<Spec> learner_marks;  // House bots that stand on the boards.
  std::vector<Spec> adversary_marks;
  std::vector<Phase> phases;  // In order. No two overlap.
};

std::string_view Name(PhaseKind kind);

}  // namespace arena
