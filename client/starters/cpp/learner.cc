// A learner: Exp3, which favours the arms that seem to have lost least.
//
//   cmake -B build && cmake --build build
//   build/bot                        play offline
//   build/bot 127.0.0.1:7070         play on a server, such as `arena serve`
//   build/bot 127.0.0.1:7070 ROOM    meet a remote adversary there
//
// In a sealed match it plays at the address in ARENA_SEAT, where the host has set the game.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "adversaries/adversaries.h"
#include "client/per_lane.h"
#include "client/remote.h"
#include "client/run_match.h"

class Exp3 : public arena::Learner {
 public:
  explicit Exp3(const arena::Game& game)
      : range_(game.loss_range()), totals_(game.space->dimension()) {
    const double arms = totals_.size();
    rate_ = std::sqrt(2 * std::log(arms) / (arms * game.rounds));
  }

  arena::Decision Act(arena::Round /*round*/, arena::Rng& rng) override {
    const double least = std::ranges::min(totals_);
    double sum = 0;
    double chosen_weight = 0;
    // Draws in one pass: each arm replaces the choice so far with its share of the weight so far.
    for (size_t arm = 0; arm < totals_.size(); ++arm) {
      const double weight = std::exp(-rate_ * (totals_[arm] - least));
      sum += weight;
      if (rng.Uniform() * sum < weight) {
        arm_ = arm;
        chosen_weight = weight;
      }
    }
    chance_ = chosen_weight / sum;
    return arm_;
  }

  void Observe(const arena::Feedback& feedback) override {
    // Dividing by the chance makes up for the rounds in which this arm's loss goes unseen.
    totals_[arm_] += (feedback.loss - range_.low) / (range_.high - range_.low) / chance_;
  }

 private:
  arena::Interval range_;
  std::vector<double> totals_;  // Each arm's estimated loss.
  double rate_ = 0;
  size_t arm_ = 0;
  double chance_ = 1;
};

arena::Result<arena::LearnerPtr> Build(const arena::Game& game) {
  if (game.space_spec.name != "arms" || !game.costs->is_linear()) {
    return arena::Invalid("it plays linear costs on arms alone");
  }
  return arena::PerLane(game, Exp3(game));
}

arena::Result<arena::Outcome> Play(const char* server, const char* room) {
  const arena::GameRequest game = {.rounds = 5000};
  const arena::Spec opponent = {.name = "bernoulli"};
  if (server == nullptr) {
    const arena::AdversaryFactory house = ARENA_TRY(arena::HouseAdversary(opponent)).factory;
    return arena::RunMatch(ARENA_TRY(arena::Game::From(game)), Build, house, {.seed = 1});
  }
  arena::JoinRequest join = {.name = "my-learner", .game = game};
  if (room == nullptr) {
    join.against = opponent;
  } else {
    join.room = room;
  }
  return ARENA_TRY(arena::PlayLearner(Build, {.server = {server}, .join = join})).outcome;
}

int main(int argc, char** argv) {
  const char* seat = std::getenv("ARENA_SEAT");
  const char* server = seat != nullptr ? seat : argv[1];
  const arena::Result<arena::Outcome> outcome = Play(server, argc > 2 ? argv[2] : nullptr);
  if (!outcome.ok()) {
    fmt::print(stderr, "{}\n", outcome.error().message);
    return 1;
  }
  fmt::print("mean regret {}\n", outcome->mean_regret());
}
