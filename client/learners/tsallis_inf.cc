#include "client/learners/tsallis_inf.h"

#include <algorithm>
#include <cmath>

#include "client/learners/learners.h"
#include "client/learners/learning_rate.h"

namespace arena {

// Newton's method on (Σp)^(-1/2) = 1. That function of z is concave and nearly straight, so all
// steps after the first approach the root from one side, and two or three are usually enough.
double TsallisWeights(std::span<const double> sums, double eta, double guess, std::span<double> p) {
  constexpr int kMaxSteps = 100;
  constexpr double kTolerance = 1e-9;
  const double scale = 2 / eta;
  double z = guess;
  double total = 0;
  for (int step = 0; step < kMaxSteps; ++step) {
    z = std::min(z, -scale);  // Here the leader alone has p = 1. Beyond it lies a pole.
    total = 0;
    double cubes = 0;
    for (size_t i = 0; i < p.size(); ++i) {
      const double root = scale / (sums[i] - z);
      p[i] = root * root;
      total += p[i];
      cubes += p[i] * root;
    }
    if (std::abs(total - 1) < kTolerance) break;
    z += scale * total * (1 - std::sqrt(total)) / cubes;
  }
  for (double& share : p) share /= total;
  return z;
}

TsallisInf::TsallisInf(const Game& game, Estimator estimator, std::optional<double> eta)
    : range_(game.loss_range()),
      baseline_(estimator == Estimator::kReducedVariance ? 0.5 : 0),
      eta_(eta.value_or(estimator == Estimator::kReducedVariance ? 4 : 2)),
      sums_(game.width()),
      p_(game.width(), 1.0 / game.width()) {}

void TsallisInf::Learn(uint32_t arm, double loss) {
  const double rate_squared = eta_ * eta_ / round_;
  const auto baseline = [&](size_t i) { return p_[i] >= rate_squared ? baseline_ : 0; };
  sums_[arm] += (range_.ToUnit(loss) - baseline(arm)) / p_[arm];
  for (size_t i = 0; i < sums_.size(); ++i) sums_[i] += baseline(i);

  const double least = std::ranges::min(sums_);
  for (double& sum : sums_) sum -= least;
  z_ = TsallisWeights(sums_, eta_ / std::sqrt(++round_), z_, p_);
}

namespace {

Result<LearnerPtr> MakeTsallisInf(const Args& args, const Game& game) {
  using enum TsallisInf::Estimator;
  const auto estimator = args.Text("estimator") == "rv" ? kReducedVariance : kImportanceWeighted;
  return PerLane(game, TsallisInf(game, estimator, StatedNumber(args, "eta")));
}

std::optional<double> TsallisInfBound(const Args& args, const Game& game) {
  const double n = game.width();
  const double t = game.rounds;
  if (args.Text("estimator") == "iw") return 4 * std::sqrt(n * t) + 1;
  return 2 * std::sqrt(n * t) + 14 * n * std::log(t) + 16;
}

}  // namespace

LearnerRow TsallisInfRow() {
  return {
      .name = "tsallis-inf",
      .summary = "Mirror descent with Tsallis entropy. Its regret on fixed coins is order ln T.",
      .source = "Zimmert and Seldin 2021",
      .guarantee = "2 √(nT) + 14 n ln T + 16; with estimator=iw, 4 √(nT) + 1",
      .bound = TsallisInfBound,
      .holds = Holds::kOblivious,
      .needs = {.arms = true},
      .params = {Param::Choice("estimator", {"rv", "iw"},
                               "reduced-variance or plain importance-weighted estimates"),
                 Param::Number("eta", TsallisInf::kEtaRange,
                               "the rate in round t is eta/√t; by default 4, or 2 with iw")},
      .estimate = EstimateVectors<2>,
      .make = MakeTsallisInf};
}

}  // namespace arena
