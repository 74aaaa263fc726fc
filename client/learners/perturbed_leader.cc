#include "client/learners/perturbed_leader.h"

#include "game/game_estimate.h"
#include "game/limits.h"
#include "game/spaces/indicator_space.h"

namespace arena {

Param EpsilonParam() {
  return Param::Number("epsilon", kNoiseRates,
                       "the noise is uniform on [0, 1/epsilon], for costs scaled to at most 1; by "
                       "default, the theory's");
}

Interval CoordinateScale(const Space& space) {
  Interval all = space.cost_set().bounds[0];
  for (const Interval& bounds : space.cost_set().bounds) {
    all = all.Including(bounds.low).Including(bounds.high);
  }
  const bool equally_many =
      space.As<IndicatorSpace>() != nullptr && space.shape().kind == DecisionShape::Kind::kIndices;
  return equally_many ? all : Interval{0, all.magnitude()};
}

BotEstimate EstimateSpannerLeader(const Args& /*args*/, const Game& game) {
  const BotEstimate spanner = Spanner::Estimate(game);
  // Three vectors of the leader's, and two for a stored decision and an order of the spanner.
  BotEstimate estimate = EstimateVectorBot(game, 5);
  estimate.shared_bytes += spanner.shared_bytes;
  estimate.lane_work += spanner.lane_work + EstimateSpace(game).oracle_work;
  estimate.setup_work = spanner.setup_work;
  return estimate;
}

SpannerLeader::SpannerLeader(SpannerPtr spanner, const Game& game, double epsilon)
    : spanner_(std::move(spanner)),
      scale_(spanner_->Scale(game.loss_range())),
      epsilon_(epsilon),
      totals_(spanner_->size()) {}

Decision SpannerLeader::Draw(Rng& rng) {
  perturbed_.resize(totals_.size());
  Perturb(totals_, epsilon_, rng, perturbed_);
  if (spanner_->arms()) return spanner_->space().Minimise(perturbed_);
  cost_.resize(spanner_->space().dimension());
  spanner_->ToCost(perturbed_, cost_);
  return spanner_->space().Minimise(cost_);
}

}  // namespace arena
