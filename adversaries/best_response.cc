// Tracks the learner's recent play as m ← (1 - λ) m + λ x, with λ = 1/√T, and picks a cost c that
// makes the regret c·m - min c·x large. For a rival decision y, the best c is the corner of the
// cost set that points along m - y; the rival is one that the learner has avoided.
#include <algorithm>
#include <cmath>

#include "adversaries/adversaries.h"
#include "adversaries/cost_levels.h"
#include "game/game_estimate.h"
#include "game/spaces/dense.h"
#include "game/spaces/indicator_space.h"

namespace arena {
namespace {

class BestResponse final : public Adversary {
 public:
  explicit BestResponse(const Game& game)
      : space_(game.space),
        has_parts_(space_->As<IndicatorSpace>() != nullptr),
        lambda_(1 / std::sqrt(game.rounds)),
        recent_(space_->dimension()) {}

  void Act(Round /*round*/, Rng& /*rng*/, std::span<double> cost) override {
    has_parts_ ? FavourLeastUsedParts(cost) : FavourADistantPoint(cost);
    LevelsToCost(space_->cost_set(), cost);
  }

  void Observe(DecisionView decision) override {
    constexpr double kLeast = 1e-300;  // Subnormal numbers are many times slower.
    const double kept = 1 - lambda_;
    for (double& m : recent_) m *= std::abs(m) < kLeast ? 0 : kept;
    space_->AddTo(recent_, lambda_, decision);
  }

 private:
  // On arms this is the exact best response: the arm of least m is the only cheap one.
  void FavourLeastUsedParts(std::span<double> levels) const {
    std::ranges::fill(levels, 1);
    const Decision rival = space_->Minimise(recent_);
    for (const uint32_t part : rival.view().indices) levels[part] = 0;
  }

  // Improves the rival and the cost in turn.
  void FavourADistantPoint(std::span<double> levels) {
    constexpr int kImprovements = 2;
    cost_ = recent_;
    for (int i = 0; i < kImprovements; ++i) {
      std::ranges::copy(recent_, levels.begin());
      space_->AddTo(levels, -1, space_->Minimise(cost_));
      PointAlong(levels);
      std::ranges::copy(levels, cost_.begin());
      LevelsToCost(space_->cost_set(), cost_);
    }
  }

  // Turns a direction into the levels of the cost that reaches furthest along it.
  void PointAlong(std::span<double> direction) const {
    const double length = std::sqrt(Inner(direction, direction));
    const bool round = space_->cost_set().max_norm && length > 0;
    for (double& x : direction) x = round ? (1 + x / length) / 2 : static_cast<double>(x > 0);
  }

  std::shared_ptr<const Space> space_;
  bool has_parts_;
  double lambda_;
  std::vector<double> recent_;
  std::vector<double> cost_;
};

BotEstimate EstimateBestResponse(const Args& /*args*/, const Game& game) {
  BotEstimate estimate = EstimateVectorBot(game, 2);
  estimate.lane_work += 2 * EstimateSpace(game).oracle_work;
  return estimate;
}

}  // namespace

AdversaryRow BestResponseRow() {
  return {.name = "best-response",
          .summary = "Makes cheap what the learner has played least of late, and all else dear.",
          .needs = {.adaptive = true},
          .estimate = EstimateBestResponse,
          .make = [](const Args&, const Game& game) -> Result<AdversaryPtr> {
            return PerLane(game, BestResponse(game));
          }};
}

}  // namespace arena
