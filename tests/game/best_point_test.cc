// The best fixed point of convex costs, against brute force and an independent recheck.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "game/account.h"
#include "game/base/random.h"
#include "tests/game/naive_convex.h"
#include "tests/support/matches.h"

namespace arena::testing {
namespace {

using naive::Block;
using naive::Vector;

std::vector<naive::Body> NaiveBodies() {
  std::vector<naive::Body> bodies;
  for (size_t d = 1; d <= 3; ++d) {
    bodies.push_back({fmt::format("ball:d={}", d), d});
    std::vector corners(size_t{1} << d, Vector(d));
    for (size_t i = 0; i < corners.size() * d; ++i)
      corners[i / d][i % d] = (i / d >> i % d & 1) != 0 ? 1 : -1;
    bodies.push_back({fmt::format("box:d={}", d), d, corners});
  }
  for (size_t n = 1; n <= 4; ++n) {
    std::vector axes(n, Vector(n));
    for (size_t i = 0; i < n; ++i) axes[i][i] = 1;
    bodies.push_back({fmt::format("simplex:n={}", n), n, axes});
  }
  bodies.push_back({"polytope:file=segment", 1, {{2}, {5}}, {{-1, -2}, {1, 5}, {2, 10}, {1, 9}}});
  bodies.push_back({"polytope:file=triangle",
                    2,
                    {{2, -1}, {8, -1}, {2, 2}},
                    {{-1, 0, -2}, {0, -1, 1}, {1, 2, 6}}});
  bodies.push_back({"polytope:file=sliver",
                    2,
                    {{0, 0}, {1, 1}, {1, 1.01}},
                    {{1, -1, 0}, {1, 0, 1}, {-1.01, 1, 0}}});
  bodies.push_back({"polytope:file=pyramid",
                    3,
                    {{1, 1, 0}, {1, -1, 0}, {-1, 1, 0}, {-1, -1, 0}, {0, 0, 1}},
                    {{0, 0, -1, 0}, {1, 0, 1, 1}, {-1, 0, 1, 1}, {0, 1, 1, 1}, {0, -1, 1, 1}}});
  return bodies;
}

struct Part {
  std::string spec;
  Block::Kind kind;
  size_t rows = 1;
};

std::vector<std::vector<Part>> Mixtures() {
  const Part linear = {"linear", Block::kLinear};
  const Part trough = {"quadratic:rows=1", Block::kQuadratic};
  const Part bowl = {"quadratic:rows=3", Block::kQuadratic, 3};
  const Part hinge = {"max-affine:pieces=2", Block::kMaxAffine, 2};
  const Part three = {"max-affine:pieces=3", Block::kMaxAffine, 3};
  const Part six = {"max-affine:pieces=6", Block::kMaxAffine, 6};
  const Part absolute = {"distance:rows=1", Block::kDistance};
  const Part cone = {"distance:rows=3", Block::kDistance, 3};
  const Part logistic = {"logistic", Block::kLogistic};
  const Part wealth = {"log-wealth", Block::kLogWealth};
  return {{trough},
          {bowl},
          {hinge},
          {three},
          {six},
          {absolute},
          {cone},
          {logistic},
          {wealth},
          {linear, trough},
          {trough, three},
          {linear, cone},
          {hinge, absolute, logistic, wealth}};
}

Game GameOn(const naive::Body& body, const std::vector<Part>& parts, size_t lanes = 1) {
  std::string table;
  for (const Vector& row : body.rows) table += fmt::format("{}\n", fmt::join(row, ","));
  GameRequest request = {.space = table.empty() ? SpecOf(body.spec) : SpecOf(body.spec, table),
                         .lanes = lanes};
  for (const Part& part : parts) request.costs.push_back(SpecOf(part.spec));
  return Must(Game::From(request));
}

// A point of the body, on its boundary if `outermost`.
Vector PointOf(const naive::Body& body, bool outermost, Rng& rng) {
  Vector x(body.dimension);
  if (body.vertices.empty()) {
    rng.OnSphere(x);
    for (double& a : x) a *= outermost ? 1 : rng.Uniform();
    return x;
  }
  x = body.vertices[rng.Below(body.vertices.size())];
  for (size_t k = 0; k < body.vertices.size() && !outermost; ++k) {
    const double share = rng.Uniform() / 2;
    for (size_t i = 0; i < x.size(); ++i) x[i] = std::lerp(x[i], body.vertices[k][i], share);
  }
  return x;
}

// Every row vanishes at `kink`. With `dependent`, the rows of a block are parallel.
Block DrawBlock(const naive::Body& body, const Part& part, const Vector& kink, bool dependent,
                Rng& rng) {
  Block block = {part.kind, 0.1 + rng.Uniform()};
  for (size_t k = 0; k < part.rows; ++k) {
    Vector row(body.dimension);
    const double multiple = rng.Normal();
    for (size_t i = 0; i < row.size(); ++i) {
      row[i] = dependent && k > 0 ? multiple * block.rows[0][i] : rng.Normal();
    }
    double offset = part.kind == Block::kLinear ? 0 : -naive::Dot(row.data(), kink);
    if (part.kind == Block::kLogWealth) offset = 0.02 + rng.Uniform() - body.Least(row);
    row.push_back(offset);
    block.rows.push_back(row);
  }
  return block;
}

// The greatest multiple of `cost` that the referee accepts, so that a lax check would show.
naive::Cost LargestLegal(const Game& game, const naive::Cost& cost) {
  double legal = 0;
  for (int bit = 2; bit > -12; --bit) {
    const double factor = legal + std::ldexp(1, bit);
    if (game.costs->Check(cost.Times(factor).Flat()).ok()) legal = factor;
  }
  EXPECT_GT(legal, 0);
  return cost.Times(legal);
}

enum class Kinks { kScattered, kSharedInside, kSharedOnBoundary };

std::vector<naive::Cost> DrawCosts(const Game& game, const naive::Body& body,
                                   const std::vector<Part>& parts, Kinks kinks, size_t rounds,
                                   Rng& rng) {
  const Vector shared = PointOf(body, kinks == Kinks::kSharedOnBoundary, rng);
  const bool dependent = rng.Chance(0.3);
  std::vector<naive::Cost> costs;
  while (costs.size() < rounds) {
    naive::Cost cost = {.constant = rng.Normal()};
    for (const Part& part : parts) {
      Vector kink = kinks == Kinks::kScattered ? PointOf(body, false, rng) : shared;
      for (double& a : kink) a += kinks == Kinks::kScattered ? rng.Normal() / 2 : 0;
      cost.blocks.push_back(DrawBlock(body, part, kink, dependent, rng));
    }
    costs.push_back(!costs.empty() && rng.Chance(0.2) ? costs.back() : LargestLegal(game, cost));
  }
  return costs;
}

Outcome Score(const Game& game, const std::vector<std::vector<naive::Cost>>& lanes) {
  Account account(game);
  for (size_t round = 0; round < lanes[0].size(); ++round) {
    Costs flat;
    for (const auto& lane : lanes) std::ranges::copy(lane[round].Flat(), std::back_inserter(flat));
    account.Add(flat, Vector(lanes.size()));
  }
  Outcome outcome;
  account.Close({}, outcome);
  return outcome;
}

// With the point and the smoothing alone, both ends of the interval can be found again.
void Recheck(const naive::Body& body, const std::vector<naive::Cost>& costs,
             const LaneOutcome& lane) {
  const Vector& x = lane.best_point;
  const double rounding = 1e-11 * static_cast<double>(costs.size());
  ASSERT_EQ(x.size(), body.dimension);
  EXPECT_LE(body.Excess(x), 1e-13);
  if (body.is_simplex()) {
    EXPECT_NEAR(naive::Dot(x.data(), Vector(x.size(), 1)), 1, 1e-14);
  }
  EXPECT_NEAR(naive::Total(costs, x), lane.best_loss, rounding);
  const double lower = naive::LowerBound(body, costs, x, lane.smoothing);
  EXPECT_GE(lower, lane.best_loss - lane.gap);
  EXPECT_LE(lower, lane.best_loss - lane.gap + rounding);
  EXPECT_LE(lane.gap, 1e-7 * static_cast<double>(costs.size()));
}

class BestPoint : public ::testing::TestWithParam<size_t> {
 protected:
  // Calls check(game, costs) for every mixture and every placing of kinks.
  void ForEachHistory(size_t rounds, const auto& check) {
    for (const std::vector<Part>& parts : Mixtures()) {
      const Game game = GameOn(body_, parts);
      for (const Kinks kinks :
           {Kinks::kScattered, Kinks::kSharedInside, Kinks::kSharedOnBoundary}) {
        SCOPED_TRACE(fmt::format("{}, {} … {}, kinks {}, {} rounds", body_.spec, parts[0].spec,
                                 parts.back().spec, static_cast<int>(kinks), rounds));
        check(game, DrawCosts(game, body_, parts, kinks, rounds, rng_));
      }
    }
  }

  naive::Body body_ = NaiveBodies()[GetParam()];
  Rng rng_{Key::FromSeed(4), Role::kAdversary, GetParam()};
};

TEST_P(BestPoint, TheIntervalHoldsTheMinimumFoundByBruteForce) {
  // Three nested searches are slow, so they stop sooner, and pin the minimum down less closely.
  const bool solid = body_.dimension == (body_.is_simplex() ? 4 : 3);
  ForEachHistory(solid ? 2 : 4, [&](const Game& game, const std::vector<naive::Cost>& costs) {
    const LaneOutcome lane = Score(game, {costs}).lanes[0];
    const double least = naive::BruteMinimum(body_, costs, solid ? 28 : 60);
    EXPECT_LE(lane.best_loss - lane.gap, least);
    EXPECT_GE(lane.best_loss, least - (solid ? 1e-4 : 1e-9));
    Recheck(body_, costs, lane);
  });
}

TEST_P(BestPoint, AnyoneCanRecheckTheGap) {
  for (const size_t rounds : {1, 3, 70}) {
    ForEachHistory(rounds, [&](const Game& game, const std::vector<naive::Cost>& costs) {
      Recheck(body_, costs, Score(game, {costs}).lanes[0]);
    });
  }
}

TEST_P(BestPoint, NoAcceptedCostLeavesItsRange) {
  ForEachHistory(5, [&](const Game&, const std::vector<naive::Cost>& costs) {
    for (const naive::Cost& cost : costs) {
      double largest = 0;
      for (int sample = 0; sample < 100; ++sample) {
        largest = std::max(largest, std::abs(cost.Value(PointOf(body_, sample % 2 == 0, rng_))));
      }
      EXPECT_LE(largest, 1 + 1e-9);
    }
  });
}

INSTANTIATE_TEST_SUITE_P(Bodies, BestPoint, ::testing::Range<size_t>(0, NaiveBodies().size()));

class ConvexHistory : public ::testing::Test {
 protected:
  std::vector<naive::Cost> Draw(size_t rounds) {
    return DrawCosts(game_, body_, parts_, Kinks::kScattered, rounds, rng_);
  }

  naive::Body body_ = NaiveBodies()[2];
  std::vector<Part> parts_ = Mixtures()[10];
  Game game_ = GameOn(body_, parts_);
  Rng rng_{Key::FromSeed(5), Role::kAdversary, 0};
};

TEST_F(ConvexHistory, EveryMarkHasItsOwnOptimumEvenWithinARunOfOneCost) {
  std::vector<naive::Cost> costs = Draw(40);
  costs.insert(costs.begin() + 8, 20, Draw(1)[0]);
  for (const CurvePoint& point : Score(game_, {costs}).curve) {
    const std::vector prefix(costs.begin(), costs.begin() + static_cast<ptrdiff_t>(point.round));
    EXPECT_NEAR(-point.mean_regret, naive::BruteMinimum(body_, prefix, 45), 1e-7 * point.round);
  }
}

TEST_F(ConvexHistory, LanesThatShareRoundsAreScoredAsIfAlone) {
  std::vector lanes(4, Draw(12));
  lanes[1][7] = Draw(1)[0];
  lanes[3] = Draw(12);
  const Outcome together = Score(GameOn(body_, parts_, lanes.size()), lanes);
  for (size_t lane = 0; lane < lanes.size(); ++lane) {
    EXPECT_EQ(together.lanes[lane].best_loss, Score(game_, {lanes[lane]}).lanes[0].best_loss);
  }
}

TEST_F(ConvexHistory, TheGapClosesWhenEveryRoundHasTheSameKink) {
  for (const std::vector<Part>& parts : {Mixtures()[4], Mixtures()[6], Mixtures()[11]}) {
    const Game game = GameOn(body_, parts);
    const std::vector costs(20'000,
                            DrawCosts(game, body_, parts, Kinks::kSharedInside, 1, rng_)[0]);
    Recheck(body_, costs, Score(game, {costs}).lanes[0]);
  }
}

// Late passes take most of these blocks as one affine function, and the recheck does not.
TEST_F(ConvexHistory, TheGapClosesOverManyScatteredKinks) {
  for (const std::vector<Part>& parts : {Mixtures()[2], Mixtures()[4], Mixtures()[12]}) {
    const Game game = GameOn(body_, parts);
    const std::vector costs = DrawCosts(game, body_, parts, Kinks::kScattered, 1500, rng_);
    Recheck(body_, costs, Score(game, {costs}).lanes[0]);
  }
}

TEST_F(ConvexHistory, NoRoundsCostNothing) {
  const LaneOutcome lane = Score(game_, {{}}).lanes[0];
  EXPECT_EQ(lane.best_loss, 0);
  EXPECT_EQ(lane.gap, 0);
}

TEST_F(ConvexHistory, AGameThatWouldKeepOrComputeTooMuchIsRefused) {
  const auto refusal = [](const char* space, const char* costs, Round rounds, size_t lanes) {
    return ErrorOf(Game::From(
        {.space = SpecOf(space), .costs = {SpecOf(costs)}, .rounds = rounds, .lanes = lanes}));
  };
  EXPECT_EQ(refusal("ball:d=10", "quadratic", 1'000'000'000, 100), "no error");
  EXPECT_EQ(refusal("ball:d=10", "max-affine", 1'000'000, 1), "no error");
  EXPECT_THAT(refusal("ball:d=10", "max-affine", 1'000'000, 100),
              ::testing::HasSubstr("over the limit of 2048 MiB"));
  EXPECT_THAT(refusal("ball:d=1000", "logistic", 100, 100),
              ::testing::HasSubstr("products a step"));
}

}  // namespace
}  // namespace arena::testing
