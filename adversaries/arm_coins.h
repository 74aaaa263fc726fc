#pragma once

#include <array>
#include <span>
#include <vector>

#include "game/base/random.h"
#include "game/game.h"

namespace arena {

// Costs that are coins: the top of the loss range with some chance, and otherwise its bottom.
class ArmCoins {
 public:
  explicit ArmCoins(const Game& game) : ends_{game.loss_range().low, game.loss_range().high} {}

  double Flip(double chance, Rng& rng) const { return ends_[rng.Chance(chance)]; }

  // One coin for each arm of each lane. That of the lane's own arm has the odds `own`.
  void FlipAll(std::span<const uint32_t> arms, Odds own, Odds rest, std::span<Rng> rngs,
               std::span<double> costs);
  // The same on one lane.
  void FlipAll(uint32_t arm, Odds own, Odds rest, Rng& rng, std::span<double> cost) {
    FlipAll({&arm, 1}, own, rest, {&rng, 1}, cost);
  }

 private:
  std::array<double, 2> ends_;  // Looked up, not branched on, as no processor can predict a coin.
  std::vector<uint32_t> draws_;
};

// Any arm but `arm`, uniformly; `arm` itself if there is no other.
inline uint32_t AnotherArm(uint32_t arm, uint32_t arms, Rng& rng) {
  return arms == 1 ? arm : (arm + 1 + rng.Below(arms - 1)) % arms;
}

}  // namespace arena
