#include "client/learners/exp3.h"

#include <algorithm>
#include <numbers>

#include "client/learners/learners.h"
#include "client/learners/learning_rate.h"
#include "game/limits.h"

namespace arena {

Exp3 Exp3::Original(const Game& game, std::optional<double> gamma, std::optional<double> eta) {
  const double n = game.width();
  const double tuned = std::sqrt(n * std::log(n) / ((std::numbers::e - 1) * game.rounds));
  const double mixing = gamma.value_or(std::min(1.0, tuned));
  return {game, mixing, eta.value_or(mixing / n), /*baseline=*/1};
}

Exp3 Exp3::LossForm(const Game& game, std::optional<double> eta) {
  const double n = game.width();
  const double tuned = std::sqrt(2 * std::log(n) / (n * game.rounds));
  return {game, /*gamma=*/0, eta.value_or(tuned), /*baseline=*/0};
}

Exp3 Exp3::MixedLossForm(const Game& game, double gamma, double eta, Interval scale) {
  Exp3 learner(game, gamma, eta, /*baseline=*/0);
  learner.range_ = scale;
  return learner;
}

namespace {

Result<LearnerPtr> MakeExp3(const Args& args, const Game& game) {
  const std::optional<double> eta = StatedNumber(args, "eta");
  if (args.Text("form") == "original") {
    return PerLane(game, Exp3::Original(game, StatedNumber(args, "gamma"), eta));
  }
  if (args.Has("gamma")) return Invalid("form=loss mixes in no uniform play; leave out gamma");
  return PerLane(game, Exp3::LossForm(game, eta));
}

std::optional<double> Exp3Bound(const Args& args, const Game& game) {
  const double n = game.width();
  const double t = game.rounds;
  return (args.Text("form") == "loss" ? std::numbers::sqrt2 : 2.63) *
         std::sqrt(n * t * std::log(n));
}

}  // namespace

LearnerRow Exp3Row() {
  return {.name = "exp3",
          .summary = "Exponential weights on unbiased estimates of each arm's total.",
          .source = "Auer, Cesa-Bianchi, Freund and Schapire 2002",
          .guarantee = "2.63 √(nT ln n); with form=loss, √(2nT ln n)",
          .bound = Exp3Bound,
          .holds = Holds::kOblivious,
          .needs = {.arms = true},
          .params = {Param::Choice("form", {"original", "loss"},
                                   "estimate gains and mix in uniform play, or estimate losses"),
                     Param::Number("gamma", {1.0 / kMaxRounds, 1},
                                   "share of uniform play; by default, the theory's"),
                     Param::Number("eta", {0, kMaxMagnitude},
                                   "learning rate; by default, the theory's")},
          .estimate = EstimateVectors<Softmin::kDoublesPerArm>,
          .make = MakeExp3};
}

}  // namespace arena
