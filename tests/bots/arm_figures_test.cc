// The arm learners' mean regret, against the figures of an independent implementation.
// The DISABLED_ tests are too long for CI, and run in `./run test figures`.
#include <cmath>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/figures.h"
#include "tests/support/matches.h"

namespace arena::testing {
namespace {

// In a spec, {cube} is T^(-1/3) and {small} is ½ - √(10/T).
struct ArmSeries {
  std::string_view learner;
  std::string_view adversary;
  int arms;
  size_t effort;  // Multiplies the lanes, for noisy or heavy-tailed regret.
  std::vector<Figure> figures;
};

// clang-format off
const std::vector<ArmSeries>& AllArmSeries() {
  static const std::vector<ArmSeries> series = {
    {"exp3", "threshold", 2, 3,
     {{1'000, 52.5, 0.1}, {10'000, 180, 2}, {100'000, 831, 48}, {1'000'000, 4998, 841}}},
    {"exp3:gamma={cube}", "threshold:gamma={cube}", 2, 3,
     {{1'000, 29.1, 0.3}, {10'000, 129, 3}, {100'000, 713, 36}, {1'000'000, 2919, 378}}},
    {"exp3:form=loss", "threshold:target=exp3-loss", 2, 3,
     {{1'000, 61, 1}, {10'000, 615, 28}, {100'000, 6853, 618}, {1'000'000, 70049, 14738, 400}}},
    {"tsallis-inf", "threshold:target=tsallis-inf", 2, 3,
     {{1'000, 41, 2}, {10'000, 305, 24}, {100'000, 3097, 501}}},
    {"exp3ix", "threshold:target=exp3ix", 2, 1,
     {{1'000, 32.0, 0.2}, {10'000, 108.1, 0.6}, {100'000, 340, 2}}},
    {"exp3p", "threshold:target=exp3p", 2, 1,
     {{1'000, 54.5, 0.3}, {10'000, 188, 1}, {100'000, 606, 3}}},
    {"accounts", "threshold:target=accounts", 2, 1,
     {{1'000, 69.5, 0.1}, {10'000, 243.4, 0.3}, {100'000, 737, 1}}},

    {"exp3", "bernoulli", 10, 1,
     {{1'000, 84.3, 0.6}, {10'000, 630, 5}, {100'000, 2236, 23}, {1'000'000, 6819, 106}}},
    {"exp3:form=loss", "bernoulli", 10, 1,
     {{1'000, 80.9, 0.6}, {10'000, 449, 4}, {100'000, 1370, 15}, {1'000'000, 4212, 55}}},
    {"exp3ix", "bernoulli", 10, 1,
     {{1'000, 82.9, 0.6}, {10'000, 520, 4}, {100'000, 1743, 16}, {1'000'000, 5558, 58}}},
    {"tsallis-inf:estimator=iw", "bernoulli", 10, 1,
     {{1'000, 77.4, 0.6}, {10'000, 358, 5}, {100'000, 706, 13}, {1'000'000, 1106, 29}}},
    {"tsallis-inf", "bernoulli", 10, 1,
     {{1'000, 71.1, 0.7}, {10'000, 225, 4}, {100'000, 370, 6}, {1'000'000, 532, 19}}},
    {"exp3p", "bernoulli", 10, 1, {{100'000, 3025, 21}}},
    {"accounts", "bernoulli", 10, 1, {{100'000, 3281, 19}}},
    {"exp3ix:rate=anytime", "bernoulli", 10, 1, {{100'000, 1673, 0}}},
    {"hedge", "bernoulli", 10, 1, {{100'000, 174, 0}}},
    {"hedge:rate=anytime", "bernoulli", 10, 1, {{100'000, 17.7, 0}}},
    {"adahedge", "bernoulli", 10, 1, {{100'000, 13.4, 0}}},

    // At 1,000 rounds these are the games above.
    {"exp3", "bernoulli:best={small}", 10, 1,
     {{10'000, 270, 3}, {100'000, 838, 20}, {1'000'000, 2675, 95}}},
    {"exp3:form=loss", "bernoulli:best={small}", 10, 1,
     {{10'000, 256, 3}, {100'000, 799, 23}, {1'000'000, 2685, 160}}},
    {"exp3ix", "bernoulli:best={small}", 10, 1,
     {{10'000, 265, 3}, {100'000, 830, 23}, {1'000'000, 2629, 171}}},
    {"tsallis-inf:estimator=iw", "bernoulli:best={small}", 10, 1,
     {{10'000, 245, 3}, {100'000, 799, 22}, {1'000'000, 2701, 123}}},
    {"tsallis-inf", "bernoulli:best={small}", 10, 1,
     {{10'000, 222, 3}, {100'000, 699, 20}, {1'000'000, 2485, 140}}},

    {"hedge", "coin-flips", 2, 3,
     {{1'000, 8.8, 0.1}, {10'000, 29.3, 0.5}, {100'000, 85, 3}, {1'000'000, 305, 22}}},
    {"hedge", "coin-flips", 10, 1,
     {{1'000, 24.5, 0.2}, {10'000, 74, 1}, {100'000, 242, 8}, {1'000'000, 824, 60}}},

    {"exp3", "best-response", 10, 1, {{100'000, 526, 0}}},
    {"exp3p", "best-response", 10, 1, {{100'000, 542, 0}}},
    {"tsallis-inf", "best-response", 10, 1, {{100'000, 1683, 0}}},
    {"exp3ix", "best-response", 10, 1, {{100'000, 2247, 0}}},
    {"tsallis-inf", "stochastically-constrained", 10, 1, {{100'000, 370, 0}}},
    {"exp3:form=loss", "stochastically-constrained", 10, 1, {{100'000, 1406, 0}}},
  };
  return series;
}
// clang-format on

void ExpectArmFigure(const ArmSeries& series, const Figure& figure, size_t lanes) {
  const auto fill = [&](std::string_view spec) {
    return fmt::format(fmt::runtime(spec), fmt::arg("cube", 1 / std::cbrt(figure.rounds)),
                       fmt::arg("small", 0.5 - std::sqrt(10.0 / figure.rounds)));
  };
  const bool full = series.learner.find("hedge") != std::string_view::npos;
  const Outcome outcome =
      PlayMatch(fill(series.learner), fill(series.adversary),
                {.space = SpecOf(fmt::format("arms:n={}", series.arms)),
                 .feedback = full ? FeedbackKind::kFull : FeedbackKind::kBandit,
                 .rounds = figure.rounds,
                 .lanes = figure.lane_count > 0 ? figure.lane_count : lanes * series.effort});
  ExpectFigure(fmt::format("{} | {} | n={}", series.learner, series.adversary, series.arms),
               outcome, figure);
}

// Shards keep each test well within its timeout.
void ExpectArmFigures(Round rounds, size_t lanes, size_t shard_index = 0, size_t shard_count = 1) {
  for (size_t i = shard_index; i < AllArmSeries().size(); i += shard_count) {
    const ArmSeries& series = AllArmSeries()[i];
    for (const Figure& figure : series.figures) {
      if (figure.rounds == rounds) ExpectArmFigure(series, figure, lanes);
    }
  }
}

TEST(ArmFigures, AThousandRounds) { ExpectArmFigures(1'000, 1000); }
TEST(ArmFigures, TenThousandRounds) { ExpectArmFigures(10'000, 150); }
TEST(ArmFigures, AHundredThousandRoundsShard0) { ExpectArmFigures(100'000, 100, 0, 3); }
TEST(ArmFigures, AHundredThousandRoundsShard1) { ExpectArmFigures(100'000, 100, 1, 3); }
TEST(ArmFigures, AHundredThousandRoundsShard2) { ExpectArmFigures(100'000, 100, 2, 3); }
TEST(ArmFigures, DISABLED_AMillionRounds) { ExpectArmFigures(1'000'000, 20); }

// The reference gives no error. 936 is this implementation's, at the reference's 100 runs.
TEST(ArmFigures, DISABLED_TsallisInfAgainstSwitching) {
  ExpectArmFigure({"tsallis-inf", "switching", 10, 1}, {100'000, -4233, 936}, /*lanes=*/600);
}

}  // namespace
}  // namespace arena::testing
