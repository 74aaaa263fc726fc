// What the learners that follow a perturbed leader share.
#pragma once

#include <vector>

#include "client/spanner.h"
#include "game/base/params.h"
#include "game/bots.h"

namespace arena {

// `epsilon=`.
Param EpsilonParam();

// The interval whose ToUnit maps each coordinate of a cost into [-1, 1] without changing which
// decision is best. It starts at 0 unless all decisions have equally many parts.
Interval CoordinateScale(const Space& space);

// perturbed = totals + z, with z uniform on [0, 1/ε]^d.
inline void Perturb(std::span<const double> totals, double epsilon, Rng& rng,
                    std::span<double> perturbed) {
  const double step = 0x1p-32 / epsilon;
  for (size_t i = 0; i < totals.size(); ++i) perturbed[i] = totals[i] + step * rng.Bits32();
}

// A row's `prepare`, for a learner that `make` builds from (args, spanner, game).
template <auto make>
Result<LearnerFactory> WithSpanner(const Args& args, const Game& game) {
  return LearnerFactory(std::bind_front(make, args, ARENA_TRY(Spanner::Of(game))));
}

// The BotEstimator of a learner that keeps a SpannerLeader for each lane.
BotEstimate EstimateSpannerLeader(const Args& args, const Game& game);

// Follow the perturbed leader in a spanner's coordinates, where L_j totals losses seen at b_j.
class SpannerLeader {
 public:
  SpannerLeader(SpannerPtr spanner, const Game& game, double epsilon);

  const Spanner& spanner() const { return *spanner_; }
  // L_j += weight · loss, with the loss scaled into [-1, 1].
  void Add(size_t j, double weight, double loss) { totals_[j] += weight * scale_.ToUnit(loss); }
  // The decision that minimises (L + z)·λ, for a fresh z.
  Decision Draw(Rng& rng);

 private:
  SpannerPtr spanner_;
  Interval scale_;
  double epsilon_;
  std::vector<double> totals_;
  std::vector<double> perturbed_;
  std::vector<double> cost_;
};

}  // namespace arena
