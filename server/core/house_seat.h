#pragma once

#include <exception>
#include <memory>

#include "client/player.h"
#include "server/core/mailbox.h"
#include "server/core/match.h"

namespace arena {

// A house bot in a match. It thinks in a mailbox of its own, so the match stays responsive.
template <class Side>
class HouseSeat final : public Contestant<Side>,
                        public std::enable_shared_from_this<HouseSeat<Side>> {
 public:
  HouseSeat(Scheduler& scheduler, const Tenant& tenant, Player<Side> player)
      : mailbox_(std::make_shared<Mailbox>(scheduler, Pool::kHouse, tenant)),
        player_(std::move(player)) {}

  void Begin(const std::shared_ptr<Match>& match) override {
    match_ = match;
    Think([](Player<Side>&) {});
  }

  void Hear(const typename Side::News& news) override {
    Think([news](Player<Side>& player) { player.Hear(news); });
  }

 private:
  // Updates the player, and then makes every move that it can.
  template <class Update>
  void Think(Update update) {
    mailbox_->Post([this, self = this->shared_from_this(), update = std::move(update)] {
      const std::shared_ptr<Match> match = match_.lock();
      if (!match || match->ended() || failed_) return;
      try {
        update(player_);
        while (player_.ready() && !match->ended()) {
          typename Side::Move move;
          const Round round = player_.Act(move);
          match->Offer<Side>(self, round, std::move(move));
        }
      } catch (const std::exception& exception) {
        failed_ = true;
        match->Fail<Side>(self, {Breach::kLeft, exception.what()});
      }
    });
  }

  std::shared_ptr<Mailbox> mailbox_;
  std::weak_ptr<Match> match_;
  Player<Side> player_;
  bool failed_ = false;
};

// Builds the bot, which may be slow, or says why it cannot play.
template <class Side>
Result<ContestantPtr<Side>> SeatHouseBot(Scheduler& scheduler,
                                         const typename Side::Factory& factory,
                                         const MatchFacts& facts, Round first_round = 1) {
  return std::make_shared<HouseSeat<Side>>(
      scheduler, facts.tenant(),
      ARENA_TRY(Player<Side>::Sit(factory, facts.game, facts.key, first_round)));
}

}  // namespace arena
