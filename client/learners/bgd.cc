// Bandit gradient descent: gradient descent without a gradient.
#include <algorithm>
#include <cmath>

#include "client/learners/cost_shape.h"
#include "client/learners/learners.h"
#include "client/learners/loss_signal.h"
#include "client/learners/reshaped_body.h"
#include "game/game_estimate.h"
#include "game/limits.h"

namespace arena {
namespace {

// For losses in [-1, 1]. Every point played is in S because δ ≤ αr.
struct BgdTuning {
  double nu = 0;     // The step. It includes the estimate's factor d/δ.
  double delta = 0;  // How far from y to play.
  double alpha = 1;  // y stays in (1 - α)S.
};

class Bgd final : public BatchLearner {
 public:
  Bgd(const Game& game, ReshapedBody set, BgdTuning tuning, LossSignal signal)
      : set_(std::move(set)),
        tuning_(tuning),
        x_(set_.rank()),
        lanes_(game.lanes, {.y = x_, .u = x_, .signal = signal}) {}

  void Act(Round, std::span<Rng> rngs, Decisions& decisions) override {
    for (size_t index = 0; index < lanes_.size(); ++index) {
      Lane& lane = lanes_[index];
      if (tuning_.delta > 0) rngs[index].OnSphere(lane.u);
      for (size_t i = 0; i < x_.size(); ++i) x_[i] = lane.y[i] + tuning_.delta * lane.u[i];
      decisions.Add({.point = set_.PointAt(x_)});
    }
  }

  // y ← the projection of y - ν·f·u on (1 - α)S.
  void Observe(const Observation& observation) override {
    const double kept = 1 - tuning_.alpha;
    if (kept <= 0) return;
    for (size_t index = 0; index < lanes_.size(); ++index) {
      Lane& lane = lanes_[index];
      const double step = tuning_.nu * lane.signal.Next(observation.losses[index]);
      AddScaled(lane.y, -step, lane.u);
      for (double& y : lane.y) y *= 1 / kept;
      set_.Project(lane.y);
      for (double& y : lane.y) y *= kept;
    }
  }

 private:
  struct Lane {
    Point y;
    Point u;
    LossSignal signal;
  };

  ReshapedBody set_;
  BgdTuning tuning_;
  Point x_;
  std::vector<Lane> lanes_;
};

// In a game too short for the paper's parameters, the learner stays at the centre.
BgdTuning TuneBgd(const Args& args, const Game& game, const ReshapedBody& set) {
  if (set.rank() == 0) return {};
  const double d = set.rank();
  const double t = game.rounds;
  const double r = set.inner_radius();
  const double big_r = set.outer_radius();
  BgdTuning tuning = {.nu = big_r / std::sqrt(t)};
  if (args.Has("lipschitz")) {
    const double lipschitz = CostShape::From(args, game).lipschitz * set.stretch();
    tuning.delta = std::sqrt(big_r * d * r / (3 * (lipschitz * r + 1) * std::sqrt(t)));
    tuning.alpha = tuning.delta / r;
  } else {
    tuning.delta = std::cbrt(r * big_r * big_r * d * d / (12 * t));
    tuning.alpha = std::cbrt(3 * big_r * d / (2 * r * std::sqrt(t)));
  }
  return tuning.alpha < 1 ? tuning : BgdTuning{};
}

Result<LearnerPtr> MakeBgd(const Args& args, const Game& game) {
  ReshapedBody set = ARENA_TRY(ReshapedBody::Of(game));
  const BgdTuning tuning = TuneBgd(args, game, set);
  return std::make_unique<Bgd>(game, std::move(set), tuning,
                               LossSignal(game.loss_range(), LossSignal::WantsBaseline(args)));
}

std::optional<double> BgdBound(const Args& args, const Game& game) {
  const Result<ReshapedBody> set = ReshapedBody::Of(game);
  if (!set.ok() || LossSignal::WantsBaseline(args)) return std::nullopt;
  if (TuneBgd(args, game, *set).alpha == 1) return std::nullopt;
  return 1.5 * std::pow(game.rounds, 5.0 / 6) *
         std::cbrt(12 * set->rank() * set->outer_radius() / set->inner_radius());
}

BotEstimate EstimateBgd(const Args& /*args*/, const Game& game) {
  const SpaceEstimate space = EstimateSpace(game);
  BotEstimate estimate = EstimateVectorBot(game, 2);
  estimate.lane_work += 2 * space.projection_work;  // Of the iterate, and of the point played.
  if (game.space_spec.name == "polytope") {
    // ReshapedBody builds a second polytope, and bounds it by its vertices or along each axis.
    estimate.shared_bytes += space.bytes;
    estimate.setup_work = kMaxVertexSearch + 2 * game.space->dimension() * space.oracle_work;
  }
  return estimate;
}

}  // namespace

LearnerRow BgdRow() {
  return {.name = "bgd",
          .summary = "Gradient descent on gradients that are estimated from one loss each.",
          .source = "Flaxman, Kalai and McMahan 2005",
          .guarantee =
              "1.5·T^(5/6)·(12dR/r)^(1/3), if the reshaped set lies between balls of "
              "radii r and R",
          .bound = BgdBound,
          .holds = Holds::kOblivious,
          .needs = {.body = true, .any_costs = true},
          .params = {CostShape::LipschitzParam(
                         "a bound on the costs' slope; selects the tuning of order T^(3/4)"),
                     LossSignal::BaselineParam()},
          .estimate = EstimateBgd,
          .make = MakeBgd};
}

}  // namespace arena
