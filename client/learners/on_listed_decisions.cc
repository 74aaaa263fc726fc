#include "client/learners/on_listed_decisions.h"

#include <algorithm>

#include "client/needs.h"
#include "game/game_estimate.h"
#include "game/limits.h"
#include "game/spaces/spaces.h"

namespace arena {
namespace {

class ListedLearner final : public BatchLearner {
 public:
  ListedLearner(const Game& game, std::vector<Decision> listed, LearnerPtr inner)
      : game_(game), listed_(std::move(listed)), inner_(std::move(inner)) {}

  void Start(std::span<Rng> rngs) override { inner_->Start(rngs); }

  void Act(Round round, std::span<Rng> rngs, Decisions& decisions) override {
    arms_.Clear();
    inner_->Act(round, rngs, arms_);
    for (const uint32_t arm : arms_.indices) decisions.Add(listed_[arm]);
  }

  void Observe(const Observation& observation) override {
    for_arms_.round = observation.round;
    for_arms_.losses = observation.losses;
    const Space& space = *game_.space;
    const size_t lanes = observation.costs.size() / space.dimension();
    for_arms_.costs.resize(lanes * listed_.size());
    for (size_t lane = 0; lane < lanes; ++lane) {
      const auto cost = LaneOf(observation.costs, lane, space.dimension());
      std::ranges::transform(listed_, LaneOf(for_arms_.costs, lane, listed_.size()).begin(),
                             [&](const Decision& decision) { return space.Dot(cost, decision); });
    }
    inner_->Observe(for_arms_);
  }

 private:
  Game game_;
  std::vector<Decision> listed_;
  LearnerPtr inner_;
  Decisions arms_;
  Observation for_arms_;
};

struct Listing {
  std::vector<Decision> decisions;
  Game on_arms;
};

Result<Game> MakeArmsGame(const Game& game, size_t arm_count) {
  GameRequest arms = game.ToRequest();
  arms.space = ArmsSpec(arm_count, game.loss_range());
  arms.costs.clear();
  arms.lanes = game.all_lanes();
  if (game.feedback == FeedbackKind::kSemiBandit) arms.feedback = FeedbackKind::kBandit;
  Game on_arms = ARENA_TRY(Game::From(arms).In("it needs an arm for each decision"));
  on_arms.lanes = game.lanes;
  on_arms.lanes_elsewhere = game.lanes_elsewhere;
  return on_arms;
}

// Each listed decision may be long, so the list as a whole is bounded too.
size_t GetMaxListedCount(const SpaceEstimate& space) {
  return std::min(kMaxListedDecisions,
                  kMaxNumbersPerRound / static_cast<size_t>(space.decision_length));
}

Result<Listing> ListAsArms(const Game& game) {
  const size_t most = GetMaxListedCount(EstimateSpace(game));
  std::optional<std::vector<Decision>> listed = game.space->List(most);
  if (!listed) {
    return Invalid("it needs an arm for each decision, and this space has more than {}", most);
  }
  Game on_arms = ARENA_TRY(MakeArmsGame(game, listed->size()));
  return Listing{*std::move(listed), std::move(on_arms)};
}

}  // namespace

Result<LearnerPtr> OnListedDecisions(const LearnerFactory& arm_learner, const Game& game) {
  if (Needs{.arms = true}.Check(game).ok()) return arm_learner(game);
  auto [decisions, on_arms] = ARENA_TRY(ListAsArms(game));
  return std::make_unique<ListedLearner>(game, std::move(decisions),
                                         ARENA_TRY(arm_learner(on_arms)));
}

BotEstimate EstimateDecisionList(const Game& game, double decision_count) {
  constexpr double kBytesPerDecision = 2 * sizeof(Decision);  // The list grows by doubling.
  const double index_count = decision_count * EstimateSpace(game).decision_length;
  return {.shared_bytes = kBytesPerDecision * decision_count + sizeof(uint32_t) * index_count,
          .setup_work = index_count};
}

Result<BotEstimate> EstimateOnListedDecisions(
    const std::function<BotEstimate(const Game&)>& estimate_on_arms, const Game& game) {
  if (Needs{.arms = true}.Check(game).ok()) return estimate_on_arms(game);
  // ListAsArms rejects a space with more decisions than these limits allow.
  const SpaceEstimate space = EstimateSpace(game);
  const double listed_count = std::min<double>(space.decision_count, GetMaxListedCount(space));
  const auto arm_count = std::min<size_t>(listed_count, kMaxNumbersPerRound / game.all_lanes());
  BotEstimate estimate = estimate_on_arms(ARENA_TRY(MakeArmsGame(game, arm_count)));
  const BotEstimate list = EstimateDecisionList(game, listed_count);
  estimate.shared_bytes += list.shared_bytes;
  estimate.setup_work += list.setup_work;
  if (game.feedback == FeedbackKind::kFull) {
    estimate.lane_bytes += sizeof(double) * arm_count;
    estimate.lane_work += arm_count * space.dot_work;
  }
  return estimate;
}

Result<Game> AsArms(const Game& game) {
  if (Needs{.arms = true}.Check(game).ok()) return game;
  return ARENA_TRY(ListAsArms(game)).on_arms;
}

}  // namespace arena
