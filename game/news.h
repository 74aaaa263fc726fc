// What each seat is told during play. The seats share no type, so neither can be sent the other's.
#pragma once

#include <span>
#include <variant>
#include <vector>

#include "game/base/numbers.h"
#include "game/moves.h"

namespace arena {

// For the learner, after each round.
struct Observation {
  Round round = 0;
  // One for each lane. Under one-bit feedback, the low or the high end of the loss range.
  std::vector<double> losses;
  // Under full feedback alone.
  Costs costs;
  // Under semi-bandit feedback alone: the cost of each index played, in the order played.
  std::vector<double> parts;
  // Under full feedback on convex costs alone: a subgradient of each cost at its decision.
  std::vector<double> gradients;
};

// One lane of an Observation, borrowed.
struct Feedback {
  Round round = 0;
  double loss = 0;
  std::span<const double> cost;
  std::span<const double> parts;
  std::span<const double> gradient;
};

// For an adaptive adversary, after each round.
struct Reveal {
  Round round = 0;
  Decisions decisions;
};

// For an oblivious adversary, after rounds whose numbers the game fixes: it may now send as far as
// `round` plus the game's window.
struct Credit {
  Round round = 0;
};

using AdversaryNews = std::variant<Reveal, Credit>;

inline Round RoundOf(const Observation& news) { return news.round; }
inline Round RoundOf(const AdversaryNews& news) {
  return std::visit([](const auto& kind) { return kind.round; }, news);
}

}  // namespace arena
