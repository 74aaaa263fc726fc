// Secret, separate and repeatable randomness. The distributions are our own, so that a change of
// standard library cannot move a result.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace arena {

// The root of all of a match's randomness.
struct Key {
  std::array<uint8_t, 32> bytes{};
  size_t first_lane = 0;  // For playing part of a match: what its lane 0 is in the whole.

  static Key FromSeed(uint64_t seed);
};

// Who draws from a stream. The numbers are part of what a seed means.
enum class Role : uint8_t { kLearner = 1, kAdversary = 2, kReferee = 3, kPanel = 4 };

// A probability, to within 2^-32; exactly so for 0 and 1.
class Odds {
 public:
  explicit Odds(double p)
      : threshold_(p > 0 ? static_cast<int64_t>(std::ceil(std::min(p, 1.0) * 0x1p32)) : 0) {}
  bool Hit(uint32_t bits) const { return bits < threshold_; }

 private:
  int64_t threshold_;
};

// The ChaCha20 stream of one role on one lane.
class Rng {
 public:
  Rng(const Key& key, Role role, size_t lane);

  uint32_t Bits32() {
    if (used_ == block_.size()) Refill();
    return block_[used_++];
  }
  // Calls take(i, Bits32()) for each i below `count`, only faster.
  template <class Take>
  void EachBits32(size_t count, Take take) {
    for (size_t done = 0; done < count;) {
      if (used_ == block_.size()) Refill();
      const size_t run = std::min(count - done, block_.size() - used_);
      const uint32_t* const words = &block_[used_];
      used_ += run;
      for (size_t i = 0; i < run; ++i) take(done + i, words[i]);
      done += run;
    }
  }
  uint64_t Bits64() {
    const uint64_t high = Bits32();
    return high << 32 | Bits32();
  }
  // In [0, 1), on a grid of 2^-53.
  double Uniform() { return static_cast<double>(Bits64() >> 11) * 0x1p-53; }
  // True with probability `p`, as Odds(p).Hit(Bits32()) is.
  bool Chance(double p) { return Bits32() < p * 0x1p32; }
  // In [0, n), without bias. Needs n > 0.
  uint32_t Below(uint32_t n);
  // Standard normal.
  double Normal();
  // Fills `point` with a uniform draw from the unit sphere.
  void OnSphere(std::span<double> point);

 private:
  void Refill();

  std::array<uint32_t, 128> block_;
  size_t used_ = block_.size();
  uint64_t next_block_ = 0;
  uint64_t nonce_;
  Key key_;
};

// One stream for each of `lanes` lanes.
std::vector<Rng> LaneStreams(const Key& key, Role role, size_t lanes);

}  // namespace arena
