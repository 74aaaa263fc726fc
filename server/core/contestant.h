#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "game/bots.h"

namespace arena {

class Match;

// The moves of one message, each with its round.
template <class Side>
using Batch = std::vector<std::pair<Round, typename Side::Move>>;

// A match's view of whoever plays a seat: a house bot or a remote one. Every method is thread-safe
// and returns at once.
template <class Side>
class Contestant {
 public:
  virtual ~Contestant() = default;

  // From now on it sends its moves to `match`.
  virtual void Begin(const std::shared_ptr<Match>& match) = 0;
  virtual void Hear(const typename Side::News& news) = 0;
  // The match has taken its last message, and can take another.
  virtual void Acknowledge() {}
  // False while its connection is down.
  virtual bool present() { return true; }
};

template <class Side>
using ContestantPtr = std::shared_ptr<Contestant<Side>>;

}  // namespace arena
