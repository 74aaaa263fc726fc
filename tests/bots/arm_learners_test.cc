// The arm learners' rules, against worked examples and their formulas written out naively.
#include <cmath>
#include <numeric>

#include <gmock/gmock.h>

#include "client/learners/adahedge.h"
#include "client/learners/tsallis_inf.h"
#include "tests/support/matches.h"

namespace arena::testing {
namespace {

TEST(AdaHedge, MatchesAWorkedExample) {
  AdaHedge learner(Must(Game::From({.space = SpecOf("arms:n=2")})));
  const std::vector<std::pair<double, std::vector<double>>> rounds = {
      {0.5, {1, 0}}, {0.2, {1, 0}}, {0.0848027, {0, 1}}, {0.2551156, {1, 0}}};
  for (const auto& [first_arm, cost] : rounds) {
    EXPECT_NEAR(learner.Probability(0), first_arm, 1e-7);
    learner.Observe({.cost = cost});
  }
}

TEST(TsallisInf, WeightsMatchAWorkedExampleFromAnyGuess) {
  for (const double guess : {-1e12, -50.0, -2.0, 0.0, 7.0}) {
    std::vector<double> p(3);
    EXPECT_NEAR(TsallisWeights(std::vector<double>{0, 1, 3}, 1, guess, p), -2.6424286, 1e-7);
    EXPECT_THAT(p, ::testing::Pointwise(::testing::DoubleNear(1e-7),
                                        std::vector{0.5728666, 0.3014935, 0.1256400}));
  }
}

std::vector<double> TsallisByBisection(const std::vector<double>& sums, double eta) {
  std::vector<double> p(sums.size());
  Interval z = {std::ranges::min(sums) - 1e6, std::ranges::min(sums)};
  for (int step = 0; step < 70; ++step) {
    const double middle = std::midpoint(z.low, z.high);
    for (size_t i = 0; i < p.size(); ++i) p[i] = 4 / std::pow(eta * (sums[i] - middle), 2);
    (std::accumulate(p.begin(), p.end(), 0.0) > 1 ? z.high : z.low) = middle;
  }
  return p;
}

TEST(TsallisInf, FollowsTheReducedVarianceRule) {
  Rng rng(Key::FromSeed(3), Role::kLearner, 0);
  TsallisInf learner(Must(Game::From({.space = SpecOf("arms:n=4")})),
                     TsallisInf::Estimator::kReducedVariance);
  std::vector<double> sums(4);
  for (Round t = 1; t <= 400; ++t) {
    const double eta = 4 / std::sqrt(t);
    const std::vector<double> p = TsallisByBisection(sums, eta);
    const uint32_t arm = learner.Act(t, rng).view().index();
    const double loss = rng.Uniform() * (arm + 1) / 4;
    for (uint32_t i = 0; i < 4; ++i) {
      ASSERT_NEAR(learner.Probability(i), p[i], 1e-6) << t;
      const double baseline = p[i] >= eta * eta ? 0.5 : 0;
      sums[i] += baseline + (i == arm ? (loss - baseline) / p[i] : 0);
    }
    learner.Observe({.loss = loss});
  }
}

TEST(DrawArm, KeepsToLiveArmsEvenIfTheTotalIsTooHigh) {
  Rng rng(Key::FromSeed(3), Role::kLearner, 0);
  std::vector<int> counts(5);
  for (int i = 0; i < 4000; ++i) ++counts[DrawArm(std::vector<double>{0, 1, 0, 2, 0}, 4, rng)];
  EXPECT_NEAR(counts[1], 1000, 110);
  EXPECT_EQ(counts[1] + counts[3], 4000);
}

// In round t the bad arm's weight is (1 - (1 - β) c)^(t - 1), and the good arm's is 1.
TEST(WeightedMajority, HasAClosedFormAgainstConstantCosts) {
  double expected = 0;
  for (int t = 1; t <= 40; ++t) expected += 0.5 / (1 + std::pow(1 - 0.8 * 0.5, 1 - t));
  const Outcome outcome = PlayMatch(
      "weighted-majority:beta=0.2", "constant:best=0,rest=0.5",
      {.space = SpecOf("arms:n=2"), .feedback = FeedbackKind::kFull, .rounds = 40, .lanes = 8000});
  EXPECT_NEAR(outcome.mean_regret(), expected, 4 * outcome.standard_error());
}

// Arm 0 falls behind by a factor of 2^3000. Arm 1 is then followed until it has erred as often.
TEST(WeightedMajority, AnArmWhoseWeightVanishedComesBack) {
  std::string table = "a,b\n";
  for (int round = 0; round < 7000; ++round) table += round < 3000 ? "1,0\n" : "0,1\n";
  const Outcome outcome =
      Must(TryMatch(SpecOf("weighted-majority:beta=0.5,play=heaviest"),
                    SpecOf("table:file=t", table), {.feedback = FeedbackKind::kFull}));
  EXPECT_EQ(outcome.lanes[0].loss, 1 + 3000);
}

TEST(WeightedMajority, NeedsItsCoinsAgainstTheFtlKiller) {
  const auto regret = [](std::string_view learner) {
    return PlayMatch(learner, "ftl-killer",
                     {.space = SpecOf("arms:n=2"), .feedback = FeedbackKind::kFull, .lanes = 20})
        .mean_regret();
  };
  EXPECT_NEAR(regret("weighted-majority:play=heaviest"), 5000, 1);
  EXPECT_LT(regret("weighted-majority"), 2 * std::sqrt(10'000 * std::log(2)));
}

TEST(ArmLearners, PlayLegallyAtTheEndsOfTheirRanges) {
  for (const std::string_view learner :
       {"weighted-majority:beta=1e-9", "weighted-majority:beta=1", "exp3p:beta=0,eta=0,gamma=1",
        "exp3p:beta=1,eta=1e100,gamma=1e-9", "accounts:eta=0", "accounts:eta=1,theta=1",
        "accounts:eta=0.05,theta=1e100", "tsallis-inf:eta=1e-3", "tsallis-inf:eta=1e3"}) {
    const GameRequest request = {.feedback = FeedbackKind::kFull, .rounds = 2000, .lanes = 8};
    EXPECT_EQ(PlayMatch(learner, "best-response", request).ending, Ending::kCompleted) << learner;
  }
}

}  // namespace
}  // namespace arena::testing
