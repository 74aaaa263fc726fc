#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "game/base/random.h"

namespace arena {

// Exponential weights: the distribution p_i ∝ exp(-η L_i) on n arms, where L_i is a running sum.
//
// The sums are the truth. The weights are a cache of them, relative to a base that moves when their
// total drifts far from 1, so nothing overflows and an arm whose weight vanished can come back.
// They sit in a tree of partial sums, so to draw an arm or to add to one takes O(log n). Moving the
// base takes O(n), and is rare unless one addition is as large as 100/η.
class Softmin {
 public:
  // The maximum number of doubles stored for each arm: its sum, and under four tree nodes.
  static constexpr int kDoublesPerArm = 5;

  // Starts with L = 0. Needs arms > 0, and a finite rate η ≥ 0.
  Softmin(size_t arms, double rate);

  size_t arms() const { return sums_.size(); }
  double rate() const { return rate_; }
  double Probability(uint32_t arm) const { return tree_[leaves_ + arm] / total(); }

  // Never an arm of probability 0.
  uint32_t Draw(Rng& rng) const {
    double target = rng.Uniform() * total();
    size_t node = 1;
    while (node < leaves_) {
      // A mask, as no processor could predict a branch here.
      const double left = tree_[2 * node];
      const uint64_t right = target >= left ? 1 : 0;
      target -= std::bit_cast<double>(std::bit_cast<uint64_t>(left) & -right);
      node = 2 * node + right;
    }
    while (tree_[node] == 0) --node;  // Rounding can lead past the last arm of a subtree.
    return node - leaves_;
  }

  // L_arm += amount.
  void Add(uint32_t arm, double amount) {
    sums_[arm] += amount;
    double weight = Weight(arm);
    size_t node = leaves_ + arm;
    for (; node > 1; node /= 2) {
      tree_[node] = weight;
      weight += tree_[node ^ 1];
    }
    tree_[node] = weight;
    if (weight < 1 / kMaxDrift || weight > kMaxDrift) Rebase();
  }

  // L_i += amount(i) for every arm, and η = rate. O(n).
  template <class Amount>
  void AddToAll(Amount amount, double rate) {
    for (uint32_t arm = 0; arm < arms(); ++arm) sums_[arm] += amount(arm);
    SetRate(rate);
  }

  // The new rate applies to the whole of L. O(n).
  void SetRate(double rate) {
    rate_ = rate;
    Rebase();
  }

 private:
  static constexpr double kMaxDrift = 1e50;
  // Smaller weights count as 0, which keeps 1/p finite and subnormal numbers out of the tree.
  static constexpr double kLeastExponent = -400;

  double total() const { return tree_[1]; }
  double Weight(size_t arm) const {
    const double exponent = rate_ * (base_ - sums_[arm]);
    return exponent < kLeastExponent ? 0 : std::exp(exponent);
  }
  // Gives the leading arm a weight of 1.
  void Rebase();

  double rate_;
  double base_ = 0;
  size_t leaves_;  // A power of two, so that every walk is equally long.
  std::vector<double> sums_;
  std::vector<double> tree_;  // Node k is the sum of nodes 2k and 2k + 1. The root is node 1.
};

}  // namespace arena
