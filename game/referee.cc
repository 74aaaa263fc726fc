#include "game/referee.h"

#include <algorithm>

namespace arena {
namespace {

Fault Illegal(const Error& error, size_t lane) {
  return {Breach::kIllegalMove, error.message, lane};
}

Status CheckLength(const Costs& costs, const Game& game) {
  const size_t needed = game.lanes * game.width();
  if (costs.size() == needed) return {};
  return Invalid("the move's length is {}, but must be {} (lanes × width = {} × {})", costs.size(),
                 needed, game.lanes, game.width());
}

Ending EndingOf(const Outcome& outcome) {
  if (!outcome.interruption.empty()) return Ending::kInterrupted;
  if (outcome.forfeits.empty()) return Ending::kCompleted;
  if (outcome.forfeits.size() == 2) return Ending::kBothForfeit;
  return outcome.ForfeitOf(Seat::kLearner) ? Ending::kLearnerForfeit : Ending::kAdversaryForfeit;
}

}  // namespace

Referee::Referee(const Game& game, const Key& key, Occupant learner, Occupant adversary)
    : game_(game),
      credit_period_(game.credit_period()),
      learner_(game, learner, 1),
      adversary_(game, adversary, 1),
      account_(game) {
  observation_.losses.resize(game.lanes);
  if (game.feedback == FeedbackKind::kOneBit) coins_ = LaneStreams(key, Role::kReferee, game.lanes);
}

void Referee::Offer(Round round, Decisions& decisions, Instant now) {
  learner_.Offer(round, decisions, decisions.CheckShape(game_.space->shape(), game_.lanes), now);
}

void Referee::Offer(Round round, Costs& costs, Instant now) {
  adversary_.Offer(round, costs, CheckLength(costs, game_), now);
}

void Referee::Fail(Seat seat, Fault fault) {
  seat == Seat::kLearner ? learner_.Fail(std::move(fault)) : adversary_.Fail(std::move(fault));
}

void Referee::SetPresent(Seat seat, bool present, Instant now) {
  seat == Seat::kLearner ? learner_.SetPresent(present, now) : adversary_.SetPresent(present, now);
}

Status Referee::Uphold(const Forfeit& forfeit) {
  const auto [seat, round, fault] = forfeit;
  const Occupant occupant = seat == Seat::kLearner ? learner_.occupant() : adversary_.occupant();
  if (round != rounds_played() + 1 || round > game_.rounds || occupant == Occupant::kHouse) {
    return Invalid("the {} cannot have forfeited in round {}", Name(seat), round);
  }
  seat == Seat::kLearner ? Expel(seat, learner_, fault) : Expel(seat, adversary_, fault);
  return {};
}

void Referee::Interrupt(std::string reason) {
  ARENA_CHECK(!reason.empty());
  if (over()) return;
  outcome_.interruption = std::move(reason);
  stopped_ = true;
}

void Referee::StartClocks(Instant now) {
  learner_.StartClock(now);
  adversary_.StartClock(now);
}

void Referee::Elapse(Instant now) {
  learner_.Elapse(now);
  adversary_.Elapse(now);
}

std::optional<Instant> Referee::deadline() const {
  if (over()) return std::nullopt;
  return Earlier(learner_.deadline(), adversary_.deadline());
}

Round Referee::next_round(Seat seat) const {
  return seat == Seat::kLearner ? learner_.next_round() : adversary_.next_round();
}

bool Referee::has_room(Seat seat) const {
  return seat == Seat::kLearner ? learner_.has_room() : adversary_.has_room();
}

bool Referee::may_decline(Seat seat) const {
  const bool answered = seat == Seat::kLearner ? learner_.answered() : adversary_.answered();
  return !answered && rounds_played() == 0 && forfeits().empty();
}

// A round is judged only once both seats have answered, so the verdict cannot depend on whose
// message came first.
Referee::Step Referee::Advance() {
  if (over()) return Step::kOver;
  if (!learner_.answered() || !adversary_.answered()) return Step::kWaiting;

  std::optional<Fault> learner_fault = JudgeLearner();
  std::optional<Fault> adversary_fault = JudgeAdversary();
  if (!learner_fault && !adversary_fault) {
    Play();
    return Step::kPlayed;
  }
  const size_t earlier_forfeits = forfeits().size();
  if (learner_fault) Expel(Seat::kLearner, learner_, *std::move(learner_fault));
  if (adversary_fault) Expel(Seat::kAdversary, adversary_, *std::move(adversary_fault));
  return forfeits().size() > earlier_forfeits ? Step::kForfeit : Step::kOver;
}

std::optional<Fault> Referee::JudgeLearner() {
  const Decisions* decisions = learner_.move();
  if (decisions == nullptr) return learner_.fault();
  const size_t lane = game_.space->FirstIllegal(*decisions, game_.lanes);
  if (lane == game_.lanes) return std::nullopt;
  return Illegal(game_.space->Check(decisions->Of(lane, game_.lanes)).error(), lane);
}

std::optional<Fault> Referee::JudgeAdversary() const {
  const Costs* costs = adversary_.move();
  if (costs == nullptr) return adversary_.fault();
  const size_t lane = game_.costs->FirstIllegal(*costs, game_.lanes);
  if (lane == game_.lanes) return std::nullopt;
  return Illegal(game_.costs->Check(LaneOf(*costs, lane, game_.width())).error(), lane);
}

void Referee::Play() {
  learner_.Pop();
  adversary_.Pop();
  const Costs& costs = adversary_.played();
  const Round round = rounds_played() + 1;

  // The adversary hears the decisions in one form, however the learner wrote them.
  auto& [revealed_round, decisions] = std::get<Reveal>(reveal_);
  revealed_round = round;
  decisions = learner_.played();
  const DecisionShape& shape = game_.space->shape();
  if (shape.kind != DecisionShape::Kind::kIndexList) decisions.lengths.clear();
  if (shape.kind == DecisionShape::Kind::kPoint) {
    for (size_t lane = 0; lane < game_.lanes; ++lane) {
      game_.space->Snap(LaneOf(decisions.points, lane, shape.length));
    }
  }
  credit_ = Credit{round};

  game_.costs->Losses(costs, decisions, observation_.losses);
  account_.Add(costs, observation_.losses);
  observation_.round = round;
  ShapeFeedback(decisions, costs);
}

void Referee::ShapeFeedback(const Decisions& decisions, const Costs& costs) {
  switch (game_.feedback) {
    case FeedbackKind::kBandit:
      break;
    case FeedbackKind::kFull:
      observation_.costs = costs;
      if (game_.costs->is_linear()) break;
      observation_.gradients.resize(decisions.points.size());
      decisions.ForEach(game_.lanes, [&](size_t lane, DecisionView decision) {
        game_.costs->Subgradient(LaneOf(costs, lane, game_.width()), decision,
                                 LaneOf(observation_.gradients, lane, decision.point.size()));
      });
      break;
    case FeedbackKind::kSemiBandit:
      observation_.parts.clear();
      decisions.ForEach(game_.lanes,
                        [&, width = game_.width()](size_t lane, DecisionView decision) {
                          for (const uint32_t part : decision.indices) {
                            observation_.parts.push_back(costs[lane * width + part]);
                          }
                        });
      break;
    case FeedbackKind::kOneBit:
      const Interval range = game_.loss_range();
      for (size_t lane = 0; lane < game_.lanes; ++lane) {
        double& loss = observation_.losses[lane];
        loss = coins_[lane].Chance(range.ToUnit(loss)) ? range.high : range.low;
      }
      break;
  }
}

const AdversaryNews* Referee::adversary_news() const {
  if (!game_.oblivious) return &reveal_;
  return rounds_played() % credit_period_ == 0 ? &credit_ : nullptr;
}

template <class Move>
void Referee::Expel(Seat seat, Desk<Move>& desk, Fault fault) {
  const Round round = rounds_played() + 1;
  if (desk.occupant() == Occupant::kHouse) {
    Interrupt(fmt::format("the house {} failed in round {}: {}", Name(seat), round, fault.detail));
    return;
  }
  account_.Mark();
  outcome_.forfeits.push_back({seat, round, std::move(fault)});
  desk = Desk<Move>(game_, Occupant::kHouse, round);
  // The match goes on only for the sake of a remote seat.
  if (learner_.occupant() != Occupant::kRemote && adversary_.occupant() != Occupant::kRemote) {
    stopped_ = true;
  }
}

Outcome Referee::Settle(std::span<const std::string> labels, LaneCurves* curves) {
  ARENA_CHECK(over());
  outcome_.ending = EndingOf(outcome_);
  LaneCurves regrets = account_.Close(labels, outcome_);
  if (curves != nullptr) *curves = std::move(regrets);
  return outcome_;
}

}  // namespace arena
