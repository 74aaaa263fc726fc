// GeometricHedge, or Exp2. In coordinates y of the span of S, let q(y) ∝ exp(-η L·y). Draw y from
// p = (1 - γ) q + γ π, and set L += ℓ P⁻¹y, where P = E_p[y yᵀ]. With V = E_π[y yᵀ] and
// g = max yᵀV⁻¹y, no estimate exceeds g/γ, so γ = ηg. The best π has g = d.
#include <algorithm>
#include <cmath>

#include <Eigen/Cholesky>

#include "client/learners/exp3.h"
#include "client/learners/exponential_law.h"
#include "client/learners/learners.h"
#include "client/learners/on_listed_decisions.h"
#include "game/game_estimate.h"
#include "game/limits.h"

namespace arena {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// π, with its V and a bound on its g.
struct Exploration {
  ListedLaw law;
  MatrixXd moments;
  double g = 0;
};

// Frank-Wolfe steps towards the G-optimal law: each moves some chance to the y that attains g.
Exploration OptimalExploration(ListedLaw law) {
  const Index d = law.points->dimension();
  MatrixXd moments;
  law.Moments(moments);
  const Eigen::LDLT<MatrixXd> factors(moments);
  MatrixXd inverse(d, d);
  for (Index j = 0; j < d; ++j) inverse.col(j) = factors.solve(VectorXd::Unit(d, j));
  VectorXd leverages = law.points->Forms(inverse);
  VectorXd y;
  VectorXd products;
  for (size_t steps = kMaxDesignWork / (d * law.points->size()); steps > 0; --steps) {
    Index worst = 0;
    const double g = leverages.maxCoeff(&worst);
    if (g <= 1.01 * d) break;
    const double step = std::min(0.5, (g / d - 1) / (g - 1));
    law.chances *= 1 - step;
    law.chances[worst] += step;
    // Sherman and Morrison's update.
    law.points->Get(worst, y);
    const VectorXd u = inverse * y;
    const double shrink = step / (1 - step + step * g);
    inverse = (inverse - shrink * u.lazyProduct(u.transpose())) / (1 - step);
    law.points->Products(u, products);
    leverages = (leverages - shrink * products.cwiseAbs2()) / (1 - step);
  }
  law.Moments(moments);
  return {std::move(law), std::move(moments), std::max(1.0, leverages.maxCoeff())};
}

// Uniform on the spanner, which makes yᵀV⁻¹y = d ‖λ‖².
Exploration SpannerExploration(const Spanner& spanner) {
  Exploration exploration;
  std::vector<Decision> points;
  for (size_t j = 0; j < spanner.size(); ++j) {
    points.push_back(spanner.point(j));
    exploration.g += spanner.size() * std::pow(spanner.range(j).magnitude(), 2);
  }
  exploration.law = ListedLaw::OnRoutes(std::move(points), spanner);
  exploration.law.Moments(exploration.moments);
  return exploration;
}

// A batch learner, so that all lanes share one set of d × d matrices.
class GeometricHedge final : public BatchLearner {
 public:
  // A loss ℓ counts as scale.ToUnit(ℓ).
  GeometricHedge(size_t lanes, std::unique_ptr<ExponentialLaw> law,
                 std::shared_ptr<const Exploration> exploration, double gamma, Interval scale)
      : law_(std::move(law)),
        exploration_(std::move(exploration)),
        gamma_(gamma),
        scale_(scale),
        totals_(MatrixXd::Zero(exploration_->moments.rows(), lanes)),
        directions_(totals_) {}

  void Act(Round /*round*/, std::span<Rng> rngs, Decisions& decisions) override {
    for (Index lane = 0; lane < totals_.cols(); ++lane) {
      cost_ = gamma_ / exploration_->g * totals_.col(lane);
      law_->Set(cost_);
      Rng& rng = rngs[lane];
      decisions.Add(rng.Chance(gamma_) ? exploration_->law.Draw(rng, y_) : law_->Draw(rng, y_));
      law_->Moments(moments_);
      factors_.compute((1 - gamma_) * moments_ + gamma_ * exploration_->moments);
      directions_.col(lane) = factors_.solve(y_);
    }
  }

  void Observe(const Observation& observation) override {
    for (Index lane = 0; lane < totals_.cols(); ++lane) {
      totals_.col(lane) += scale_.ToUnit(observation.losses[lane]) * directions_.col(lane);
    }
  }

 private:
  std::unique_ptr<ExponentialLaw> law_;
  std::shared_ptr<const Exploration> exploration_;
  double gamma_;
  Interval scale_;
  MatrixXd moments_;
  MatrixXd totals_;      // Each lane's L.
  MatrixXd directions_;  // Each lane's P⁻¹y.
  Eigen::LDLT<MatrixXd> factors_;
  VectorXd cost_;
  VectorXd y_;
};

// What γ depends on, beside the game's length.
struct HedgeTuning {
  double Gamma(const Args& args, Round rounds) const {
    return std::min(1.0, g * args.NumberOr("eta", std::sqrt(log_count / ((2 * g + d) * rounds))));
  }

  double d = 0;
  double g = 0;
  double log_count = 0;  // Of the decisions.
};

// Only an affine space's losses stay linear when they are shifted.
Interval HedgeScale(const Args& args, Interval losses, bool affine) {
  if (affine && args.Text("losses") == "centred") losses.low = losses.FromUnit(0.5);
  return losses;
}

// On arms P is diagonal and π is uniform, which leaves Exp3 on losses, with uniform play mixed in.
Result<LearnerPtr> HedgeOnArms(const Args& args, const Game& game) {
  const double n = game.width();
  const double gamma = HedgeTuning{n, n, std::log(n)}.Gamma(args, game.rounds);
  const Interval scale = HedgeScale(args, game.loss_range(), /*affine=*/true);
  return PerLane(game, Exp3::MixedLossForm(game, gamma, gamma / n, scale));
}

// A space as this learner sees it.
struct HedgeGeometry {
  std::unique_ptr<ExponentialLaw> NewLaw() const {
    return has_routes ? ExponentialLaw::Pushed(spanner) : ExponentialLaw::Enumerated(*all);
  }

  bool has_routes = false;
  SpannerPtr spanner;            // Absent on subsets, which need none.
  std::optional<ListedLaw> all;  // Absent on routes too many to list.
  double d = 0;
  double log_count = 0;
};

Result<HedgeGeometry> GeometryOf(const Game& game) {
  const Space& space = *game.space;
  const auto* routes = space.As<RouteSpace>();
  HedgeGeometry seen = {.has_routes = routes != nullptr};
  const bool subsets = space.As<IndicatorSpace>() != nullptr && !seen.has_routes;
  if (subsets && space.dimension() > kMaxBasisDimension) {
    return OverLimit("it keeps a dense basis, and {} items are over the limit of {}; use fewer",
                     space.dimension(), kMaxBasisDimension);
  }
  if (seen.has_routes) seen.spanner = ARENA_TRY(Spanner::Of(game));
  std::optional<std::vector<Decision>> all = space.List(kMaxListedDecisions);
  if (seen.has_routes) {
    if (all) seen.all = ListedLaw::OnRoutes(*std::move(all), *seen.spanner);
  } else if (!all) {
    return OverLimit("it needs a weight for each decision, and this space has more than {}",
                     kMaxListedDecisions);
  } else if (subsets && all->size() > 1) {
    seen.all = ListedLaw::OnSubsets(*std::move(all), space.dimension());
  } else {
    seen.spanner = ARENA_TRY(Spanner::Of(game));
    seen.all = ListedLaw::On(*std::move(all), *seen.spanner);
  }
  seen.d = seen.spanner ? seen.spanner->size() : space.dimension();
  seen.log_count =
      seen.has_routes ? routes->uniform().log_total() : std::log(seen.all->points->size());
  return seen;
}

bool HasOnePart(const Space& space) {
  return space.shape().kind == DecisionShape::Kind::kIndices && space.shape().length == 1 &&
         space.As<IndicatorSpace>() != nullptr;
}

Result<LearnerFactory> PrepareGeometricHedge(const Args& args, const Game& game) {
  if (HasOnePart(*game.space)) return std::bind_front(HedgeOnArms, args);
  HedgeGeometry seen = ARENA_TRY(GeometryOf(game));
  const auto exploration = std::make_shared<const Exploration>(
      seen.all ? OptimalExploration(*seen.all) : SpannerExploration(*seen.spanner));
  const HedgeTuning tuning = {seen.d, exploration->g, seen.log_count};
  const Interval scale = seen.spanner ? HedgeScale(args, seen.spanner->Scale(game.loss_range()),
                                                   seen.spanner->affine())
                                      : HedgeScale(args, game.loss_range(), /*affine=*/true);
  return [=, seen = std::move(seen)](const Game& epoch) -> Result<LearnerPtr> {
    return std::make_unique<GeometricHedge>(epoch.lanes, seen.NewLaw(), exploration,
                                            tuning.Gamma(args, epoch.rounds), scale);
  };
}

BotEstimate EstimateGeometricHedge(const Args& /*args*/, const Game& game) {
  constexpr double kMatrixCount = 6;  // Moments, their factors and inverses, and temporaries.
  if (HasOnePart(*game.space)) return EstimateVectorBot(game, Softmin::kDoublesPerArm);
  // GeometryOf rejects a space over these two limits, but for routes, of which it lists a spanner.
  const SpaceEstimate space = EstimateSpace(game);
  const double d = std::min<double>(space.span_dimension, kMaxBasisDimension);
  const double count = space.decision_count <= kMaxListedDecisions ? space.decision_count : d;
  const bool has_routes = game.space->As<RouteSpace>() != nullptr;
  const bool has_subsets = !has_routes && game.space->As<IndicatorSpace>() != nullptr;
  // The coordinates of a decision that are not 0, as its ListedLaw stores them.
  const double length = std::min(space.decision_length, d);
  const double entry_count = has_routes ? length : (has_subsets ? std::min(length, d - length) : d);
  const double moment_work =
      has_routes ? d * space.used_coordinate_count : count * entry_count * entry_count / 2;
  const BotEstimate list = EstimateDecisionList(game, count);
  const BotEstimate spanner = has_subsets && count > 1 ? BotEstimate() : Spanner::Estimate(game);
  BotEstimate estimate = EstimateVectorBot(game, 2);
  estimate.shared_bytes += list.shared_bytes + spanner.shared_bytes +
                           sizeof(double) * (kMatrixCount * d * d + 2 * count * entry_count);
  estimate.lane_work = d * d * d / 6 + moment_work;
  estimate.setup_work = list.setup_work + spanner.setup_work + kMaxDesignWork;
  return estimate;
}

}  // namespace

LearnerRow GeometricHedgeRow() {
  return {
      .name = "geometric-hedge",
      .summary = "Exponential weights on all decisions, with one estimate of the whole cost.",
      .source = "Dani, Hayes and Kakade 2007; Bubeck, Cesa-Bianchi and Kakade 2012",
      .guarantee = "2√(3dT ln N) for N decisions; on routes too many to list, 6d√(T ln N)",
      .holds = Holds::kOblivious,
      .needs = {.finite = true, .signed_costs = true},
      .params = {Param::Number("eta", {0, kMaxMagnitude},
                               "learning rate; by default, the theory's"),
                 Param::Choice("losses", {"centred", "plain"},
                               "scale losses to [-1, 1] where they stay linear, which halves the "
                               "bound, or to [0, 1]")},
      .estimate = EstimateGeometricHedge,
      .prepare = PrepareGeometricHedge};
}

}  // namespace arena
