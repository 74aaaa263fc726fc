// How a match ended, and its score.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "game/base/numbers.h"
#include "game/base/result.h"

namespace arena {

enum class Seat { kLearner, kAdversary };

inline Seat Opposite(Seat seat) {
  return seat == Seat::kLearner ? Seat::kAdversary : Seat::kLearner;
}

// The rule that a seat broke. They all cost the same.
enum class Breach { kIllegalMove, kWrongRound, kOutOfTime, kLeft };

struct Fault {
  Breach breach = Breach::kIllegalMove;
  std::string detail;
  std::optional<size_t> lane;  // Absent where the fault is the whole move's.
};

struct Forfeit {
  Seat seat = Seat::kLearner;
  Round round = 0;  // The first round that the seat did not play.
  Fault fault;

  // A sentence that names the seat, the round, the lane and the rule.
  std::string Message() const;
};

enum class Ending { kCompleted, kLearnerForfeit, kAdversaryForfeit, kBothForfeit, kInterrupted };

struct LaneOutcome {
  double loss = 0;
  double best_loss = 0;
  double gap = 0;    // How far best_loss can be above the true minimum.
  std::string best;  // The best fixed decision in hindsight, in the user's terms.
  // With convex costs: that decision exactly, and the smoothing with which it proves the gap.
  std::vector<double> best_point;
  double smoothing = 0;

  double regret() const { return loss - best_loss; }
};

// Regret after some round, over the lanes. One lane has a standard error of 0.
struct CurvePoint {
  Round round = 0;
  double mean_regret = 0;
  double standard_error = 0;
};

struct Outcome {
  Ending ending = Ending::kCompleted;
  std::vector<Forfeit> forfeits;
  std::string interruption;  // Why, for kInterrupted.

  // These cover all rounds played, a stand-in's included.
  std::vector<LaneOutcome> lanes;
  std::vector<CurvePoint> curve;  // Never empty: it ends at the last round played.

  // The mean regret, but for a seat that forfeited. The learner wants it low; the adversary, high.
  double learner_score = 0;
  double adversary_score = 0;

  Round rounds_played() const { return curve.back().round; }
  double mean_regret() const { return curve.back().mean_regret; }
  double standard_error() const { return curve.back().standard_error; }
  // Null unless `seat` forfeited.
  const Forfeit* ForfeitOf(Seat seat) const;
};

// The refusal of a match that a seat has called off.
Error Declined(Seat seat, std::string_view reason);

// The seat of that name.
Result<Seat> ReadSeat(std::string_view name);

std::string_view Name(Seat seat);
std::string_view Name(Breach breach);
std::string_view Name(Ending ending);

}  // namespace arena
