#include "game/ranking.h"

#include <algorithm>

#include <gmock/gmock.h>

#include "tests/support/matches.h"

namespace arena::testing {
namespace {

using ::testing::HasSubstr;

Estimate Exactly(double value) { return {.value = value}; }

std::vector<const Estimate*> PointersTo(const std::vector<Estimate>& estimates) {
  std::vector<const Estimate*> pointers(estimates.size());
  std::ranges::transform(estimates, pointers.begin(), [](const Estimate& e) { return &e; });
  return pointers;
}

// An entry with these true means against the panel, on 16 lanes each of unit noise.
Estimate SimulateEntry(const std::vector<double>& means, Rng& rng) {
  std::vector<Estimate> members;
  for (const double mean : means) {
    std::vector<double> lanes(16);
    for (double& lane : lanes) lane = mean + rng.Normal();
    members.push_back(Estimate::OfMean(lanes, rng));
  }
  return WorstOf(PointersTo(members), Seat::kLearner);
}

// The true means, and how often the interval should hold the highest.
class Coverage : public ::testing::TestWithParam<std::pair<std::vector<double>, double>> {};

TEST_P(Coverage, AScoresIntervalHoldsItsTruthAsOftenAsTheManualSays) {
  const auto& [means, share] = GetParam();
  constexpr int kTrials = 1500;
  Rng rng(Key::FromSeed(1), Role::kReferee, 0);
  int covered = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    covered += SimulateEntry(means, rng).interval().Contains(std::ranges::max(means)) ? 1 : 0;
  }
  RecordProperty("coverage", std::to_string(1.0 * covered / kTrials));
  EXPECT_NEAR(1.0 * covered / kTrials, share, 4 * std::sqrt(share * (1 - share) / kTrials));
}

// One clear worst opponent, all tied, and a lead of one or two standard errors. That lead is
// resampled as a tie, so its interval is wider than it need be.
INSTANTIATE_TEST_SUITE_P(Ranking, Coverage,
                         ::testing::Values(std::pair(std::vector{3.0, 0.0, 1.0, 0.5}, 0.95),
                                           std::pair(std::vector{1.0, 1.0, 1.0, 1.0}, 0.95),
                                           std::pair(std::vector{1.0, 0.75, 0.5, 0.0}, 0.98)));

TEST(Ranking, ARanksIntervalHoldsItsTruthAtLeastAboutAsOften) {
  Rng rng(Key::FromSeed(2), Role::kReferee, 0);
  constexpr int kTrials = 40;
  constexpr size_t kEntries = 20;
  int covered = 0;
  size_t widths = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector<Estimate> scores(kEntries);
    for (size_t i = 0; i < kEntries; ++i) scores[i] = SimulateEntry({0.2 * i, -2.0}, rng);
    const std::vector<Rank> ranks = RankEntries(scores, Seat::kLearner);
    for (size_t i = 0; i < kEntries; ++i) {
      covered += ranks[i].best <= i + 1 && i + 1 <= ranks[i].worst ? 1 : 0;
      widths += ranks[i].worst - ranks[i].best;
    }
  }
  RecordProperty("coverage", std::to_string(1.0 * covered / kTrials / kEntries));
  EXPECT_GE(covered, 0.92 * kTrials * kEntries);
  EXPECT_LT(widths, 7 * kTrials * kEntries) << "an interval of every place would cover too";
}

TEST(Ranking, EachSeatScoresItsWorstAndTiesShareAPlace) {
  const std::vector<Estimate> four = {Exactly(1), Exactly(4), Exactly(2), Exactly(2)};
  EXPECT_EQ(WorstOf(PointersTo(four), Seat::kLearner).value, 4);
  EXPECT_EQ(WorstOf(PointersTo(four), Seat::kAdversary).value, 1);
  EXPECT_EQ(MeanOfWorstHalf(PointersTo(four), Seat::kLearner).value, 3);
  EXPECT_EQ(MeanOfWorstHalf(PointersTo(four), Seat::kAdversary).value, 1.5);
  std::vector<size_t> places;
  for (const Rank& rank : RankEntries(four, Seat::kAdversary)) places.push_back(rank.place);
  EXPECT_THAT(places, ::testing::ElementsAre(4, 1, 2, 2));
}

TEST(Ranking, AShuffleGivesEachMemberItsShareOfEveryLane) {
  int first_lane_to_first = 0;
  for (uint64_t seed = 0; seed < 900; ++seed) {
    const std::vector<uint32_t> order = ShuffleLanes(Key::FromSeed(seed), 12, 3);
    ASSERT_EQ(std::ranges::count(order, 2), 4);
    first_lane_to_first += order[0] == 0 ? 1 : 0;
  }
  EXPECT_NEAR(first_lane_to_first, 300, 4 * std::sqrt(200));
}

TEST(Ranking, AContinuousGameIsRankedOnOneBit) {
  EXPECT_EQ(Must(RankedGame({.space = SpecOf("ball:d=2")})).feedback, FeedbackKind::kOneBit);
  EXPECT_THAT(
      ErrorOf(RankedGame({.space = SpecOf("simplex:n=3"), .feedback = FeedbackKind::kBandit})),
      HasSubstr("use one-bit"));
  EXPECT_TRUE(Must(RankedGame({})).recorded);
}

}  // namespace
}  // namespace arena::testing
