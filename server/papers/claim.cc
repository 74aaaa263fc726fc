#include "server/papers/claim.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "server/experiment/ends.h"
#include "server/experiment/growth.h"
#include "server/report/text.h"

namespace arena {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();
// An exponent contradicts an order only if it misses it by more than this. Lower-order terms bias a
// fit over finite horizons.
constexpr double kRefutationMargin = 1.0 / 12;
// The exponents that the papers' bounds have, and those of the earlier bounds that they improve.
constexpr std::array kKnownOrders = {1.0 / 2, 2.0 / 3, 3.0 / 4, 5.0 / 6, 1.0};

Interval Around(double middle, double margin) { return {middle - margin, middle + margin}; }

Verdict Within(Interval measured, Interval claimed) {
  if (measured.high < claimed.low || measured.low > claimed.high) return Verdict::kFails;
  return claimed.Contains(measured.low) && claimed.Contains(measured.high) ? Verdict::kHolds
                                                                           : Verdict::kUnclear;
}

std::string RegretText(const CurvePoint& end) {
  return fmt::format("{}{} ± {}", end.mean_regret < 0 ? "−" : "",
                     Grouped(std::llround(std::abs(end.mean_regret))),
                     Grouped(std::llround(kZ95 * end.standard_error)));
}

const CurvePoint& LastOf(const Series& series) { return series.back().outcome.curve.back(); }

// The exponents that support a claim of `claimed`: those within kRefutationMargin of it, and nearer
// to it than to any known order outside it.
Interval GetSupportingExponents(Interval claimed) {
  Interval support = {claimed.low - kRefutationMargin, claimed.high + kRefutationMargin};
  for (const double order : kKnownOrders) {
    if (order < claimed.low) support.low = std::max(support.low, (order + claimed.low) / 2);
    if (order > claimed.high) support.high = std::min(support.high, (order + claimed.high) / 2);
  }
  return support;
}

Verdict JudgeExponent(Interval measured, Interval claimed) {
  if (Within(measured, GetSupportingExponents(claimed)) == Verdict::kHolds) return Verdict::kHolds;
  const Interval compatible = {claimed.low - kRefutationMargin, claimed.high + kRefutationMargin};
  return std::max(Within(measured, compatible), Verdict::kUnclear);
}

Judge ExponentWithin(Interval claimed) {
  return [=](const std::vector<Series>& trials) -> Judgement {
    const std::string regret = "regret " + RegretText(LastOf(trials[0]));
    const std::optional<Growth> growth = FitGrowth(EndsOf(trials[0]));
    if (!growth) return {regret, Verdict::kUnclear, "Some regret is too near 0 to fit a power."};
    return {fmt::format("exponent {:.3f} ± {:.3f}; {}", growth->exponent, growth->margin, regret),
            JudgeExponent(Around(growth->exponent, growth->margin), claimed)};
  };
}

Judge RatioJudge(Verdict (*decide)(Interval ratio)) {
  return [=](const std::vector<Series>& trials) -> Judgement {
    const CurvePoint& top = LastOf(trials[0]);
    const CurvePoint& bottom = LastOf(trials[1]);
    const std::string regrets = RegretText(top) + " against " + RegretText(bottom);
    if (bottom.mean_regret <= kZ95 * bottom.standard_error) {
      return {regrets, Verdict::kUnclear, "The second regret is too near 0 to divide by."};
    }
    const double ratio = top.mean_regret / bottom.mean_regret;
    const double margin =
        kZ95 * std::hypot(top.standard_error, ratio * bottom.standard_error) / bottom.mean_regret;
    return {fmt::format("ratio {:.2f} ± {:.2f}; regret {}", ratio, margin, regrets),
            decide(Around(ratio, margin))};
  };
}

}  // namespace

std::string_view Name(Verdict verdict) {
  constexpr std::string_view kNames[] = {"holds", "vacuous", "unclear", "fails"};
  return kNames[static_cast<size_t>(verdict)];
}

Judge OrderAtMost(double order) { return ExponentWithin({-kEndless, order}); }
Judge OrderAtLeast(double order) { return ExponentWithin({order, kEndless}); }
Judge OrderExactly(double order) { return ExponentWithin({order, order}); }

Judge RegretAtMost(std::function<double(double)> bound, double spread) {
  return [bound = std::move(bound), spread](const std::vector<Series>& trials) {
    Judgement judgement = {.verdict = Verdict::kHolds};
    Round vacuous_until = 0;
    for (const Series& series : trials) {
      for (const auto& [rounds, regret, error] : EndsOf(series)) {
        const Verdict here = Within(Around(regret, kZ95 * error), {-kEndless, bound(rounds)});
        judgement.verdict = std::max(judgement.verdict, here);
        if (bound(rounds) >= spread * rounds) vacuous_until = std::max(vacuous_until, rounds);
      }
    }
    const Series& worst = *std::ranges::max_element(
        trials, {}, [](const Series& series) { return LastOf(series).mean_regret; });
    const CurvePoint& end = LastOf(worst);
    if (vacuous_until == end.round) {
      judgement.verdict = std::max(judgement.verdict, Verdict::kVacuous);
    }
    judgement.measurement =
        fmt::format("regret {} against {}; bound {}", RegretText(end),
                    worst.back().cell.adversary.label, Grouped(std::llround(bound(end.round))));
    if (vacuous_until > 0) {
      judgement.note =
          fmt::format("The bound is vacuous at T = {} and below.", Grouped(vacuous_until));
    }
    return judgement;
  };
}

Judge NoMoreRegret() {
  return RatioJudge([](Interval ratio) {
    if (ratio.low > 1) return Verdict::kFails;
    return ratio.high < 2 ? Verdict::kHolds : Verdict::kUnclear;
  });
}

Judge FarMoreRegret() {
  return RatioJudge([](Interval ratio) { return Within(ratio, {10, kEndless}); });
}

}  // namespace arena
