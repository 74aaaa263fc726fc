// Mirror descent on the unit ball, under the regulariser -ln(1 - ‖x‖) - ‖x‖.
#include <algorithm>
#include <cmath>

#include "client/learners/learners.h"
#include "game/spaces/convex_body.h"

namespace arena {
namespace {

class BallOmd final : public BatchLearner {
 public:
  BallOmd(const Game& game, double eta, double radius)
      : eta_(eta),
        radius_(radius),
        lanes_(game.lanes, {.estimate = Point(game.space->dimension())}),
        point_(game.space->dimension()) {}

  // The mean of the play is the iterate: its direction with probability its norm, or else ±e_j.
  void Act(Round, std::span<Rng> rngs, Decisions& decisions) override {
    for (size_t index = 0; index < lanes_.size(); ++index) {
      Lane& lane = lanes_[index];
      Rng& rng = rngs[index];
      const double length = Norm(lane.estimate);
      const double norm = std::min(radius_, eta_ * length / (1 + eta_ * length));
      if (rng.Chance(norm)) {
        lane.weight = 0;
        for (size_t i = 0; i < point_.size(); ++i) point_[i] = -lane.estimate[i] / length;
      } else {
        std::ranges::fill(point_, 0);
        lane.axis = rng.Below(point_.size());
        point_[lane.axis] = rng.Chance(0.5) ? 1 : -1;
        lane.weight = point_.size() * point_[lane.axis] / (1 - norm);
      }
      decisions.Add({.point = point_});
    }
  }

  void Observe(const Observation& observation) override {
    for (size_t index = 0; index < lanes_.size(); ++index) {
      Lane& lane = lanes_[index];
      lane.estimate[lane.axis] += lane.weight * observation.losses[index];
    }
  }

 private:
  struct Lane {
    Point estimate;  // Of the total cost.
    size_t axis = 0;
    double weight = 0;  // Of this round's loss, along that axis.
  };

  double eta_;
  double radius_;
  std::vector<Lane> lanes_;
  Point point_;
};

// In a game too short for its tuning, the radius is 0 and the learner only explores.
Result<LearnerPtr> MakeBallOmd(const Args&, const Game& game) {
  const double d = game.space->dimension();
  const double t = game.rounds;
  const double eta = std::sqrt(std::log(t) / (3 * d * t));
  return std::make_unique<BallOmd>(game, eta, std::max(0.0, 1 - 2 * eta * d));
}

std::optional<double> BallOmdBound(const Args& /*args*/, const Game& game) {
  const double d = game.space->dimension();
  const double t = game.rounds;
  if (t < 2 || 3 * t <= 4 * d * std::log(t)) return std::nullopt;  // The radius would be 0.
  return std::sqrt(3 * d * t * std::log(t));
}

}  // namespace

LearnerRow BallOmdRow() {
  return {
      .name = "ball-omd",
      .summary = "Mirror descent on the ball, which explores along the axes.",
      .source = "Bubeck, Cesa-Bianchi and Kakade 2012, as tuned by Lattimore and Szepesvári 2020",
      .guarantee = "√(3dT ln T)",
      .bound = BallOmdBound,
      .holds = Holds::kOblivious,
      .needs = {.ball = true},
      .estimate = EstimateVectors<1>,
      .make = MakeBallOmd};
}

}  // namespace arena
