#include "client/learners/barrier_learner.h"

#include "client/learners/loss_signal.h"
#include "client/learners/regulariser.h"
#include "game/game_estimate.h"
#include "game/spaces/convex_body.h"

namespace arena {
namespace {

// A batch, so that all lanes share the regulariser's matrices and no round allocates.
class BarrierLearner final : public BatchLearner {
 public:
  BarrierLearner(const Game& game, BarrierTuning tuning, std::unique_ptr<Regulariser> regulariser)
      : body_(std::dynamic_pointer_cast<const ConvexBody>(game.space)),
        regulariser_(std::move(regulariser)),
        tuning_(tuning),
        u_(body_->rank()),
        step_(body_->rank()),
        point_(body_->dimension()) {
    const Point zero(body_->rank());
    Lane first = {
        .x = zero, .theta = zero, .dual = zero, .signal = {game.loss_range(), tuning.baseline}};
    regulariser_->Lead(first.theta, 0, first.x);
    lanes_.assign(game.lanes, first);
  }

  void Act(Round round, std::span<Rng> rngs, Decisions& decisions) override {
    for (size_t index = 0; index < lanes_.size(); ++index) {
      Lane& lane = lanes_[index];
      if (!u_.empty()) rngs[index].OnSphere(u_);
      regulariser_->Stretch(lane.x, Pull(round), u_, step_, lane.dual);
      for (size_t i = 0; i < step_.size(); ++i) step_[i] = lane.x[i] + tuning_.delta * step_[i];
      body_->PointAt(step_, point_);
      body_->Snap(point_);
      decisions.Add({.point = point_});
    }
  }

  void Observe(const Observation& observation) override {
    const double d = body_->rank();
    for (size_t index = 0; index < lanes_.size(); ++index) {
      Lane& lane = lanes_[index];
      const double signal = lane.signal.Next(observation.losses[index]);
      AddScaled(lane.theta, -tuning_.eta * d / tuning_.delta * signal, lane.dual);
      if (tuning_.sigma > 0) AddScaled(lane.theta, tuning_.eta * tuning_.sigma, lane.x);
      regulariser_->Lead(lane.theta, Pull(observation.round), lane.x);
    }
  }

 private:
  // In the body's local coordinates.
  struct Lane {
    Point x;      // The leader.
    Point theta;  // -η Σ (gradient estimate - σx).
    Point dual;   // The direction of this round's estimate.
    LossSignal signal;
  };

  double Pull(Round round) const { return tuning_.eta * tuning_.sigma * round; }

  std::shared_ptr<const ConvexBody> body_;
  std::unique_ptr<Regulariser> regulariser_;
  BarrierTuning tuning_;
  std::vector<Lane> lanes_;
  Point u_;
  Point step_;
  Point point_;
};

}  // namespace

BotEstimate EstimateBarrierLearner(const Args& /*args*/, const Game& game) {
  constexpr double kHessiansPerRound = 4;  // One for the ellipsoid, and the leader's Newton steps.
  BotEstimate estimate = EstimateVectorBot(game, 3);
  estimate.shared_bytes *= 2;  // The regulariser's scratch vectors.
  estimate.lane_work += kHessiansPerRound * EstimateSpace(game).barrier_work;
  return estimate;
}

Result<LearnerPtr> MakeBarrierLearner(const Game& game, BarrierTuning tuning) {
  return std::make_unique<BarrierLearner>(game, tuning, Regulariser::Of(game));
}

}  // namespace arena
