#include "client/learners/learners.h"
#include "game/game_estimate.h"

namespace arena {
namespace {

class Uniform final : public Learner {
 public:
  explicit Uniform(const Game& game) : space_(game.space) {}

  Decision Act(Round /*round*/, Rng& rng) override { return space_->Draw(rng); }

 private:
  std::shared_ptr<const Space> space_;
};

BotEstimate EstimateUniform(const Args& /*args*/, const Game& game) {
  BotEstimate estimate = EstimateVectorBot(game, 0);
  estimate.lane_work += EstimateSpace(game).draw_work;
  return estimate;
}

}  // namespace

LearnerRow UniformRow() {
  return {.name = "uniform",
          .summary = "Plays at random and learns nothing.",
          .needs = {.any_costs = true},
          .estimate = EstimateUniform,
          .make = [](const Args&, const Game& game) -> Result<LearnerPtr> {
            return PerLane(game, Uniform(game));
          }};
}

}  // namespace arena
