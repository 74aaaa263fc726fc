#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "game/game.h"
#include "game/outcome.h"

namespace arena {

// For each point of a curve, each lane's regret.
using LaneCurves = std::vector<std::vector<double>>;

// Some of a match's lanes, played to the end as a match of their own.
struct LaneBlock {
  Outcome outcome;
  LaneCurves curves;
};

// The outcome that the blocks, in this order, would have had as one match. All must be completed.
Outcome JoinLanes(std::vector<LaneBlock> blocks);

// The regret account of one match. Its memory grows with the logarithm of the rounds, beside what
// the cost family keeps.
class Account {
 public:
  explicit Account(const Game& game);

  // Enters one round: legal costs, and each lane's loss.
  void Add(const Costs& costs, std::span<const double> losses);
  // Puts the last round entered on the curve. A forfeit is scored from such a point.
  void Mark();
  // Fills in the lanes, the curve and the scores, given the forfeits. Called once; may be slow.
  LaneCurves Close(std::span<const std::string> labels, Outcome& outcome);

  Round rounds() const { return rounds_; }

 private:
  struct Checkpoint {
    Round round;
    std::vector<double> losses;
  };

  Game game_;
  Round rounds_ = 0;
  Round next_checkpoint_ = 1;
  Sums losses_;
  std::unique_ptr<Hindsight> hindsight_;
  std::vector<Checkpoint> checkpoints_;
};

}  // namespace arena
