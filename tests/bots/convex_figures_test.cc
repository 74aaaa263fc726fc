// The convex learners' mean regret, against the figures of an independent implementation.
// The test of 10^6 rounds runs only in `./run test figures`.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/figures.h"
#include "tests/support/matches.h"

namespace arena::testing {
namespace {

struct ConvexSeries {
  std::string_view learner;
  int d;
  std::vector<Figure> figures;
};

// clang-format off
const std::vector<ConvexSeries>& AllConvexSeries() {
  static const std::vector<ConvexSeries> series = {
    {"bgd", 2, {{1'000, 164, 2}, {10'000, 1209, 26}, {100'000, 9615, 346}, {1'000'000, 76764, 3817}}},
    {"bgd", 5, {{1'000, 201, 2}, {10'000, 1551, 21}, {100'000, 12457, 287}, {1'000'000, 92979, 4589}}},
    {"bgd:lipschitz=2.6667", 2,
     {{1'000, 164, 2}, {10'000, 1073, 19}, {100'000, 7065, 192}, {1'000'000, 44426, 1819}}},
    {"bgd:lipschitz=2.6667", 5,
     {{1'000, 221, 2}, {10'000, 1534, 18}, {100'000, 10248, 204}, {1'000'000, 61744, 2490}}},
    {"hazan-levy", 2, {{1'000, 79.9, 0.7}, {10'000, 312, 5}, {100'000, 1174, 40}, {1'000'000, 3956, 226}}},
    {"hazan-levy", 5, {{1'000, 159, 1}, {10'000, 684, 7}, {100'000, 2660, 55}, {1'000'000, 9623, 481}}},
    {"saha-tewari", 2, {{100'000, 5043, 66}}},
    {"saha-tewari", 5, {{100'000, 8629, 0}}},
    {"bgd:baseline=yes", 2, {{100'000, 2675, 0}}},
    {"bgd:baseline=yes", 5, {{100'000, 3651, 0}}},
    {"bgd:lipschitz=2.6667,baseline=yes", 2, {{100'000, 1706, 0}}},
    {"hazan-levy:baseline=yes", 5, {{100'000, 1122, 0}}},
    {"saha-tewari:baseline=yes", 5, {{100'000, 1723, 0}}},
  };
  return series;
}
// clang-format on

Outcome PlayHouseQuadratic(std::string_view learner, int d, Round rounds, size_t lanes) {
  return PlayMatch(learner, "quadratic",
                   {.space = SpecOf(fmt::format("ball:d={}", d)),
                    .costs = {SpecOf("quadratic")},
                    .rounds = rounds,
                    .lanes = lanes});
}

void ExpectConvexFigures(Round rounds, size_t lanes) {
  for (const auto& [learner, d, figures] : AllConvexSeries()) {
    for (const Figure& figure : figures) {
      if (figure.rounds != rounds) continue;
      ExpectFigure(
          fmt::format("{} | d={}", learner, d),
          PlayHouseQuadratic(learner, d, rounds, figure.lane_count > 0 ? figure.lane_count : lanes),
          figure);
    }
  }
}

TEST(ConvexFigures, AThousandRounds) { ExpectConvexFigures(1'000, 400); }
TEST(ConvexFigures, TenThousandRounds) { ExpectConvexFigures(10'000, 50); }
TEST(ConvexFigures, AHundredThousandRounds) { ExpectConvexFigures(100'000, 40); }
TEST(ConvexFigures, DISABLED_AMillionRounds) { ExpectConvexFigures(1'000'000, 10); }

TEST(ConvexFigures, HazanLevyWithABaselineHasUnderAQuarterOfBgdsRegret) {
  for (const int d : {2, 5}) {
    EXPECT_LT(4 * PlayHouseQuadratic("hazan-levy:baseline=yes", d, 100'000, 4).mean_regret(),
              PlayHouseQuadratic("bgd", d, 100'000, 8).mean_regret());
  }
}

}  // namespace
}  // namespace arena::testing
