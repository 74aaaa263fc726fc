#include "client/learners/accounts.h"

#include <algorithm>

#include "client/learners/learners.h"
#include "game/limits.h"

namespace arena {
namespace {

// √(nT ln n), which is over 1 unless there is only one arm.
double TunedAccountSize(const Game& game) {
  const double n = game.width();
  return std::max(1.0, std::sqrt(n * game.rounds * std::log(n)));
}

}  // namespace

Accounts::Accounts(const Game& game, const Args& args)
    : range_(game.loss_range()),
      theta_(args.NumberOr("theta", TunedAccountSize(game))),
      weights_(game.width(), args.NumberOr("eta", std::log(game.width()) / TunedAccountSize(game))),
      accounts_(game.width()) {}

double Accounts::Floor(double account) const {
  const double filled = 1 + account / theta_;
  return std::max(weights_.rate(), 1 / (weights_.arms() * filled * std::sqrt(filled)));
}

void Accounts::Learn(uint32_t arm, double loss) {
  const double p = Probability(arm);
  const double estimate = range_.ToUnit(loss) / p;
  if (p >= Floor(accounts_[arm])) {
    weights_.Add(arm, estimate);
  } else {
    accounts_[arm] += estimate;
  }
}

LearnerRow AccountsRow() {
  return {.name = "accounts",
          .summary = "Exp3 in which an arm must fill an account of losses before it grows rarer.",
          .source = "a reconstruction of Dani and Hayes 2006, not checked against their text",
          .guarantee = "order √T for their algorithm; none is proved for this reconstruction",
          .holds = Holds::kAdaptive,
          .needs = {.arms = true},
          .params = {Param::Number("eta", {0, 1}, "learning rate; by default √(ln n / (nT))"),
                     Param::Number("theta", {1, kMaxMagnitude},
                                   "scale of an account; by default √(nT ln n)")},
          .estimate = EstimateVectors<Softmin::kDoublesPerArm + 1>,
          .make = [](const Args& args, const Game& game) -> Result<LearnerPtr> {
            return PerLane(game, Accounts(game, args));
          }};
}

}  // namespace arena
