// What the server remembers of its matches, as the lobby and a match see it.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "game/base/text.h"
#include "game/desk.h"
#include "game/game.h"
#include "proto/messages.h"
#include "server/core/caller.h"
#include "server/core/scheduler.h"

namespace arena {

// Who plays one seat of a match.
struct Party {
  std::string name;   // The bot's.
  std::string owner;  // The name of the token that it came with. Empty for a house bot.
  // A hash of its owner, its side and its secret. Empty if it gave no secret.
  std::string seat_key;

  Occupant occupant() const { return owner.empty() ? Occupant::kHouse : Occupant::kRemote; }
};

// The tenant of a match between `teams`. Two teams form one together, so that their match waits
// behind neither team's other matches.
inline Tenant MakeTenant(const std::set<std::string>& teams, bool reserved) {
  return {Join(teams, "\n"), reserved};
}

// All that is fixed before round 1.
struct MatchFacts {
  std::string id;
  Game game;
  Key key;
  GameRequest request;  // For its seed and its labels.
  Party learner;
  Party adversary;
  std::set<std::string> teams;  // The owners of its remote parties.
  std::optional<Fixture> fixture;
  // Whether what it stores counts against its teams' `stored` quota.
  bool storage_charged = true;

  Tenant tenant() const { return MakeTenant(teams, /*reserved=*/fixture.has_value()); }

  // The report of this match, had it ended so.
  Report ReportOf(Outcome outcome) const {
    return {.id = id,
            .learner = learner.name,
            .adversary = adversary.name,
            .learner_team = learner.owner,
            .adversary_team = adversary.owner,
            .game = FillFrom(game.ToRequest(), request),
            .outcome = std::move(outcome),
            .fixture = fixture};
  }
  // The report that stands for it if it is never settled.
  Report Unplayed(std::string reason) const {
    return ReportOf({.ending = Ending::kInterrupted,
                     .interruption = std::move(reason),
                     .curve = {CurvePoint()}});
  }
};

// The record of a running match. One thread at a time.
class MatchRecord {
 public:
  virtual ~MatchRecord() = default;

  // These three run between rounds, and never block. The moves are as the seats sent them.
  virtual void AddRound(const Decisions& decisions, const Costs& costs) = 0;
  virtual void AddForfeit(const Forfeit& forfeit) = 0;
  // Whether it can take another round. If not, it calls `wake` from some other thread once it can.
  // An error interrupts the match.
  virtual Result<bool> Ready(const Task& wake) = 0;

  // One of these is called, last, where it may block. No report is announced unless Commit
  // succeeds.
  virtual Status Commit(Report& report) = 0;  // It adds the time, and any transcript's hash.
  virtual void Discard() = 0;                 // The match was called off before round 1.
};

// The stored results of matches. Thread-safe. Its methods may block.
class ResultReader {
 public:
  virtual ~ResultReader() = default;

  // Calls `visit` with each result that `caller` may read, the newest first, until it returns
  // false.
  virtual Status ForEachResult(const Caller& caller,
                               const std::function<bool(const Report&)>& visit) = 0;
  // For a match that is not running and whose commit is in doubt. Ends it as interrupted unless it
  // has a result, and returns the result that is now stored, or nothing if the match never began.
  virtual Result<std::optional<Report>> ResolveMatch(const std::string& id) = 0;
};

// Thread-safe. Its methods may block.
class Ledger {
 public:
  virtual ~Ledger() = default;

  // The most disk that the record of this game can take.
  virtual double DiskBytes(const Game& game) const = 0;
  // Notes that the match has begun, so that it counts as interrupted if it is never committed.
  virtual Result<std::unique_ptr<MatchRecord>> Open(const MatchFacts& facts) = 0;
  // The report of the ended match in which a party had this seat key.
  virtual Result<std::optional<Report>> FindBySeatKey(const std::string& seat_key) = 0;
};

}  // namespace arena
