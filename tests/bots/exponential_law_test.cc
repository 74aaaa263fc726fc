#include "client/learners/exponential_law.h"

#include <Eigen/Dense>
#include <gmock/gmock.h>

#include "client/learners/learners.h"
#include "tests/support/matches.h"

namespace arena::testing {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using ::testing::HasSubstr;

MatrixXd FullMoments(const ListedLaw& law) {
  MatrixXd lower;
  law.Moments(lower);
  return lower.selfadjointView<Eigen::Lower>();
}

// Each y_iᵀP⁻¹y_j and y_iᵀP⁻¹y_i, which is all that the learner's estimates depend on.
MatrixXd Kernel(ListedLaw law) {
  const Eigen::Index count = law.points->size();
  law.chances = VectorXd::LinSpaced(count, 1, 2) / (1.5 * count);
  const MatrixXd inverse = FullMoments(law).inverse();
  MatrixXd kernel(count, count);
  VectorXd y;
  VectorXd products;
  for (Eigen::Index i = 0; i < count; ++i) {
    law.points->Get(i, y);
    law.points->Products(inverse * y, products);
    kernel.col(i) = products;
  }
  EXPECT_TRUE(law.points->Forms(inverse).isApprox(kernel.diagonal(), 1e-10));
  EXPECT_NEAR(law.chances.dot(kernel.diagonal()), law.points->dimension(), 1e-9);
  return kernel;
}

TEST(ListedLaw, EveryChoiceOfCoordinatesGivesTheSameEstimates) {
  for (const std::string_view spec : {"subsets:n=10,k=4", "subsets:n=7,k=5", "subsets:n=4,k=2",
                                      "subsets:n=3,k=2", "grid:rows=4,cols=5"}) {
    const Game game = Must(Game::From({.space = SpecOf(spec)}));
    const SpannerPtr spanner = Must(Spanner::Of(game));
    const std::vector<Decision> all = game.space->List(1000).value();
    const ListedLaw sparse = spec.starts_with("grid") ? ListedLaw::OnRoutes(all, *spanner)
                                                      : ListedLaw::OnSubsets(all, game.width());
    EXPECT_TRUE(Kernel(sparse).isApprox(Kernel(ListedLaw::On(all, *spanner)), 1e-10)) << spec;
  }
}

std::string Refusal(std::string_view learner, const GameRequest& request) {
  return ErrorOf(Must(HouseLearner(SpecOf(learner)))(Must(Game::From(request))));
}

TEST(BotWork, AHopelessRoundIsRefused) {
  const Spec grid = SpecOf("grid:rows=22,cols=22");
  EXPECT_EQ(Refusal("geometric-hedge", {.space = grid, .lanes = 1000}), "no error");
  EXPECT_THAT(Refusal("geometric-hedge", {.space = grid, .lanes = 2000}),
              HasSubstr("a round would take 2.96e+10 products, over the limit of 2e+10"));
  GameRequest arms = {
      .space = SpecOf("arms:n=100000"), .feedback = FeedbackKind::kSemiBandit, .lanes = 80};
  EXPECT_THAT(Refusal("fpl-gr", arms), HasSubstr("use fewer lanes, parts or draws="));
  EXPECT_EQ(Refusal("fpl-gr:draws=10", arms), "no error");
  EXPECT_EQ(Refusal("geometric-hedge", arms), "no error");
}

TEST(BotWork, AHopelessBasisIsRefused) {
  std::string file;
  Rng rng(Key::FromSeed(1), Role::kLearner, 0);
  for (int row = 0; row < 2600; ++row) {
    for (int i = 1; i <= 1000; ++i) {
      file += {static_cast<char>('1' + rng.Below(9)), i < 1000 ? ',' : '\n'};
    }
  }
  EXPECT_THAT(Refusal("mcmahan-blum", {.space = SpecOf("points:file=p", file)}),
              HasSubstr("its set-up would take 2.08e+10 products"));
}

}  // namespace
}  // namespace arena::testing
