// What every house bot promises. The tables drive these tests, so a new bot joins them by itself.
#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>

#include "adversaries/adversaries.h"
#include "client/lane_blocks.h"
#include "client/learners/learners.h"
#include "game/costs/families.h"
#include "tests/support/matches.h"
#include "tests/support/sample_spaces.h"

namespace arena::testing {
namespace {

using ::testing::HasSubstr;

struct Entrant {
  Spec spec;
  Needs needs;
};

// Each row with its defaults and, if asked, with each other value of each choice. Rows that need
// data of their own have tests of their own.
template <class Row>
std::vector<Entrant> Entrants(const std::vector<Row>& table, bool with_variants) {
  std::vector<Entrant> entrants;
  for (const Row& row : table) {
    if (std::ranges::any_of(row.params, &Param::required)) continue;
    entrants.push_back({SpecOf(row.name), row.needs});
    for (const Param& param : row.params) {
      for (const std::string_view choice : param.choices) {
        if (!with_variants || choice == param.fallback) continue;
        entrants.push_back(
            {SpecOf(fmt::format("{}:{}={}", row.name, param.name, choice)), row.needs});
      }
    }
  }
  return entrants;
}

// The outcome of a match that finishes. Any other must be refused before round 1, with the reason.
std::optional<Outcome> FinishOrRefuse(const Entrant& learner, const Entrant& adversary,
                                      const Game& game) {
  const Result<Outcome> outcome =
      RunMatch(game, Must(HouseLearner(learner.spec)), Must(HouseAdversary(adversary.spec)).factory,
               {.seed = 1});
  const auto pairing = [&] {
    return fmt::format("{} against {}, {} feedback, {} rounds", learner.spec.ToString(),
                       adversary.spec.ToString(), Name(game.feedback), game.rounds);
  };
  const bool fits = learner.needs.Check(game).ok() && adversary.needs.Check(game).ok();
  if (!outcome.ok()) {
    EXPECT_THAT(ErrorOf(outcome), HasSubstr("cannot play this game: ")) << pairing();
    // Beyond its needs, a bot may ask only for more arms than a degenerate space has.
    EXPECT_TRUE(!fits || game.space->List(1)) << pairing() << ": " << ErrorOf(outcome);
    return std::nullopt;
  }
  EXPECT_TRUE(fits) << pairing();
  EXPECT_TRUE(outcome->forfeits.empty()) << pairing() << ": " << outcome->forfeits[0].Message();
  EXPECT_TRUE(std::isfinite(outcome->mean_regret())) << pairing();
  return *outcome;
}

std::vector<double> Figures(const Outcome& outcome) {
  std::vector<double> figures = {outcome.learner_score, outcome.adversary_score};
  for (const LaneOutcome& lane : outcome.lanes)
    figures.insert(figures.end(), {lane.loss, lane.best_loss, lane.gap});
  for (const auto& [round, mean, error] : outcome.curve)
    figures.insert(figures.end(), {static_cast<double>(round), mean, error});
  return figures;
}

class OnEverySpace : public ::testing::TestWithParam<size_t> {
 protected:
  // One for each feedback that the space allows.
  static std::vector<Game> Games(Round rounds, bool oblivious) {
    std::vector<Game> games;
    for (const FeedbackKind feedback : {FeedbackKind::kBandit, FeedbackKind::kFull,
                                        FeedbackKind::kSemiBandit, FeedbackKind::kOneBit}) {
      const Result<Game> game = Game::From({.space = SampleSpaces()[GetParam()],
                                            .feedback = feedback,
                                            .oblivious = oblivious,
                                            .rounds = rounds});
      if (game.ok()) {
        games.push_back(*game);
      } else {
        EXPECT_THAT(ErrorOf(game), HasSubstr("semi-bandit feedback needs"));
      }
    }
    return games;
  }

  // Each family alone and all together, if the space takes them.
  static std::vector<Game> ConvexGames(Round rounds) {
    std::vector<std::vector<Spec>> choices(1);
    for (const CostRow& row : CostFamilies()) {
      choices[0].push_back(SpecOf(row.name));
      if (row.name != "linear") choices.push_back({SpecOf(row.name)});
    }
    std::vector<Game> games;
    for (const std::vector<Spec>& costs : choices) {
      const Result<Game> game = Game::From({.space = SampleSpaces()[GetParam()],
                                            .costs = costs,
                                            .feedback = FeedbackKind::kFull,
                                            .rounds = rounds});
      if (game.ok()) {
        games.push_back(*game);
      } else {
        EXPECT_THAT(ErrorOf(game), HasSubstr("costs need a ball, box, simplex or polytope"));
      }
    }
    return games;
  }

  static void ExpectLanesToIgnoreEachOther(const Entrant& learner, const Entrant& adversary,
                                           Game game) {
    game.lanes = 2;
    const std::optional<Outcome> narrow = FinishOrRefuse(learner, adversary, game);
    if (!narrow) return;
    game.lanes = 3;
    const Outcome whole = FinishOrRefuse(learner, adversary, game).value();
    const Outcome split = Must(RunMatchInBlocks(game, Must(HouseLearner(learner.spec)),
                                                Must(HouseAdversary(adversary.spec)).factory,
                                                {.seed = 1}, {.threads = 2}));
    EXPECT_EQ(Figures(split), Figures(whole))
        << learner.spec.ToString() << " against " << adversary.spec.ToString();
    const LaneOutcome& wide = whole.lanes[1];
    EXPECT_EQ(std::pair(narrow->lanes[1].loss, narrow->lanes[1].best_loss),
              std::pair(wide.loss, wide.best_loss))
        << learner.spec.ToString() << " against " << adversary.spec.ToString();
  }
};

TEST_P(OnEverySpace, EveryPairFinishesOrIsRefused) {
  const std::vector<Entrant> adversaries = Entrants(Adversaries(), /*with_variants=*/false);
  for (const Game& game : Games(24, /*oblivious=*/false)) {
    for (const Entrant& learner : Entrants(Learners(), /*with_variants=*/false)) {
      for (const Entrant& adversary : adversaries) FinishOrRefuse(learner, adversary, game);
    }
  }
}

TEST_P(OnEverySpace, EveryVariantPlaysAndItsLanesIgnoreEachOther) {
  for (const Round rounds : {1, 40}) {
    for (const Game& game : Games(rounds, /*oblivious=*/rounds == 1)) {
      for (const Entrant& learner : Entrants(Learners(), /*with_variants=*/true)) {
        ExpectLanesToIgnoreEachOther(learner, {game.StandIn(Seat::kAdversary)}, game);
      }
      for (const Entrant& adversary : Entrants(Adversaries(), /*with_variants=*/true)) {
        ExpectLanesToIgnoreEachOther({game.StandIn(Seat::kLearner)}, adversary, game);
      }
    }
  }
}

TEST_P(OnEverySpace, EveryBotPlaysConvexCostsOrIsRefused) {
  for (const Game& game : ConvexGames(12)) {
    const Entrant learner_stand_in = {game.StandIn(Seat::kLearner), {.any_costs = true}};
    const Entrant adversary_stand_in = {game.StandIn(Seat::kAdversary), {.any_costs = true}};
    EXPECT_TRUE(FinishOrRefuse(learner_stand_in, adversary_stand_in, game));
    for (const Entrant& learner : Entrants(Learners(), /*with_variants=*/true)) {
      ExpectLanesToIgnoreEachOther(learner, adversary_stand_in, game);
    }
    for (const Entrant& adversary : Entrants(Adversaries(), /*with_variants=*/true)) {
      ExpectLanesToIgnoreEachOther(learner_stand_in, adversary, game);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, OnEverySpace, ::testing::Range(size_t{0}, SampleSpaces().size()),
                         [](const auto& info) { return SampleSpaceName(info.param); });

TEST(Contract, AnArmLearnersRegretScalesWithTheLossRange) {
  for (const auto& [learner, needs] : Entrants(Learners(), /*with_variants=*/true)) {
    if (!needs.listable) continue;
    GameRequest request = {.feedback = FeedbackKind::kFull, .rounds = 500, .lanes = 3};
    const double plain = PlayMatch(learner.ToString(), "bernoulli", request).mean_regret();
    request.space = SpecOf("arms:low=-5,high=3");
    EXPECT_DOUBLE_EQ(PlayMatch(learner.ToString(), "bernoulli", request).mean_regret(), 8 * plain)
        << learner.ToString();
  }
}

TEST(Contract, AnArmLearnerPlaysListedDecisionsAsItPlaysArms) {
  for (const auto& [learner, feedback] :
       {std::pair("exp3ix", FeedbackKind::kBandit), std::pair("hedge", FeedbackKind::kFull)}) {
    GameRequest request = {.space = SpecOf("arms:n=3"), .feedback = feedback, .rounds = 300};
    const double on_arms = PlayMatch(learner, "coin-flips", request).lanes[0].loss;
    request.space = SpecOf("points:file=units", "x,y,z\n1,0,0\n0,1,0\n0,0,1\n");
    EXPECT_EQ(PlayMatch(learner, "coin-flips", request).lanes[0].loss, on_arms) << learner;
  }
  EXPECT_THAT(ErrorOf(TryMatch(SpecOf("exp3"), SpecOf("constant"),
                               {.space = SpecOf("subsets:n=100,k=50")})),
              HasSubstr("this space has more than 10000"));
}

TEST(Doubling, ForgetsAtEachEpochAndIgnoresTheHorizon) {
  // A fresh leader-follower tries arm 0 first, so it pays once an epoch where arm 1 is better.
  const GameRequest two_arms = {
      .space = SpecOf("arms:n=2"), .feedback = FeedbackKind::kFull, .rounds = 127};
  const Spec table =
      SpecOf("table:file=t", "a,b\n" + Join(std::vector<std::string>(127, "1,0"), "\n"));
  EXPECT_EQ(Must(TryMatch(SpecOf("ftl:doubling=yes"), table, two_arms)).mean_regret(), 7);

  const Outcome longer = PlayMatch("exp3:doubling=yes", "bernoulli", {.rounds = 5000});
  EXPECT_EQ(std::ranges::find(longer.curve, 1000, &CurvePoint::round)->mean_regret,
            PlayMatch("exp3:doubling=yes", "bernoulli", {.rounds = 1000}).mean_regret());
}

TEST(BestResponse, PunishesAFixedDecisionByTheWholeSpread) {
  for (const char* space : {"arms:n=4", "subsets:n=6,k=2"}) {
    const GameRequest request = {.space = SpecOf(space), .rounds = 100};
    const double spread = Must(Game::From(request)).costs->spread();
    EXPECT_GE(PlayMatch("fixed", "best-response", request).mean_regret(), 98 * spread) << space;
  }
}

TEST(Contract, ExtremeRatesStillPlayLegally) {
  for (const std::string_view learner :
       {"hedge:eta=1e100", "hedge:eta=0", "exp3:eta=1e100,gamma=1e-9", "exp3:gamma=1",
        "exp3:form=loss,eta=1e100", "exp3:form=loss,eta=20", "exp3ix:eta=1e100", "exp3ix:eta=0"}) {
    const GameRequest request = {.feedback = FeedbackKind::kFull, .rounds = 2000, .lanes = 8};
    EXPECT_EQ(PlayMatch(learner, "best-response", request).ending, Ending::kCompleted) << learner;
  }
}

TEST(Contract, RefusalsNameTheCause) {
  const auto refusal = [](std::string_view learner) {
    return ErrorOf(TryMatch(SpecOf(learner), SpecOf("constant"), {}));
  };
  EXPECT_THAT(refusal("hedge"), HasSubstr("use --feedback full"));
  EXPECT_THAT(refusal("fixed:arm=10"), HasSubstr("the arms are 0 to 9"));
  EXPECT_THAT(refusal("exp3:gamma=0"), HasSubstr("gamma must be"));
  EXPECT_THAT(refusal("exp3:form=loss,gamma=0.1"), HasSubstr("leave out gamma"));
}

}  // namespace
}  // namespace arena::testing
