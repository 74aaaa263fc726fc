#include "game/base/random.h"

#include <cmath>
#include <set>

#include <gtest/gtest.h>

namespace arena {
namespace {

// RFC 8439, appendix A.1, vectors 1 and 2: a key and a nonce of zeros, read as little-endian words.
TEST(Rng, IsChaCha20) {
  Rng rng(Key(), Role{}, 0);
  std::array<uint32_t, 18> words{};
  for (uint32_t& word : words) word = rng.Bits32();
  EXPECT_EQ(words[0], 0xade0b876);
  EXPECT_EQ(words[1], 0x903df1a0);
  EXPECT_EQ(words[15], 0x8665eeb2);
  EXPECT_EQ(words[16], 0xbee7079f);
  EXPECT_EQ(words[17], 0x7a385155);
}

TEST(Rng, NoTwoSeedsRolesLanesOrBlocksShareNumbers) {
  std::set<uint64_t> seen;
  for (const uint64_t seed : {0ULL, 1ULL, 1ULL << 32, 1ULL << 63}) {
    for (const Role role : {Role::kLearner, Role::kAdversary, Role::kReferee}) {
      for (const size_t lane : {0, 1, 2, 256, 65'535}) {
        Rng rng(Key::FromSeed(seed), role, lane);
        for (int i = 0; i < 300; ++i) ASSERT_TRUE(seen.insert(rng.Bits64()).second);
      }
    }
  }
}

TEST(Rng, DistributionsHaveTheirMeans) {
  constexpr int kDraws = 100'000;
  Rng rng(Key::FromSeed(3), Role::kLearner, 0);
  const auto expect_mean = [](double mean, double deviation, auto draw) {
    double total = 0;
    for (int i = 0; i < kDraws; ++i) total += draw();
    EXPECT_NEAR(total / kDraws, mean, 4 * deviation / std::sqrt(kDraws));
  };
  expect_mean(0.5, std::sqrt(1 / 12.0), [&] { return rng.Uniform(); });
  expect_mean(0.2, 0.4, [&] { return rng.Chance(0.2); });
  expect_mean(1, 0, [&] { return rng.Chance(1) && !rng.Chance(0); });
  expect_mean(0, 1, [&] { return rng.Normal(); });
  expect_mean(1, std::sqrt(2), [&] { return std::pow(rng.Normal(), 2); });
  // Without rejection, half of these draws would be multiples of 3.
  expect_mean(1 / 3.0, std::sqrt(2) / 3, [&] { return rng.Below(3U << 30) % 3 == 0; });
}

// The cuts lie in the ziggurat's top layers, in its middle, and on both sides of its tail's start.
TEST(Rng, NormalDrawsFollowTheErrorFunction) {
  constexpr int kDraws = 2'000'000;
  Rng rng(Key::FromSeed(4), Role::kLearner, 0);
  std::vector<double> draws(kDraws);
  for (double& draw : draws) draw = rng.Normal();
  for (const double cut : {-4.0, -3.5, -2.0, -0.1, 0.0, 0.2, 1.0, 3.0, 3.7, 4.2}) {
    const double above = std::erfc(cut / std::sqrt(2)) / 2;
    EXPECT_NEAR(std::ranges::count_if(draws, [&](double draw) { return draw > cut; }),
                kDraws * above, 4 * std::sqrt(kDraws * above * (1 - above)))
        << cut;
  }
}

TEST(Rng, ARunOfWordsAndOddsGiveWhatSingleDrawsDo) {
  Rng singly(Key::FromSeed(5), Role::kAdversary, 0);
  Rng in_runs = singly;
  for (const double p : {0.0, 1e-10, 0.4, 1.0}) {
    in_runs.EachBits32(
        300, [&](size_t, uint32_t bits) { ASSERT_EQ(Odds(p).Hit(bits), singly.Chance(p)); });
    ASSERT_EQ(in_runs.Bits64(), singly.Bits64());
  }
}

}  // namespace
}  // namespace arena
