#pragma once

#include <memory>
#include <vector>

#include "game/base/spec.h"
#include "game/clock.h"
#include "game/cost_family.h"
#include "game/outcome.h"
#include "game/request.h"
#include "game/space.h"

namespace arena {

// The rules of a match. All of it is public. Copies are cheap and share the space and the costs.
struct Game {
  // Fills in the defaults, and refuses what is wrong or past a limit.
  static Result<Game> From(const GameRequest& request);

  // Refuses a request that no other party's request could complete into a game.
  static Status CheckOpen(const GameRequest& request);

  // A request that gives this game again.
  GameRequest ToRequest() const;

  // How many numbers one lane's cost takes.
  size_t width() const { return costs->width(); }
  Interval loss_range() const { return costs->loss_range(); }
  // What a limit on lanes counts.
  size_t all_lanes() const { return lanes + lanes_elsewhere; }
  // After round t, a seat may send its moves as far as round t + window().
  Round window() const;
  // An oblivious adversary gets a Credit after each round that is a multiple of this.
  Round credit_period() const { return window() / 2; }
  // The house bot that takes `seat` if it forfeits against a remote bot.
  Spec StandIn(Seat seat) const;

  Spec space_spec;
  std::vector<Spec> cost_specs;
  std::shared_ptr<const Space> space;
  std::shared_ptr<const CostFamily> costs;
  FeedbackKind feedback = FeedbackKind::kBandit;
  bool oblivious = false;
  Round rounds = 10'000;
  size_t lanes = 1;
  size_t lanes_elsewhere = 0;  // Of the same match, where this is one block of its lanes.
  TimeControl time;
  bool recorded = false;  // Both seats may then read every move once the match has ended.
};

}  // namespace arena
