// Awerbuch and Kleinberg's phased learner. In each phase of τ rounds, play every spanner point b_j
// once, at a random time, and set L_j += ℓ. In the other rounds play the phase's perturbed leader.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "client/learners/learners.h"
#include "client/learners/perturbed_leader.h"
#include "game/limits.h"

namespace arena {
namespace {

class AwerbuchKleinberg final : public Learner {
 public:
  AwerbuchKleinberg(SpannerLeader leader, uint32_t phase)
      : leader_(std::move(leader)), phase_(phase), probes_(leader_.spanner().size()) {
    std::iota(probes_.begin(), probes_.end(), 0);
  }

  Decision Act(Round /*round*/, Rng& rng) override {
    if (rounds_left_ == 0) {
      favourite_ = leader_.Draw(rng);
      rounds_left_ = phase_;
      probes_left_ = probes_.size();
    }
    // A shuffle of the phase's rounds, dealt one at a time.
    const uint32_t card = rng.Below(rounds_left_--);
    exploring_ = card < probes_left_;
    if (!exploring_) return favourite_;
    std::swap(probes_[card], probes_[--probes_left_]);
    return leader_.spanner().point(probes_[probes_left_]);
  }

  void Observe(const Feedback& feedback) override {
    if (exploring_) leader_.Add(probes_[probes_left_], 1, feedback.loss);
  }

 private:
  SpannerLeader leader_;
  uint32_t phase_;
  std::vector<uint32_t> probes_;  // The first `probes_left_` are still to play in this phase.
  uint32_t probes_left_ = 0;
  uint32_t rounds_left_ = 0;
  Decision favourite_;
  bool exploring_ = false;
};

Result<LearnerPtr> MakeAwerbuchKleinberg(const Args& args, const SpannerPtr& spanner,
                                         const Game& game) {
  const double d = spanner->size();
  double widths = 0;
  for (size_t j = 0; j < spanner->size(); ++j) widths += spanner->range(j).width();
  const double balanced = std::cbrt(2 * d * game.rounds / std::max(1.0, widths * widths));
  const double phase = args.Has("phase") ? args.Count("phase") : std::max(d, std::ceil(balanced));
  if (phase < d) return Invalid("it needs a phase of at least {} rounds, one for each probe", d);
  const double phases = std::ceil(game.rounds / phase);
  const double epsilon = args.NumberOr("epsilon", 1 / std::sqrt(2 * d * phases));
  return PerLane(
      game, AwerbuchKleinberg(SpannerLeader(spanner, game, epsilon), static_cast<uint32_t>(phase)));
}

}  // namespace

LearnerRow AwerbuchKleinbergRow() {
  return {.name = "awerbuch-kleinberg",
          .summary = "Plays in phases, and in each tries every point of a spanner once.",
          .source = "A reconstruction of Awerbuch and Kleinberg 2004, with a tuning of our own",
          .guarantee = "about 6 d^(4/3) T^(2/3), for T ≥ 8d⁴",
          .holds = Holds::kOblivious,
          .needs = {.signed_costs = true},
          .params = {Param::Count("phase", {1, kMaxRounds},
                                  "rounds in a phase; by default, the theory's"),
                     EpsilonParam()},
          .estimate = EstimateSpannerLeader,
          .prepare = WithSpanner<MakeAwerbuchKleinberg>};
}

}  // namespace arena
