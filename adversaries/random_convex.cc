// Fresh random terms in every round, of whatever families the game has.
#include <algorithm>

#include "adversaries/bowl.h"
#include "game/limits.h"

namespace arena {
namespace {

class RandomConvex final : public Adversary {
 public:
  explicit RandomConvex(const Game& game)
      : costs_(std::static_pointer_cast<const ConvexCosts>(game.costs)) {}

  // Each term is scaled to an equal share of [−C, C], by bounds that the certificate accepts.
  void Act(Round /*round*/, Rng& rng, std::span<double> cost) override {
    const size_t d = costs_->body().dimension();
    const double share = costs_->loss_range().width() / costs_->blocks().size();
    cost.back() = -costs_->bound();
    for (size_t i = 0; i < costs_->blocks().size(); ++i) {
      const CostBlock& layout = costs_->blocks()[i];
      const std::span<double> block = layout.Of(cost);
      if (layout.rows == 0) rng.OnSphere(block);
      for (size_t k = 0; k < layout.rows; ++k) {
        DrawRow(rng, layout.family == "log-wealth" ? 2 : 0, RowOf(block, k, d));
      }
      const std::span<double> scaled = layout.rows == 0 ? block : block.first(1);
      if (layout.rows > 0) block[0] = 1;
      const auto [range, size] = *costs_->term(i).Bound(block, costs_->extent(), Effort::kQuick);
      // The size holds a term back only where the space is tiny beside its distance from 0.
      const double width = std::max(range.width(), size * (4 / kMaxTermSize));
      const double factor = width > 0 ? share / width : 0;
      for (double& number : scaled) number *= factor;
      cost.back() -= factor * range.low;
    }
  }

 private:
  // An affine function that is within ½ of `level` at the centre, and moves by at most 1 from
  // there.
  void DrawRow(Rng& rng, double level, std::span<double> row) const {
    const ConvexBody& body = costs_->body();
    const std::span<double> slope = row.first(body.dimension());
    rng.OnSphere(slope);
    const double scale = body.rank() > 0 ? 1 / body.outer_radius() : 0;
    for (double& a : slope) a *= scale;
    row.back() = level + rng.Uniform() - 0.5 - Inner(slope, body.centre());
  }

  std::shared_ptr<const ConvexCosts> costs_;
};

}  // namespace

AdversaryRow RandomConvexRow() {
  return {.name = "random-convex",
          .summary = "A fresh random cost in each round, of whatever convex families the game has.",
          .needs = {.any_costs = true, .convex_costs = true},
          .estimate = EstimateVectors<0>,
          .prepare = [](const Args&) -> Result<PreparedAdversary> {
            return OnTheDisc("max-affine", FactoryOf<RandomConvex>());
          }};
}

}  // namespace arena
