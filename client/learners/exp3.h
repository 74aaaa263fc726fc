#pragma once

#include <optional>

#include "client/learners/softmin.h"
#include "game/bots.h"

namespace arena {

// Exp3 draws arm a from p = (1 - γ) softmin(η, L) + γ/n and sees its loss ℓ. The original form then
// sets L_a -= (1 - ℓ)/p_a. The loss form has γ = 0, and sets L_a += ℓ/p_a.
//
// p depends only on past arms and losses, so a copy that is fed them through Learn stays exact.
class Exp3 final : public Learner {
 public:
  // What is left out is tuned to the game. A `gamma` must lie in (0, 1].
  static Exp3 Original(const Game& game, std::optional<double> gamma = {},
                       std::optional<double> eta = {});
  static Exp3 LossForm(const Game& game, std::optional<double> eta = {});
  // The loss form with uniform play mixed in. A loss ℓ counts as scale.ToUnit(ℓ).
  static Exp3 MixedLossForm(const Game& game, double gamma, double eta, Interval scale);

  double gamma() const { return gamma_; }
  double Probability(uint32_t arm) const {
    return (1 - gamma_) * weights_.Probability(arm) + gamma_ / weights_.arms();
  }
  // Needs Probability(arm) > 0. The loss is in the game's units.
  void Learn(uint32_t arm, double loss) {
    weights_.Add(arm, (range_.ToUnit(loss) - baseline_) / Probability(arm));
  }

  Decision Act(Round /*round*/, Rng& rng) override {
    played_ = rng.Chance(gamma_) ? rng.Below(weights_.arms()) : weights_.Draw(rng);
    return played_;
  }
  void Observe(const Feedback& feedback) override { Learn(played_, feedback.loss); }

 private:
  Exp3(const Game& game, double gamma, double eta, double baseline)
      : range_(game.loss_range()),
        gamma_(gamma),
        baseline_(baseline),
        weights_(game.width(), eta) {}

  Interval range_;
  double gamma_;
  double baseline_;  // The loss imputed to arms not played: 1 in the original form, else 0.
  Softmin weights_;
  uint32_t played_ = 0;
};

}  // namespace arena
