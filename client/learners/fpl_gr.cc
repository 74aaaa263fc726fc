// Follow the perturbed leader with geometric resampling. Play the best decision for ηL - z, where
// each z_i is exponential. For each part i played, draw again until i comes back, K_i times but at
// most M, and set L_i += K_i c_i. K_i estimates 1/P(i is played), which has no closed form.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "client/learners/learners.h"
#include "client/learners/perturbed_leader.h"
#include "game/game_estimate.h"
#include "game/limits.h"

namespace arena {
namespace {

class FplGr final : public Learner {
 public:
  FplGr(const Game& game, double eta, size_t most_draws)
      : space_(game.space),
        scale_(CoordinateScale(*space_)),
        eta_(eta),
        most_draws_(most_draws),
        totals_(space_->dimension()),
        perturbed_(totals_.size()),
        draws_(totals_.size()) {}

  // The resampling does not depend on the costs, so it can be done before they are seen.
  Decision Act(Round /*round*/, Rng& rng) override {
    played_ = Draw(rng);
    const std::span<const uint32_t> parts = played_.view().indices;
    for (const uint32_t part : parts) draws_[part] = most_draws_;
    size_t waiting = parts.size();
    for (size_t k = 1; k < most_draws_ && waiting > 0; ++k) {
      const Decision again = Draw(rng);
      for (const uint32_t part : again.view().indices) {
        if (draws_[part] != most_draws_) continue;
        draws_[part] = k;
        --waiting;
      }
    }
    return played_;
  }

  void Observe(const Feedback& feedback) override {
    const std::span<const uint32_t> parts = played_.view().indices;
    for (size_t i = 0; i < parts.size(); ++i) {
      const double cost = feedback.parts.empty() ? feedback.cost[parts[i]] : feedback.parts[i];
      totals_[parts[i]] += std::exchange(draws_[parts[i]], 0) * scale_.ToUnit(cost);
    }
  }

 private:
  Decision Draw(Rng& rng) {
    const std::vector<Interval>& bounds = space_->cost_set().bounds;
    for (size_t i = 0; i < totals_.size(); ++i) {
      if (bounds[i].magnitude() == 0) continue;  // There is nothing to learn of a free part.
      perturbed_[i] = eta_ * totals_[i] + std::log(1 - rng.Uniform());
    }
    return space_->Minimise(perturbed_);
  }

  std::shared_ptr<const Space> space_;
  Interval scale_;
  double eta_;
  size_t most_draws_;
  std::vector<double> totals_;
  std::vector<double> perturbed_;
  std::vector<size_t> draws_;  // K_i for the parts being played, and 0 for the rest.
  Decision played_;
};

struct FplGrTuning {
  double eta = 0;
  size_t max_draws = 0;
};

FplGrTuning TuneFplGr(const Args& args, const Game& game) {
  const double d = game.space->dimension();
  const double m = EstimateSpace(game).decision_length;
  const double entropy = std::log(d / m) + 1;
  const double draws = std::sqrt(d * game.rounds / (2 * entropy)) / (std::numbers::e * m);
  return {args.NumberOr("eta", std::sqrt(entropy / (2 * d * game.rounds))),
          args.Has("draws") ? args.Count("draws") : static_cast<size_t>(std::ceil(draws))};
}

Result<LearnerPtr> MakeFplGr(const Args& args, const Game& game) {
  const auto [eta, max_draws] = TuneFplGr(args, game);
  return PerLane(game, FplGr(game, eta, max_draws));
}

BotEstimate EstimateFplGr(const Args& args, const Game& game) {
  const SpaceEstimate space = EstimateSpace(game);
  const double d = game.space->dimension();
  // A part is drawn again once in d/m draws, and an exponential takes about 20 products.
  const double draw_count =
      std::min<double>(TuneFplGr(args, game).max_draws, d / space.decision_length);
  BotEstimate estimate = EstimateVectorBot(game, 4);
  estimate.lane_work = draw_count * std::max(20 * d, space.oracle_work);
  estimate.work_parameters = "lanes, parts or draws=";
  return estimate;
}

}  // namespace

LearnerRow FplGrRow() {
  return {.name = "fpl-gr",
          .summary = "Follows the perturbed leader, and weights the costs it sees by resampling.",
          .source = "A reconstruction of Neu and Bartók 2016",
          .guarantee = "3m√(2dT (1 + ln(d/m))), for at most m parts that each cost at most 1",
          .holds = Holds::kOblivious,
          .needs = {.parts = true, .signed_costs = true, .part_feedback = true},
          .params = {Param::Number("eta", {0, kMaxMagnitude},
                                   "learning rate; by default, the theory's"),
                     Param::Count("draws", {1, kMaxResamples},
                                  "most oracle calls in a round; by default, the theory's")},
          .estimate = EstimateFplGr,
          .make = MakeFplGr};
}

}  // namespace arena
