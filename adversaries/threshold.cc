// Dani and Hayes's adversary against Exp3. It keeps a copy of the learner, which needs none of the
// learner's coins, and charges one secret arm while the copy gives it a probability of α or more,
// and all other arms while it does not. That pins the probability near α, where the estimates are
// noisy: they stay level while the true totals drift about √(T/α) apart.
#include <algorithm>
#include <cmath>

#include "adversaries/adversaries.h"
#include "client/learners/accounts.h"
#include "client/learners/exp3.h"
#include "client/learners/exp3ix.h"
#include "client/learners/exp3p.h"
#include "client/learners/tsallis_inf.h"
#include "game/limits.h"

namespace arena {
namespace {

template <class Target>
class Threshold final : public Adversary {
 public:
  Threshold(const Game& game, Target copy, double alpha)
      : arms_(game.width()), range_(game.loss_range()), copy_(std::move(copy)), alpha_(alpha) {}

  void Start(Rng& rng) override { pinned_ = rng.Below(arms_); }

  void Act(Round /*round*/, Rng& /*rng*/, std::span<double> cost) override {
    above_ = copy_.Probability(pinned_) >= alpha_;
    std::ranges::fill(cost, Cost(/*pinned=*/false));
    cost[pinned_] = Cost(/*pinned=*/true);
  }

  void Observe(DecisionView decision) override {
    // Only some other learner plays so unlikely an arm, and dividing by its probability again and
    // again would overflow the copy.
    constexpr double kImpossible = 1e-18;
    const uint32_t arm = decision.index();
    if (copy_.Probability(arm) > kImpossible) copy_.Learn(arm, Cost(arm == pinned_));
  }

 private:
  double Cost(bool pinned) const { return pinned == above_ ? range_.high : range_.low; }

  uint32_t arms_;
  Interval range_;
  Target copy_;
  double alpha_;
  uint32_t pinned_ = 0;
  bool above_ = false;
};

Result<AdversaryPtr> MakeThreshold(const Args& args, const Game& game) {
  const std::string& target = args.Text("target");
  const std::optional<double> eta = StatedNumber(args, "eta");
  if (args.Has("gamma") && target != "exp3" && target != "exp3p") {
    return Invalid("it has target={}, which mixes in no uniform play; leave out gamma", target);
  }
  // On more arms than two, the default α shrinks as an arm's fair share does.
  const auto against = [&](auto copy, double two_arm_alpha) -> Result<AdversaryPtr> {
    const double alpha = args.NumberOr("alpha", two_arm_alpha * 2 / game.width());
    return PerLane(game, Threshold(game, std::move(copy), alpha));
  };
  const double rare = 4.0 / game.rounds;
  const double seldom = 3 / std::sqrt(game.rounds);

  if (target == "exp3") {
    const Exp3 copy = Exp3::Original(game, StatedNumber(args, "gamma"), eta);
    return against(copy, copy.gamma());
  }
  if (target == "exp3-loss") return against(Exp3::LossForm(game, eta), rare);
  if (target == "exp3ix") return against(eta ? Exp3Ix(game, {.eta = *eta}) : Exp3Ix(game), seldom);
  if (target == "exp3p") return against(Exp3P(game, args), seldom);
  if (target == "accounts") return against(Accounts(game, args), rare);

  constexpr Interval kRates = TsallisInf::kEtaRange;
  if (eta && !kRates.Contains(*eta)) {
    return Invalid("it has target={}, whose eta must be from {} to {}", target, kRates.low,
                   kRates.high);
  }
  using enum TsallisInf::Estimator;
  const auto estimator = target == "tsallis-inf" ? kReducedVariance : kImportanceWeighted;
  return against(TsallisInf(game, estimator, eta), rare);
}

}  // namespace

AdversaryRow ThresholdRow() {
  return {
      .name = "threshold",
      .summary = "Keeps a copy of a house learner, and pins its chance of one secret arm at alpha.",
      .needs = {.arms = true, .adaptive = true},
      .params = {Param::Choice("target",
                               {"exp3", "exp3-loss", "exp3ix", "exp3p", "accounts", "tsallis-inf",
                                "tsallis-inf-iw"},
                               "the learner to copy; one-bit feedback makes the copy inexact"),
                 Param::Number("alpha", {0, 1},
                               "the threshold; by default 2/n times: gamma for exp3, 3/√T for "
                               "exp3ix and exp3p, and 4/T for the rest"),
                 Param::Number("gamma", {1.0 / kMaxRounds, 1},
                               "the gamma of exp3 or exp3p, if not its default"),
                 Param::Number("eta", {0, kMaxMagnitude}, "the target's eta, if not its default")},
      .estimate = EstimateVectors<Softmin::kDoublesPerArm + 1>,
      .make = MakeThreshold};
}

}  // namespace arena
