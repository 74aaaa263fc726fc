#include "client/local_match.h"

namespace arena {
namespace {

// Fails if the bot declines the game.
template <class Side>
Status Move(Player<Side>& player, typename Side::Move& move, Referee& referee) {
  try {
    referee.Offer(player.Act(move), move, Instant());
  } catch (const Resignation& resignation) {
    if (resignation.declines() && referee.may_decline(Side::kSeat)) {
      return Declined(Side::kSeat, resignation.what());
    }
    referee.Fail(Side::kSeat, resignation.fault());
  }
  return {};
}

}  // namespace

Result<LocalMatch> LocalMatch::Start(const Game& game, const LearnerFactory& learner,
                                     const AdversaryFactory& adversary, const Key& key) {
  auto learning = ARENA_TRY(Player<LearnerSide>::Sit(learner, game, key));
  auto opposing = ARENA_TRY(Player<AdversarySide>::Sit(adversary, game, key));
  return LocalMatch(std::move(learning), std::move(opposing),
                    Referee(game, key, Occupant::kLocal, Occupant::kLocal));
}

Status LocalMatch::PlayTo(Round last, const RunOptions& options) {
  while (!referee_.over() && referee_.rounds_played() < last) {
    ARENA_TRY(Move(learner_, decisions_, referee_));
    ARENA_TRY(Move(adversary_, costs_, referee_));
    if (referee_.Advance() != Referee::Step::kPlayed) break;
    if (options.on_moves) {
      const Status kept = options.on_moves(referee_.played_decisions(), referee_.played_costs());
      if (!kept.ok()) referee_.Interrupt(kept.error().message);
    }
    if (options.stop.stop_requested()) referee_.Interrupt("it was stopped");
    learner_.Hear(referee_.learner_news());
    if (const AdversaryNews* news = referee_.adversary_news()) adversary_.Hear(*news);
    if (options.on_round) options.on_round(referee_.rounds_played());
  }
  return {};
}

}  // namespace arena
