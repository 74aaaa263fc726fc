#pragma once

#include "client/learners/learning_rate.h"
#include "client/learners/softmin.h"
#include "game/bots.h"

namespace arena {

// Exp3-IX draws arm a from p = softmin(η, L), sees its loss ℓ, and sets L_a += ℓ/(p_a + η/2).
//
// A change of rate touches every weight, so an anytime rate steps down only once in n rounds.
// p depends only on past arms and losses, so a copy that is fed them through Learn stays exact.
class Exp3Ix final : public Learner {
 public:
  // With the one rate that is tuned to the game's length.
  explicit Exp3Ix(const Game& game);
  Exp3Ix(const Game& game, LearningRate rate)
      : range_(game.loss_range()), rate_(rate), weights_(game.width(), rate.At(1)) {}

  double Probability(uint32_t arm) const { return weights_.Probability(arm); }
  uint32_t Draw(Rng& rng) const { return weights_.Draw(rng); }
  // The loss is in the game's units.
  void Learn(uint32_t arm, double loss) {
    if (loss > range_.low)
      weights_.Add(arm, range_.ToUnit(loss) / (Probability(arm) + weights_.rate() / 2));
    if (rate_.anytime && ++learnt_ % weights_.arms() == 0) weights_.SetRate(rate_.At(learnt_ + 1));
  }

  Decision Act(Round /*round*/, Rng& rng) override { return played_ = Draw(rng); }
  void Observe(const Feedback& feedback) override { Learn(played_, feedback.loss); }

 private:
  Interval range_;
  LearningRate rate_;
  Softmin weights_;
  Round learnt_ = 0;
  uint32_t played_ = 0;
};

}  // namespace arena
