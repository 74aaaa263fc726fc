#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "game/account.h"
#include "game/desk.h"
#include "game/game.h"
#include "game/news.h"
#include "game/outcome.h"

namespace arena {

// All the rules of one match, as a state machine. Moves, time and departures go in, in any order
// and with any content; what to tell each seat comes out. One thread at a time.
//
// A driver feeds it, calls Advance until it waits, passes on the news of each step, and then calls
// StartClocks, so that no seat pays for the driver's own time.
class Referee {
 public:
  enum class Step {
    kWaiting,  // The round lacks a move.
    kPlayed,   // A round was played: pass on learner_news() and adversary_news().
    kForfeit,  // forfeits() has grown. Unless over(), a house bot must now take that seat.
    kOver,     // Call Settle.
  };

  Referee(const Game& game, const Key& key, Occupant learner, Occupant adversary);

  // A seat's move for `round`, which arrived at `now`. The first move for a round is final, and
  // another is ignored. Takes the move's content, and leaves a used buffer in its place.
  void Offer(Round round, Decisions& decisions, Instant now);
  void Offer(Round round, Costs& costs, Instant now);
  // The seat will send no further move. Those that it has sent are still played.
  void Fail(Seat seat, Fault fault);
  // The seat's connection has broken, or is back.
  void SetPresent(Seat seat, bool present, Instant now);
  // For a replay: imposes a recorded forfeit, whose cause the moves cannot show, if it can be next.
  Status Uphold(const Forfeit& forfeit);
  // Ends the match as nobody's fault.
  void Interrupt(std::string reason);

  // Starts the clock of each remote seat whose move the round lacks, unless it is running.
  void StartClocks(Instant now);
  void Elapse(Instant now);
  // Elapse must be called soon after this moment, unless a move comes first.
  std::optional<Instant> deadline() const;

  Step Advance();

  // Valid from kPlayed until the next call that is not const.
  const Observation& learner_news() const { return observation_; }
  const AdversaryNews* adversary_news() const;  // Null when the adversary hears nothing.
  // The moves as they were sent, for the record alone.
  const Decisions& played_decisions() const { return learner_.played(); }
  const Costs& played_costs() const { return adversary_.played(); }
  const Decisions& scored_decisions() const { return std::get<Reveal>(reveal_).decisions; }

  const Game& game() const { return game_; }
  Round rounds_played() const { return account_.rounds(); }
  // The first round for which `seat` has sent no move.
  Round next_round(Seat seat) const;
  // False while the seat has sent a whole window ahead. One more move would then forfeit.
  bool has_room(Seat seat) const;
  // A seat may call the match off until it has answered round 1, for it has learnt nothing.
  bool may_decline(Seat seat) const;
  const std::vector<Forfeit>& forfeits() const { return outcome_.forfeits; }
  bool over() const { return stopped_ || rounds_played() == game_.rounds; }

  // The final score. Needs over(); called once; may be slow. `labels` names the coordinates.
  // `curves`, if given, gets what JoinLanes needs.
  Outcome Settle(std::span<const std::string> labels, LaneCurves* curves = nullptr);

 private:
  std::optional<Fault> JudgeLearner();
  std::optional<Fault> JudgeAdversary() const;
  void Play();
  // Turns the true losses in observation_ into what the learner may know.
  void ShapeFeedback(const Decisions& decisions, const Costs& costs);
  template <class Move>
  void Expel(Seat seat, Desk<Move>& desk, Fault fault);

  Game game_;
  Round credit_period_;
  Desk<Decisions> learner_;
  Desk<Costs> adversary_;
  Account account_;
  std::vector<Rng> coins_;  // For one-bit feedback.
  Outcome outcome_;
  bool stopped_ = false;

  Observation observation_;
  AdversaryNews reveal_ = Reveal{};
  AdversaryNews credit_ = Credit{};
};

}  // namespace arena
