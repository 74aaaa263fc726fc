#pragma once

#include <string>
#include <string_view>

#include "game/game.h"
#include "game/moves.h"

namespace arena {

// The moves of consecutive rounds, end to end, as a transcript keeps them. While every cost is an
// end of the game's loss range, as those of coins are, each takes one bit. That is 64 times less to
// compress and to hash.
class PackedRounds {
 public:
  explicit PackedRounds(const Game& game);

  void Add(const Decisions& decisions, const Costs& costs);

  size_t lanes() const { return lanes_; }
  Round count() const { return count_; }
  size_t bytes() const;
  // It has lengths only if the space's decisions differ in length.
  const Decisions& decisions() const { return decisions_; }
  // In place of its indices, where the space has few enough choices: a byte for each.
  const std::string& index_bytes() const { return index_bytes_; }
  // One of these two is empty.
  const Costs& costs() const { return costs_; }
  const std::string& cost_bits() const { return cost_bits_; }

 private:
  size_t lanes_;
  Interval ends_;
  bool ragged_;
  bool few_choices_;
  Round count_ = 0;
  Decisions decisions_;
  std::string index_bytes_;
  Costs costs_;
  std::string cost_bits_;
};

// Takes one round of `numbers` costs off the front of `bits`, and appends them to `costs`. If the
// bits are too few, so are the costs.
void UnpackCosts(std::string_view& bits, Interval ends, size_t numbers, Costs& costs);

}  // namespace arena
