#pragma once

#include <memory>
#include <span>
#include <vector>

#include "client/bot_estimate.h"
#include "game/game.h"

namespace arena {

// A barycentric spanner: decisions b_1, …, b_d such that every x in S is Σ λ_j b_j for exactly one
// λ, and every |λ_j| ≤ 2. So the losses of the b_j give the loss of every decision.
// Immutable: build one for a match, and let the lanes share it.
class Spanner {
 public:
  static constexpr double kBound = 2;

  // Uses only the oracle, which must take signed costs. Refuses a space in which more than
  // kMaxBasisDimension coordinates can differ from 0, except arms, which are their own spanner.
  // The same game always gives the same spanner.
  static Result<std::shared_ptr<const Spanner>> Of(const Game& game);
  // The memory and the work of Of, with the work of one ToCost as `lane_work`.
  static BotEstimate Estimate(const Game& game);

  const Space& space() const { return *space_; }
  // d, the dimension of the span of S. If S is {0} it is 1, and that λ is 0.
  size_t size() const { return size_; }
  Decision point(size_t j) const { return arms_ ? Decision(j) : points_[j]; }
  // The exact range of λ_j over S.
  Interval range(size_t j) const { return ranges_[arms_ ? 0 : j]; }
  // At most d coordinates of the space, whose values determine a point of the span. None on arms.
  std::span<const uint32_t> pivots() const { return pivots_; }
  // Whether the space is arms, where λ is x itself, and so a cost is its own losses.
  bool arms() const { return arms_; }
  // Whether Σ λ_j = 1 throughout S, as on arms, subsets and routes. Only then is a linear loss
  // still linear after a constant is added to it.
  bool affine() const { return affine_; }

  // The λ of a legal decision.
  std::vector<double> Coordinates(DecisionView decision) const;
  // Sets `cost`, as long as the space's dimension, so that cost·b_j = losses[j] for every j.
  void ToCost(std::span<const double> losses, std::span<double> cost) const;

  // The interval whose ToUnit maps losses in `losses` into [-1, 1] and keeps them linear.
  Interval Scale(Interval losses) const {
    return affine_ ? losses : Interval{0, losses.magnitude()};
  }

 private:
  class Builder;

  // λ_j is the sum of weight · x[coordinate] over its terms.
  struct Term {
    uint32_t j;
    uint32_t coordinate;
    double weight;
  };

  // The terms of a λ_j that has many, as the weights of the coordinates from `first` on.
  struct Run {
    uint32_t j;
    uint32_t first;
    std::vector<double> weights;
  };

  std::shared_ptr<const Space> space_;
  size_t size_ = 0;
  bool arms_ = false;  // Then one range serves for all, and nothing else is stored.
  std::vector<Decision> points_;
  std::vector<Interval> ranges_;
  std::vector<uint32_t> pivots_;
  std::vector<Term> terms_;
  std::vector<Run> runs_;
  bool affine_ = true;
};

using SpannerPtr = std::shared_ptr<const Spanner>;

}  // namespace arena
