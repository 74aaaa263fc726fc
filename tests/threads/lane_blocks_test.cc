// Blocks of lanes on several threads, against the same match played whole.
#include "client/lane_blocks.h"

#include <gmock/gmock.h>

#include "client/learners/learners.h"
#include "tests/support/matches.h"

namespace arena::testing {
namespace {

constexpr Round kLapRounds = 7;
constexpr size_t kArms = 3;

// Coins, until a lane draws its own round to do something else in.
class Whimsical final : public Adversary {
 public:
  explicit Whimsical(std::function<double()> whim) : whim_(std::move(whim)) {}

  void Start(Rng& rng) override { when_ = 20 + rng.Below(2000); }
  void Act(Round round, Rng& rng, std::span<double> cost) override {
    for (double& number : cost) number = rng.Chance(0.5) ? 1 : 0;
    if (round == when_) cost[1] = whim_();
  }

 private:
  std::function<double()> whim_;
  Round when_ = 0;
};

// Each round's arms, and then its costs.
using MoveList = std::vector<std::vector<double>>;

void AppendLap(const std::vector<PackedRounds>& blocks, MoveList& moves) {
  const size_t before = moves.size();
  moves.resize(before + 2 * blocks.at(0).count());
  for (const PackedRounds& block : blocks) {
    ASSERT_EQ(block.count(), blocks[0].count());
    const size_t numbers = block.lanes() * kArms;
    Costs costs = block.costs();
    for (std::string_view bits = block.cost_bits(); !bits.empty();) {
      UnpackCosts(bits, {0, 1}, numbers, costs);
    }
    for (Round i = 0; i < block.count(); ++i) {
      std::ranges::copy(LaneOf(block.index_bytes(), i, block.lanes()),
                        std::back_inserter(moves[before + 2 * i]));
      std::ranges::copy(LaneOf(costs, i, numbers), std::back_inserter(moves[before + 2 * i + 1]));
    }
  }
}

class LaneBlocks : public ::testing::TestWithParam<unsigned> {
 protected:
  Result<Outcome> PlayInBlocks(std::function<Status(std::vector<PackedRounds>)> on_lap) {
    return RunMatchInBlocks(
        game_, learner_, adversary_, {.seed = 1},
        {.threads = GetParam(), .on_lap = std::move(on_lap), .lap = kLapRounds});
  }

  Ending ExpectTheMovesOfTheWholeMatch() {
    MoveList expected;
    const auto keep = [&](const Decisions& decisions, const Costs& costs) {
      expected.emplace_back(decisions.indices.begin(), decisions.indices.end());
      expected.push_back(costs);
      return Status();
    };
    const Outcome whole =
        Must(RunMatch(game_, learner_, adversary_, {.seed = 1, .on_moves = keep}));
    MoveList moves;
    const Outcome split = Must(PlayInBlocks([&](const std::vector<PackedRounds>& blocks) {
      AppendLap(blocks, moves);
      return Status();
    }));
    EXPECT_GE(expected.size(), 4 * kLapRounds);
    EXPECT_TRUE(moves == expected);
    EXPECT_EQ(split.learner_score, whole.learner_score);
    EXPECT_EQ(split.adversary_score, whole.adversary_score);
    return split.ending;
  }

  std::function<double()> whim_ = [] { return 0.25; };
  Game game_ = Must(Game::From({.space = SpecOf("arms:n=3"), .rounds = 100, .lanes = 701}));
  LearnerFactory learner_ = Must(HouseLearner(SpecOf("exp3ix")));
  AdversaryFactory adversary_ = [this](const Game& game) {
    return PerLane(game, Whimsical(whim_));
  };
};

TEST_P(LaneBlocks, LapsHoldEveryMoveInOrder) {
  EXPECT_EQ(ExpectTheMovesOfTheWholeMatch(), Ending::kCompleted);
}

TEST_P(LaneBlocks, AForfeitOnOneLaneEndsEveryLanesMovesThere) {
  whim_ = [] { return 2; };
  EXPECT_EQ(ExpectTheMovesOfTheWholeMatch(), Ending::kAdversaryForfeit);
}

TEST_P(LaneBlocks, AnErrorFromALapEndsTheMatch) {
  int laps = 0;
  const auto fail_third = [&](const std::vector<PackedRounds>&) {
    return ++laps < 3 ? Status() : Unavailable("the disk is full");
  };
  EXPECT_EQ(ErrorOf(PlayInBlocks(fail_third)), "the disk is full");
  EXPECT_EQ(laps, 3);
}

TEST_P(LaneBlocks, ABotsExceptionReachesTheCaller) {
  std::atomic<bool> thrown = false;
  whim_ = [&]() -> double {
    if (!thrown.exchange(true)) throw std::logic_error("a bug");
    return 0;
  };
  EXPECT_THROW(std::ignore = PlayInBlocks([](const auto&) { return Status(); }), std::logic_error);
}

TEST_P(LaneBlocks, ALimitOnLanesCountsThoseOfEveryBlock) {
  for (const auto& [learner, space] :
       {std::pair("geometric-hedge", "grid:rows=20,cols=20"), {"exp3", "subsets:n=20,k=4"}}) {
    const Game game = Must(Game::From({.space = SpecOf(space), .rounds = 1, .lanes = 5000}));
    const LearnerFactory factory = Must(HouseLearner(SpecOf(learner)));
    const std::string refusal = ErrorOf(RunMatch(game, factory, adversary_, {}));
    EXPECT_THAT(refusal, ::testing::HasSubstr("over the limit"));
    EXPECT_EQ(ErrorOf(RunMatchInBlocks(game, factory, adversary_, {}, {.threads = GetParam()})),
              refusal);
  }
}

INSTANTIATE_TEST_SUITE_P(Threads, LaneBlocks, ::testing::Values(1, 2, 5));

}  // namespace
}  // namespace arena::testing
