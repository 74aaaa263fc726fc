// The real lobby, matches and referee under seeded faults. A seed and a commit repeat a failure.
#include <list>

#include <gtest/gtest.h>
#include <spdlog/spdlog.h>

#include "tests/simulation/simulated_bot.h"

namespace arena::testing {
namespace {

struct Contest {
  GameRequest game;
  std::string adversary;
  bool virtuous = true;
  std::list<Fate> fates;
};

class Simulation {
 public:
  explicit Simulation(uint64_t seed) : world_(seed) {
    for (uint32_t i = 0, count = 1 + rng().Below(3); i < count; ++i) AddContest(std::to_string(i));
    if (rng().Chance(0.3)) {
      troubled_ = true;
      world_.scheduler.After(std::chrono::milliseconds(rng().Below(150)), [this] {
        rng().Chance(0.7) ? world_.life().Crash() : world_.life().lobby().Close();
        if (world_.life().crashed()) world_.Boot();
      });
    }
    // Whoever still waits for an opponent that was refused is sent home.
    world_.scheduler.After(std::chrono::hours(10), [this] { world_.life().lobby().Close(); });
  }

  void RunAndCheck(std::map<std::string, int>& seen) {
    ASSERT_TRUE(world_.scheduler.Run()) << "it never came to rest";
    for (const StoredMatch& match : world_.disk) EXPECT_EQ(match.endings, 1);
    for (const Contest& contest : contests_) {
      for (const Fate& fate : contest.fates) {
        CheckFate(contest, fate);
        ++seen[fate.report ? std::string(Name(fate.report->outcome.ending)) : "refused"];
      }
    }
    for (const auto& life : world_.lives) {
      const auto [rooms, matches, guests] = life->lobby().Count();
      EXPECT_EQ(rooms + matches + guests + life->live_records(), 0);
      for (size_t i = 0; i < kResourceCount; ++i) {
        EXPECT_EQ(life->quotas().InUse(static_cast<Resource>(i)), 0) << "resource " << i;
      }
    }
    for (const auto& object : world_.made) EXPECT_TRUE(object.expired());
    EXPECT_EQ(world_.scheduler.live_timers(), 0);
  }

 private:
  Rng& rng() { return world_.rng; }

  void AddContest(const std::string& room) {
    Contest& contest = contests_.emplace_back();
    const bool oblivious = rng().Chance(0.4);
    contest.adversary = oblivious ? "bernoulli" : "best-response";
    // A game this wide has a window of 8 rounds, so seats reach it and the news is forgotten.
    const bool wide = rng().Chance(0.03);
    contest.game = {.space = SpecOf(wide ? "arms:n=16384" : "arms:n=3"),
                    .oblivious = oblivious,
                    .rounds = 1 + rng().Below(20),
                    .lanes = 2,
                    .seed = rng().Bits64()};
    const uint32_t house = rng().Below(3);
    const JoinRequest join = {.room = room, .game = contest.game};
    if (house != 0) AddBot(learners_, contest, join, "exp3ix", house == 1 ? contest.adversary : "");
    if (house != 1)
      AddBot(adversaries_, contest, join, contest.adversary, house == 0 ? "exp3ix" : "");
  }

  template <class Side>
  void AddBot(std::list<SimulatedBot<Side>>& bots, Contest& contest, JoinRequest join,
              const std::string& spec, const std::string& against) {
    if (!against.empty()) join.against = SpecOf(against);
    if (rng().Chance(0.85)) join.secret = std::to_string(rng().Bits64());
    const auto vice = static_cast<Vice>(rng().Chance(0.3) ? 1 + rng().Below(4) : 0);
    contest.virtuous = contest.virtuous && vice == Vice::kNone;
    const auto factory = Must(House().Hire<Side>(SpecOf(spec), join.defaults));
    bots.emplace_back(world_, factory, join, vice, contest.fates.emplace_back());
  }

  void CheckFate(const Contest& contest, const Fate& fate) {
    EXPECT_EQ(fate.endings, 1);
    const bool undisturbed =
        contest.virtuous && !troubled_ && !world_.faulty_disk && !world_.cramped;
    if (!fate.report) {
      EXPECT_FALSE(undisturbed) << fate.refusal;
      return;
    }
    const Outcome& outcome = fate.report->outcome;
    const auto stored =
        std::ranges::find(world_.disk, fate.report->id, [](auto& match) { return match.facts.id; });
    ASSERT_TRUE(stored != world_.disk.end() && stored->report) << "announced, but not stored";
    EXPECT_EQ(stored->report->outcome.ending, outcome.ending);
    if (undisturbed) {
      EXPECT_EQ(outcome.ending, Ending::kCompleted);
    }
    if (contest.virtuous) {
      EXPECT_TRUE(outcome.forfeits.empty()) << outcome.forfeits[0].Message();
    }
    if (outcome.ending != Ending::kCompleted) return;
    const Outcome expected = PlayMatch("exp3ix", contest.adversary, contest.game);
    EXPECT_EQ(outcome.mean_regret(), expected.mean_regret());
    EXPECT_EQ(outcome.lanes[1].loss, expected.lanes[1].loss);
  }

  World world_;
  bool troubled_ = false;
  std::list<Contest> contests_;
  std::list<SimulatedBot<LearnerSide>> learners_;
  std::list<SimulatedBot<AdversarySide>> adversaries_;
};

class Seeds : public ::testing::TestWithParam<uint64_t> {};

TEST_P(Seeds, EveryMatchEndsExactlyOnceAndNothingIsLeft) {
  spdlog::set_level(spdlog::level::off);
  std::map<std::string, int> seen;
  const uint64_t seed_count = GetSimulationCount(1000);
  for (uint64_t i = 0; i < seed_count && !HasFailure(); ++i) {
    const uint64_t seed = GetParam() * seed_count + i;
    SCOPED_TRACE("seed " + std::to_string(seed));
    Simulation(seed).RunAndCheck(seen);
  }
  EXPECT_EQ(seen.size(), 6) << "the faults should bring about every ending, and refusals";
}

INSTANTIATE_TEST_SUITE_P(Simulation, Seeds, ::testing::Range<uint64_t>(0, 4));

}  // namespace
}  // namespace arena::testing
