// Online gradient descent: x ← the projection of x - η·g on S.
#include <algorithm>
#include <array>
#include <cmath>

#include "client/learners/cost_shape.h"
#include "client/learners/learners.h"
#include "game/game_estimate.h"
#include "game/limits.h"
#include "game/spaces/convex_body.h"

namespace arena {
namespace {

// η in round t is `eta` over one of these: √(Σ‖g‖²), 1, √t or t.
struct OgdRate {
  enum class Kind { kAdaptive, kHorizon, kAnytime, kStronglyConvex };

  double Divisor(Round round, double gradients) const {
    if (kind == Kind::kAdaptive) return gradients;
    if (kind == Kind::kHorizon) return 1;
    return kind == Kind::kAnytime ? std::sqrt(round) : round;
  }

  Kind kind = Kind::kAdaptive;
  double eta = 0;
};

class Ogd final : public BatchLearner {
 public:
  Ogd(const Game& game, OgdRate rate)
      : body_(std::dynamic_pointer_cast<const ConvexBody>(game.space)),
        linear_(game.costs->is_linear()),
        rate_(rate),
        lanes_(game.lanes, {.x = body_->centre()}),
        gradient_(body_->dimension()),
        local_(body_->rank()) {}

  void Act(Round, std::span<Rng>, Decisions& decisions) override {
    for (const Lane& lane : lanes_) decisions.Add({.point = lane.x});
  }

  void Observe(const Observation& observation) override {
    for (size_t index = 0; index < lanes_.size(); ++index) {
      Lane& lane = lanes_[index];
      const auto& gradients = linear_ ? observation.costs : observation.gradients;
      const double slope = KeepWithinHull(LaneOf(gradients, index, lane.x.size()));
      if (slope == 0) continue;
      lane.gradients = Norm(std::array{lane.gradients, slope});
      const double length =
          std::min(rate_.eta * (slope / rate_.Divisor(observation.round, lane.gradients)),
                   kMaxStepInRadii * body_->outer_radius());
      for (double& g : gradient_) g /= slope;
      AddScaled(lane.x, -length, gradient_);
      body_->Snap(lane.x);
    }
  }

 private:
  struct Lane {
    Point x;
    double gradients = 0;  // √(Σ‖g‖²).
  };

  // Sets gradient_, without the part that projection would undo, which in a market is nearly all of
  // it. Returns its length, or 0 if that is only rounding.
  double KeepWithinHull(Numbers gradient) {
    body_->ToFrame(gradient, local_);
    body_->FromFrame(local_, gradient_);
    const double slope = Norm(local_);
    return local_.size() == gradient.size() || slope > 1e-13 * Norm(gradient) ? slope : 0;
  }

  std::shared_ptr<const ConvexBody> body_;
  bool linear_;  // Then a cost is its own gradient.
  OgdRate rate_;
  std::vector<Lane> lanes_;
  Point gradient_;
  Point local_;
};

OgdRate TheoreticalOgdRate(const Args& args, const Game& game) {
  using enum OgdRate::Kind;
  const CostShape shape = CostShape::From(args, game);
  const double radius = game.space->As<ConvexBody>()->outer_radius();
  const double diameter_over_slope = 2 * radius / (shape.lipschitz * shape.unit);
  const std::string& rate = args.Text("rate");
  if (rate == "horizon") return {kHorizon, diameter_over_slope / std::sqrt(game.rounds)};
  if (rate == "anytime") return {kAnytime, diameter_over_slope};
  if (rate == "strongly-convex") return {kStronglyConvex, 1 / (shape.sigma * shape.unit)};
  // √2·R has the best bound, but chases the noise of a market.
  return {kAdaptive, radius / 4};
}

Result<LearnerPtr> MakeOgd(const Args& args, const Game& game) {
  using enum OgdRate::Kind;
  OgdRate rate = TheoreticalOgdRate(args, game);
  if (args.Has("lipschitz") && rate.kind != kHorizon && rate.kind != kAnytime)
    return Invalid("it uses lipschitz only with rate=horizon or rate=anytime");
  if (args.Has("sigma") && rate.kind != kStronglyConvex)
    return Invalid("it uses sigma only with rate=strongly-convex");
  rate.eta = args.NumberOr("eta", rate.eta);
  return std::make_unique<Ogd>(game, rate);
}

BotEstimate EstimateOgd(const Args& /*args*/, const Game& game) {
  BotEstimate estimate = EstimateVectorBot(game, 1);
  estimate.lane_work += EstimateSpace(game).projection_work;
  return estimate;
}

}  // namespace

LearnerRow OgdRow() {
  return {
      .name = "ogd",
      .summary = "Steps against each cost's gradient, and projects back on the set.",
      .source = "Zinkevich 2003",
      .guarantee = "8.25·R√(Σ‖g‖²), for gradients g and a set of radius R",
      .holds = Holds::kAdaptive,
      .needs = {.body = true, .full_feedback = true, .any_costs = true},
      .params = {Param::Choice("rate", {"adaptive", "horizon", "anytime", "strongly-convex"},
                               "the step in round t: eta/√(Σ‖g‖²), eta, eta/√t or eta/t"),
                 Param::Number("eta", {0, kMaxMagnitude},
                               "by default, for each rate in turn: R/4, 2R/(G√T), 2R/G or 1/σ"),
                 CostShape::LipschitzParam("G, a bound on the costs' slope; by default 8C/(3R)"),
                 CostShape::SigmaParam()},
      .estimate = EstimateOgd,
      .make = MakeOgd};
}

}  // namespace arena
