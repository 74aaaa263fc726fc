#pragma once

#include <functional>
#include <string>
#include <tuple>
#include <vector>

#include "game/bots.h"
#include "proto/messages.h"
#include "server/core/caller.h"
#include "server/core/quotas.h"

namespace arena {

// A match whose terms a competition sets, and not its seats.
struct Arrangement {
  std::string id;        // The match's. If it is empty, one is drawn.
  bool binding = false;  // Whether a seat that declines forfeits.
  GameRequest game;
  Key key;
  Fixture fixture;
  // Where two entries meet. If it is empty, the house takes the other seat, with one of these.
  std::string room;
  std::tuple<LearnerFactory, AdversaryFactory> house;
  std::vector<Spec> house_specs;  // The bots that those factories build, for the memory estimate.
  std::string house_name;
  bool storage_charged = false;  // As in MatchFacts.
  // While it is held, the fixture is being played. If it is released and neither callback below has
  // been called, the server has failed to play the match.
  Lease lease;
  std::function<void(const Report&)> on_stored;  // Called before any seat is told.
  std::function<void()> on_withdrawn = [] {};    // A seat declined, left the room, or did not come.
};

// A competition, as the lobby and the services see it. Thread-safe, and never blocks.
// This base class is the absence of one.
class Organiser {
 public:
  virtual ~Organiser() = default;

  // The match that an entry of `team` must play next.
  virtual Result<Arrangement> Claim(const std::string& /*team*/, Seat /*seat*/,
                                    const std::string& /*entry*/) {
    return Invalid("this server hosts no competition");
  }

  // Whether all of a match may be known, its transcript included.
  virtual bool Revealed(const Fixture& /*fixture*/) { return false; }
  // Whether its scores may.
  virtual bool ScoresShown(const Fixture& /*fixture*/) { return false; }

  // What `viewer` may see of a report. It is the one way that reports leave the server.
  Report Disclose(const Report& report, const Caller& viewer);
};

}  // namespace arena
