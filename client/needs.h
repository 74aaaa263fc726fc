#pragma once

#include <string>

#include "game/game.h"

namespace arena {

// The games that a house bot can play.
struct Needs {
  bool arms = false;           // The space is `arms`.
  bool listable = false;       // The space is finite; listing it shows whether it is small enough.
  bool finite = false;         // The space is finite, and the bot lists it, or not, for itself.
  bool parts = false;          // Decisions are made of parts: the space is an IndicatorSpace.
  bool routes = false;         // The space is a RouteSpace.
  bool body = false;           // Decisions are points: the space is a ConvexBody.
  bool ball = false;           // The space is `ball`.
  bool signed_costs = false;   // The oracle takes costs of either sign.
  bool full_feedback = false;  // The learner is told each whole cost.
  bool part_feedback = false;  // The learner is told at least the costs of its own parts.
  bool adaptive = false;       // The adversary is told each decision.
  bool any_costs = false;     // Convex costs will do. Without this, the bot gets linear ones alone.
  bool convex_costs = false;  // The costs are not `linear` alone. Set any_costs too.
  std::string_view family;    // If not empty, one of the game's cost families. Set any_costs too.

  // Says what the game lacks, and how to get it.
  Status Check(const Game& game) const;
  // A few words for help texts.
  std::string Describe() const;
};

// The prefix of every error with which the bot `name` rejects a game.
std::string FormatBotErrorContext(std::string_view name);

}  // namespace arena
