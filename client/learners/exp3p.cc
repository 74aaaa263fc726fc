#include "client/learners/exp3p.h"

#include <algorithm>

#include "client/learners/learners.h"
#include "game/limits.h"

namespace arena {
namespace {

double TunedBonus(const Game& game) {
  const double n = game.width();
  return std::sqrt(std::log(n) / (n * game.rounds));
}

}  // namespace

Exp3P::Exp3P(const Game& game, const Args& args)
    : range_(game.loss_range()),
      beta_(args.NumberOr("beta", TunedBonus(game))),
      gamma_(args.NumberOr("gamma", std::min(1.0, 1.05 * game.width() * TunedBonus(game)))),
      weights_(game.width(), args.NumberOr("eta", 0.95 * TunedBonus(game))) {}

void Exp3P::Learn(uint32_t arm, double loss) {
  const double gain = 1 - range_.ToUnit(loss);
  weights_.AddToAll([&](uint32_t i) { return -(beta_ + (i == arm ? gain : 0)) / Probability(i); },
                    weights_.rate());
}

namespace {

std::optional<double> Exp3PBound(const Args& /*args*/, const Game& game) {
  const double n = game.width();
  const double t = game.rounds;
  return 5.15 * std::sqrt(n * t * std::log(n)) + std::sqrt(n * t / std::log(n));
}

}  // namespace

LearnerRow Exp3PRow() {
  return {.name = "exp3p",
          .summary = "Exp3 with a bonus for the arms that it knows least about.",
          .source =
              "Auer, Cesa-Bianchi, Freund and Schapire 2002, as tuned by Bubeck and "
              "Cesa-Bianchi 2012",
          .guarantee = "5.15 √(nT ln n) + √(nT / ln n)",
          .bound = Exp3PBound,
          .holds = Holds::kAdaptive,
          .needs = {.arms = true},
          .params = {Param::Number("beta", {0, 1}, "size of the bonus; by default, the theory's"),
                     Param::Number("gamma", {1.0 / kMaxRounds, 1},
                                   "share of uniform play; by default, the theory's"),
                     Param::Number("eta", {0, kMaxMagnitude},
                                   "learning rate; by default, the theory's")},
          .estimate = EstimateVectors<Softmin::kDoublesPerArm>,
          .make = [](const Args& args, const Game& game) -> Result<LearnerPtr> {
            return PerLane(game, Exp3P(game, args));
          }};
}

}  // namespace arena
