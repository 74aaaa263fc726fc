#include "adversaries/arm_coins.h"

#include <bit>

#include "game/base/vectorised.h"

namespace arena {

// Every lane's draws come first, so that the coins land in one long loop, on vectors.
ARENA_VECTORISED void ArmCoins::FlipAll(std::span<const uint32_t> arms, Odds own, Odds rest,
                                        std::span<Rng> rngs, std::span<double> costs) {
  const size_t width = costs.size() / rngs.size();
  draws_.resize(costs.size());
  uint32_t* const draws = draws_.data();
  for (size_t lane = 0; lane < arms.size(); ++lane) {
    rngs[lane].EachBits32(width,
                          [to = draws + lane * width](size_t i, uint32_t bits) { to[i] = bits; });
  }
  const auto low = std::bit_cast<int64_t>(ends_[0]);
  const auto change = low ^ std::bit_cast<int64_t>(ends_[1]);
  for (size_t i = 0; i < costs.size(); ++i)
    costs[i] = std::bit_cast<double>(low ^ (change & -int64_t{rest.Hit(draws[i])}));
  for (size_t lane = 0; lane < arms.size(); ++lane) {
    const size_t i = lane * width + arms[lane];
    costs[i] = ends_[own.Hit(draws[i])];
  }
}

}  // namespace arena
