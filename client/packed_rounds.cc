#include "client/packed_rounds.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "game/base/vectorised.h"

namespace arena {
namespace {

size_t BytesForBits(size_t bits) { return (bits + 7) / 8; }

// Writes a bit for each cost, and returns whether all were ends. Unlike ==, this tells -0 from 0.
ARENA_VECTORISED bool PackCosts(std::span<const double> costs, Interval ends, char* bits) {
  constexpr size_t kWordBits = 64;
  const auto low = std::bit_cast<uint64_t>(ends.low);
  const auto high = std::bit_cast<uint64_t>(ends.high);
  uint64_t ends_only = 1;
  for (size_t at = 0; at < costs.size() && ends_only != 0; at += kWordBits) {
    const size_t count = std::min(kWordBits, costs.size() - at);
    uint64_t word = 0;
    for (size_t i = 0; i < count; ++i) {
      const auto cost = std::bit_cast<uint64_t>(costs[at + i]);
      word |= uint64_t{cost == high} << i;
      ends_only &= uint64_t{cost == high} | uint64_t{cost == low};
    }
    std::memcpy(bits + at / 8, &word, sizeof word);
  }
  return ends_only != 0;
}

template <class T>
void Extend(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

PackedRounds::PackedRounds(const Game& game)
    : lanes_(game.lanes),
      ends_(game.loss_range()),
      ragged_(game.space->shape().kind == DecisionShape::Kind::kIndexList),
      few_choices_(game.space->shape().choices <= 256) {}

void PackedRounds::Add(const Decisions& decisions, const Costs& costs) {
  ++count_;
  if (few_choices_) {
    const size_t before = index_bytes_.size();
    index_bytes_.resize(before + decisions.indices.size());
    std::ranges::copy(decisions.indices, &index_bytes_[before]);
  } else {
    Extend(decisions_.indices, decisions.indices);
  }
  if (ragged_) Extend(decisions_.lengths, decisions.lengths);
  Extend(decisions_.points, decisions.points);
  if (costs_.empty()) {
    const size_t before = cost_bits_.size();
    const size_t after = before + BytesForBits(costs.size());
    cost_bits_.resize(after + sizeof(uint64_t));  // The last word is written whole.
    if (PackCosts(costs, ends_, &cost_bits_[before])) return cost_bits_.resize(after);
    for (std::string_view bits(cost_bits_.data(), before); !bits.empty();) {
      UnpackCosts(bits, ends_, costs.size(), costs_);
    }
    cost_bits_.clear();
  }
  Extend(costs_, costs);
}

size_t PackedRounds::bytes() const {
  return sizeof(uint32_t) * (decisions_.indices.size() + decisions_.lengths.size()) +
         sizeof(double) * (decisions_.points.size() + costs_.size()) + index_bytes_.size() +
         cost_bits_.size();
}

void UnpackCosts(std::string_view& bits, Interval ends, size_t numbers, Costs& costs) {
  const std::array values = {ends.low, ends.high};
  const size_t before = costs.size();
  const size_t count = std::min(numbers, 8 * bits.size());
  costs.resize(before + count);
  for (size_t i = 0; i < count; ++i) costs[before + i] = values[bits[i / 8] >> i % 8 & 1];
  bits.remove_prefix(BytesForBits(count));
}

}  // namespace arena
