#include <array>

#include "adversaries/adversaries.h"
#include "adversaries/cost_levels.h"

namespace arena {
namespace {

class CoinFlips final : public Adversary {
 public:
  explicit CoinFlips(const Game& game) : space_(game.space) {}

  void Act(Round /*round*/, Rng& rng, std::span<double> cost) override {
    const std::span<const Interval> bounds = space_->cost_set().bounds;
    uint32_t coins = 0;
    for (size_t i = 0; i < cost.size(); ++i, coins >>= 1) {
      if (i % 32 == 0) coins = rng.Bits32();
      cost[i] = bounds[i].*kEnds[coins & 1];
    }
    FitNorm(space_->cost_set(), cost);
  }

 private:
  // Looked up, not branched on, as no processor can predict a coin.
  static constexpr std::array kEnds = {&Interval::low, &Interval::high};

  std::shared_ptr<const Space> space_;
};

}  // namespace

AdversaryRow CoinFlipsRow() {
  return {.name = "coin-flips",
          .summary = "Each coordinate's cost is its least or its greatest, by a fair coin.",
          .estimate = EstimateVectors<0>,
          .make = [](const Args&, const Game& game) -> Result<AdversaryPtr> {
            return PerLane(game, CoinFlips(game));
          }};
}

}  // namespace arena
