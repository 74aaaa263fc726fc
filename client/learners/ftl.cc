// Follow the leader: play the best decision for the costs so far.
#include "client/learners/learners.h"
#include "game/game_estimate.h"

namespace arena {
namespace {

class FollowTheLeader final : public Learner {
 public:
  explicit FollowTheLeader(const Game& game) : space_(game.space), totals_(space_->dimension()) {}

  Decision Act(Round /*round*/, Rng& /*rng*/) override { return space_->Minimise(totals_); }

  void Observe(const Feedback& feedback) override {
    for (size_t i = 0; i < totals_.size(); ++i) totals_[i] += feedback.cost[i];
  }

 private:
  std::shared_ptr<const Space> space_;
  std::vector<double> totals_;
};

BotEstimate EstimateFtl(const Args& /*args*/, const Game& game) {
  BotEstimate estimate = EstimateVectorBot(game, 1);
  estimate.lane_work += EstimateSpace(game).oracle_work;
  return estimate;
}

}  // namespace

LearnerRow FtlRow() {
  return {.name = "ftl",
          .summary = "Follows the leader: plays what would have been best so far.",
          .needs = {.full_feedback = true},
          .estimate = EstimateFtl,
          .make = [](const Args&, const Game& game) -> Result<LearnerPtr> {
            return PerLane(game, FollowTheLeader(game));
          }};
}

}  // namespace arena
