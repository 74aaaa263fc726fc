// A paper's claim as an experiment: the matches that test it, and the rule that judges them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "server/experiment/cell.h"

namespace arena {

// A learner against an adversary, at several horizons.
struct Trial {
  // In a spec, `{}` stands for the value of `tuned` at the horizon.
  struct Tuning {
    std::string formula;
    std::function<double(double rounds)> at;
  };

  std::string space;
  std::string learner;
  std::string adversary;
  FeedbackKind feedback = FeedbackKind::kBandit;
  bool oblivious = false;
  Tuning tuned;
  double effort = 1;  // Scales the lanes: more for noisy regret, fewer for slow rounds.
};

// A trial's matches, shortest first. All are completed.
using Series = std::vector<CellResult>;

enum class Verdict { kHolds, kVacuous, kUnclear, kFails };

std::string_view Name(Verdict verdict);

struct Judgement {
  std::string measurement;  // Every ± is a 95% interval.
  Verdict verdict = Verdict::kUnclear;
  std::string note;
};

// Takes one series for each of the claim's trials.
using Judge = std::function<Judgement(const std::vector<Series>&)>;

struct PaperClaim {
  std::string statement;
  std::vector<Trial> trials;
  Judge judge;
  std::string note;
};

// These judge one trial's fitted exponent. A claim holds if the whole interval is within 1/12 of
// the claimed range, and nearer to it than to any of 1/2, 2/3, 3/4, 5/6 and 1 outside it. It fails
// if the whole interval misses the range by more than 1/12. Otherwise it is unclear.
Judge OrderAtMost(double order);
Judge OrderAtLeast(double order);
Judge OrderExactly(double order);

// Every trial's regret is under `bound` at every horizon. The bound is vacuous at a horizon where
// it is no less than `spread` · T, which no learner can exceed.
Judge RegretAtMost(std::function<double(double rounds)> bound, double spread);

// These compare the first trial's regret with the second's, at the longest horizon.
// "No more" fails if the ratio is clearly above 1, and holds only if it is also clearly below 2.
Judge NoMoreRegret();
// The ratio is clearly above 10.
Judge FarMoreRegret();

std::vector<PaperClaim> DaniHayesClaims();
std::vector<PaperClaim> FlaxmanKalaiMcMahanClaims();

}  // namespace arena
