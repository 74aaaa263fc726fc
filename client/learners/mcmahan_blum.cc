// McMahan and Blum's learner. With probability γ, play a random spanner point b_j and set
// L_j += (d/γ) ℓ. Otherwise follow the perturbed leader on L, and ignore the loss.
//
// Dani and Hayes print ε = √(γ/T), which suits estimates of size 1/γ. They reach d/γ, so the
// default here is ε = √(γ/(dT)).
#include <algorithm>
#include <cmath>

#include "client/learners/learners.h"
#include "client/learners/perturbed_leader.h"

namespace arena {
namespace {

class McMahanBlum final : public Learner {
 public:
  McMahanBlum(SpannerLeader leader, double gamma) : leader_(std::move(leader)), gamma_(gamma) {}

  Decision Act(Round /*round*/, Rng& rng) override {
    exploring_ = rng.Chance(gamma_);
    if (!exploring_) return leader_.Draw(rng);
    probe_ = rng.Below(leader_.spanner().size());
    return leader_.spanner().point(probe_);
  }

  void Observe(const Feedback& feedback) override {
    if (exploring_) leader_.Add(probe_, leader_.spanner().size() / gamma_, feedback.loss);
  }

 private:
  SpannerLeader leader_;
  double gamma_;
  bool exploring_ = false;
  uint32_t probe_ = 0;
};

Result<LearnerPtr> MakeMcMahanBlum(const Args& args, const SpannerPtr& spanner, const Game& game) {
  const double d = spanner->size();
  const double gamma = args.NumberOr("gamma", std::min(1.0, d / std::cbrt(game.rounds)));
  const double repair = args.Text("tuning") == "paper" ? 1 : d;
  const double epsilon = args.NumberOr("epsilon", std::sqrt(gamma / (repair * game.rounds)));
  return PerLane(game, McMahanBlum(SpannerLeader(spanner, game, epsilon), gamma));
}

std::optional<double> McMahanBlumBound(const Args& args, const Game& game) {
  const Result<SpannerPtr> spanner = Spanner::Of(game);
  if (!spanner.ok()) return std::nullopt;
  const double d = (*spanner)->size();
  const double t = game.rounds;
  if (t < d * d * d) return std::nullopt;
  // Exploring costs d. The rest is the leader's, who sees losses on the spanner's scale.
  const double leading =
      args.Text("tuning") == "paper" ? 2 * (d + 1) * std::sqrt(d) + 2 * d : 6 * d;
  const double scale = (*spanner)->Scale(game.loss_range()).width() / game.loss_range().width();
  return (d + leading * scale) * std::cbrt(t * t);
}

}  // namespace

LearnerRow McMahanBlumRow() {
  return {.name = "mcmahan-blum",
          .summary = "Explores a barycentric spanner, and otherwise follows the perturbed leader.",
          .source = "McMahan and Blum 2004, as given by Dani and Hayes 2006",
          .guarantee = "7 d T^(2/3), for T ≥ d³",
          .bound = McMahanBlumBound,
          .holds = Holds::kAdaptive,
          .needs = {.signed_costs = true},
          .params = {Param::Choice("tuning", {"repaired", "paper"},
                                   "epsilon is √(gamma/(dT)), or √(gamma/T) as printed"),
                     Param::Number("gamma", {1e-9, 1}, "chance to explore; by default d/T^(1/3)"),
                     EpsilonParam()},
          .estimate = EstimateSpannerLeader,
          .prepare = WithSpanner<MakeMcMahanBlum>};
}

}  // namespace arena
