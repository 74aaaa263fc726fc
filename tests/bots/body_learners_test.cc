// The learners on convex bodies, against an independent implementation and the barriers themselves.
#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>

#include "client/learners/learners.h"
#include "client/learners/regulariser.h"
#include "client/run_match.h"
#include "game/spaces/convex_body.h"
#include "tests/support/matches.h"
#include "tests/support/sample_spaces.h"

namespace arena::testing {
namespace {

// e_1 with probability 0.6, or else -e_1.
class TiltedAxis final : public Adversary {
 public:
  void Act(Round, Rng& rng, std::span<double> cost) override {
    std::ranges::fill(cost, 0);
    cost[0] = rng.Chance(0.6) ? 1 : -1;
  }
};

Outcome PlayTiltedAxis(std::string_view learner, const GameRequest& request) {
  return Must(RunMatch(Must(Game::From(request)), Must(HouseLearner(SpecOf(learner))),
                       FactoryOf<TiltedAxis>(), {.seed = 1}));
}

void ExpectRegretOnTheBall(std::string_view learner, double mean, double error) {
  const Outcome outcome =
      PlayTiltedAxis(learner, {.space = SpecOf("ball:d=5"), .rounds = 100'000, .lanes = 40});
  EXPECT_NEAR(outcome.mean_regret(), mean, 3 * std::hypot(error, outcome.standard_error()));
}

TEST(BodyLearners, BallOmdMatchesAnIndependentRun) { ExpectRegretOnTheBall("ball-omd", 1568, 14); }
TEST(BodyLearners, ScribleMatchesAnIndependentRun) { ExpectRegretOnTheBall("scrible", 3105, 44); }

// The square's four rows have the box's barrier, so Newton's method must retrace the closed form.
TEST(BodyLearners, ScriblePlaysASquareAsItPlaysTheBox) {
  const auto loss = [](const Spec& space) {
    return PlayTiltedAxis("scrible:eta=0.01", {.space = space, .rounds = 2000}).lanes[0].loss;
  };
  EXPECT_NEAR(loss(SpecOf("polytope:file=p", "x,y,b\n-1,0,1\n1,0,1\n0,1,1\n0,-1,1\n")),
              loss(SpecOf("box:d=2")), 1e-4);
}

TEST(BodyLearners, RegularisersAgreeWithTheBarrier) {
  Rng rng(Key::FromSeed(1), Role::kLearner, 0);
  std::vector<Spec> spaces = SampleSpaces();
  spaces.push_back(SpecOf("simplex:n=50"));
  // In this many dimensions, Newton's method keeps a Hessian for several steps.
  std::string rows;
  for (size_t entry = 0; entry < 150 * 30; ++entry) {
    rows += fmt::format("{}{}", rng.Normal(), entry % 30 == 29 ? ",1\n" : ",");
  }
  spaces.push_back(SpecOf("polytope:file=p", rows));
  for (const Spec& spec : spaces) {
    const Game game = Must(Game::From({.space = spec}));
    const auto* body = game.space->As<ConvexBody>();
    if (body == nullptr || body->rank() == 0) continue;
    const size_t d = body->rank();
    for (const double pull : {0.0, 7.0}) {
      Point theta(d), x(d), u(d), step(d), dual(d), gradient(d), hessian(d * d);
      for (double& force : theta) force = 10 * rng.Normal();
      rng.OnSphere(u);
      const auto regulariser = Regulariser::Of(game);
      regulariser->Lead(theta, pull, x);
      regulariser->Stretch(x, pull, u, step, dual);
      Point point(body->dimension());
      body->PointAt(x, point);
      ASSERT_LT(body->Barrier(point, gradient, hessian), INFINITY);
      EXPECT_NEAR(DotProduct(step, dual), 1, 1e-12);
      for (size_t i = 0; i < d; ++i) {
        EXPECT_NEAR(gradient[i] + pull * x[i], theta[i], 1e-6) << spec.name;
        EXPECT_NEAR(DotProduct(LaneOf(hessian, i, d), step) + pull * step[i], dual[i], 1e-10);
      }
    }
  }
}

TEST(BodyLearners, ScriblePlaysLegallyAtAnyRate) {
  for (const Spec& space : SampleSpaces()) {
    if (Must(Game::From({.space = space})).space->As<ConvexBody>() == nullptr) continue;
    for (const std::string_view learner : {"scrible:eta=0", "scrible:eta=5", "scrible:eta=1e100"}) {
      const Outcome outcome = PlayMatch(learner, "coin-flips", {.space = space, .rounds = 200});
      EXPECT_EQ(outcome.ending, Ending::kCompleted) << learner << " on " << space.name;
    }
  }
}

TEST(BodyLearners, ScribleNeedsNoDenseMatrixOffAPolytope) {
  const auto refusal = [](std::string_view space) {
    return ErrorOf(
        TryMatch(SpecOf("scrible"), SpecOf("coin-flips"), {.space = SpecOf(space), .rounds = 2}));
  };
  EXPECT_EQ(refusal("simplex:n=100000"), "no error");
  EXPECT_EQ(refusal("ball:d=100000"), "no error");
  EXPECT_EQ(refusal("box:d=100000"), "no error");
}

}  // namespace
}  // namespace arena::testing
