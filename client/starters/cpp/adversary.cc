// An adversary: it charges the arms that the learner has favoured of late.
//
//   cmake -B build && cmake --build build
//   build/bot                        play offline
//   build/bot 127.0.0.1:7070         play on a server, such as `arena serve`
//   build/bot 127.0.0.1:7070 ROOM    meet a remote learner there
//
// In a sealed match it plays at the address in ARENA_SEAT, where the host has set the game.
#include <cstdlib>
#include <numeric>
#include <vector>

#include "client/learners/learners.h"
#include "client/per_lane.h"
#include "client/remote.h"
#include "client/run_match.h"

class Ambush : public arena::Adversary {
 public:
  explicit Ambush(const arena::Game& game)
      : bounds_(game.space->cost_set().bounds), habits_(bounds_.size()) {}

  void Act(arena::Round /*round*/, arena::Rng& /*rng*/, std::span<double> cost) override {
    const double mean = std::reduce(habits_.begin(), habits_.end()) / habits_.size();
    for (size_t arm = 0; arm < cost.size(); ++arm) {
      cost[arm] = habits_[arm] > mean ? bounds_[arm].high : bounds_[arm].low;
    }
  }

  void Observe(arena::DecisionView decision) override {
    for (double& habit : habits_) habit *= kMemory;
    habits_[decision.indices[0]] += 1;
  }

 private:
  static constexpr double kMemory = 0.99;

  std::vector<arena::Interval> bounds_;
  std::vector<double> habits_;  // Each arm's plays, with the older ones fading.
};

arena::Result<arena::AdversaryPtr> Build(const arena::Game& game) {
  if (game.space_spec.name != "arms" || !game.costs->is_linear()) {
    return arena::Invalid("it plays linear costs on arms alone");
  }
  return arena::PerLane(game, Ambush(game));
}

arena::Result<arena::Outcome> Play(const char* server, const char* room) {
  const arena::GameRequest game = {.rounds = 5000};
  const arena::Spec opponent = {.name = "exp3"};
  if (server == nullptr) {
    const arena::LearnerFactory house = ARENA_TRY(arena::HouseLearner(opponent));
    return arena::RunMatch(ARENA_TRY(arena::Game::From(game)), house, Build, {.seed = 1});
  }
  arena::JoinRequest join = {.name = "my-adversary", .game = game};
  if (room == nullptr) {
    join.against = opponent;
  } else {
    join.room = room;
  }
  return ARENA_TRY(arena::PlayAdversary(Build, {.server = {server}, .join = join})).outcome;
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
