// The linear learners' regret, against the figures of an independent implementation.
#include <cmath>

#include <gtest/gtest.h>

#include "client/learners/learners.h"
#include "client/run_match.h"
#include "tests/support/matches.h"

namespace arena::testing {
namespace {

constexpr std::string_view kGap = "constant:best=0.4,rest=0.5";

// Within four standard errors of the difference.
void ExpectFigure(const Outcome& outcome, double mean, double standard_error) {
  const double tolerance = 4 * std::hypot(standard_error, outcome.standard_error());
  EXPECT_LT(tolerance, std::abs(mean)) << "a regret of 0 would pass; use more lanes";
  EXPECT_NEAR(outcome.mean_regret(), mean, tolerance);
}

GameRequest OnArms(size_t arms, Round rounds, size_t lanes) {
  return {.space = SpecOf(fmt::format("arms:n={}", arms)), .rounds = rounds, .lanes = lanes};
}

TEST(McMahanBlum, AgainstConstantCosts) {
  EXPECT_NEAR(PlayMatch("mcmahan-blum", "constant", OnArms(2, 10'000, 2000)).mean_regret(), 541, 8);
  ExpectFigure(PlayMatch("mcmahan-blum", "constant", OnArms(2, 1000, 1000)), 115.5, 0.3);
  ExpectFigure(PlayMatch("mcmahan-blum:tuning=paper", "constant", OnArms(2, 1000, 1000)), 111.5,
               0.3);
}

TEST(McMahanBlum, AgainstTheBiasedCoin) {
  EXPECT_NEAR(PlayMatch("mcmahan-blum", "biased-coin", OnArms(2, 10'000, 2000)).mean_regret(), 175,
              15);
}

TEST(McMahanBlum, OnTenArms) {
  const GameRequest request = OnArms(10, 10'000, 200);
  ExpectFigure(PlayMatch("mcmahan-blum", kGap, request), 579, 3);
  ExpectFigure(PlayMatch("mcmahan-blum:tuning=paper", kGap, request), 520, 4);
  ExpectFigure(PlayMatch("mcmahan-blum", "best-response", request), 982, 10);
}

TEST(AwerbuchKleinberg, OnTenArms) {
  ExpectFigure(PlayMatch("awerbuch-kleinberg", kGap, OnArms(10, 100'000, 50)), 5186, 3);
}

TEST(Fpl, OnlyFreshNoiseWithstandsAnAdaptiveAdversary) {
  GameRequest request = OnArms(2, 100'000, 40);
  request.feedback = FeedbackKind::kFull;
  ExpectFigure(PlayMatch("fpl:noise=once", "punish-last", request), 16'762, 0);
  EXPECT_LT(PlayMatch("fpl", "punish-last", request).mean_regret(), 2 * std::sqrt(4 * 100'000));
}

// The bad arm leads if the difference of two uniform draws exceeds ε(t - 1).
TEST(Fpl, AgainstConstantCostsHasAClosedForm) {
  GameRequest request = OnArms(2, 100, 4000);
  request.feedback = FeedbackKind::kFull;
  for (const bool anytime : {false, true}) {
    double expected = 0;
    for (int t = 1; t <= 100; ++t) {
      const double epsilon = 1 / std::sqrt(anytime ? 2 * t : 100);
      expected += std::pow(std::max(0.0, 1 - epsilon * (t - 1)), 2) / 2;
    }
    ExpectFigure(PlayMatch(anytime ? "fpl:rate=anytime" : "fpl", "constant", request), expected, 0);
  }
}

// The bad arm is played with probability p = exp(-ηL)/2, and then L grows by a geometric count of
// parameter p, cut at M. So the law of L can be carried forward exactly.
TEST(FplGr, AgainstConstantCostsFollowsItsMarkovChain) {
  constexpr size_t kRounds = 60;
  constexpr size_t kDraws = 5;
  std::vector<double> law(kRounds * kDraws + 1);
  law[0] = 1;
  double expected = 0;
  for (size_t t = 0; t < kRounds; ++t) {
    for (size_t total = t * kDraws + 1; total-- > 0;) {
      const double p = std::exp(-0.1 * total) / 2;
      const double moved = law[total] * p;
      expected += moved;
      law[total] -= moved;
      for (size_t k = 1; k <= kDraws; ++k) {
        law[total + k] += moved * std::pow(1 - p, k - 1) * (k < kDraws ? p : 1);
      }
    }
  }
  GameRequest request = OnArms(2, kRounds, 8000);
  request.feedback = FeedbackKind::kSemiBandit;
  ExpectFigure(PlayMatch("fpl-gr:eta=0.1,draws=5", "constant", request), expected, 0);
}

// On the 4 × 4 grid, the links along the top and down the right are less often dear.
class BorderCoins final : public Adversary {
 public:
  void Act(Round /*round*/, Rng& rng, std::span<double> cost) override {
    for (size_t link = 0; link < cost.size(); ++link) {
      const bool border = link == 0 || link == 2 || link == 4 || link % 7 == 6;
      cost[link] = rng.Chance(border ? 0.3 : 0.7);
    }
  }
};

// The independent figure is for links that cost a sixth as much.
TEST(GeometricHedge, OnTheGrid) {
  const Game game =
      Must(Game::From({.space = SpecOf("grid:rows=4,cols=4"), .rounds = 100'000, .lanes = 6}));
  const LearnerFactory learner = Must(HouseLearner(SpecOf("geometric-hedge:losses=plain")));
  ExpectFigure(Must(RunMatch(game, learner, FactoryOf<BorderCoins>(), {})), 6 * 3285, 6 * 37);
}

// On arms P is diagonal, so the estimates are Exp3's, and unbiased: L_bad - L_good is about t.
TEST(GeometricHedge, OnTwoArmsTracksHedgeWithExploration) {
  constexpr double kEta = 0.001;
  double expected = 0;
  for (int t = 0; t < 2000; ++t) expected += kEta + (1 - 2 * kEta) / (1 + std::exp(kEta * t));
  ExpectFigure(PlayMatch("geometric-hedge:eta=0.001,losses=plain", "constant", OnArms(2, 2000, 50)),
               expected, 0);
}

}  // namespace
}  // namespace arena::testing
