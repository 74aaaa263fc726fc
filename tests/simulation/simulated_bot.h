// A remote bot behind a network that delays, duplicates and drops.
#pragma once

#include <deque>
#include <variant>

#include "client/player.h"
#include "tests/simulation/world.h"
#include "tests/support/matches.h"

namespace arena::testing {

enum class Vice { kNone, kIllegalMove, kSilence, kVanishing, kDeclining };

// What a bot was told in the end.
struct Fate {
  int endings = 0;
  std::optional<Report> report;
  std::string refusal;
};

template <class Side>
class SimulatedBot {
 public:
  SimulatedBot(World& world, typename Side::Factory factory, JoinRequest join, Vice vice,
               Fate& fate)
      : world_(world),
        factory_(std::move(factory)),
        join_(std::move(join)),
        vice_(vice),
        fate_(fate) {
    if (vice != Vice::kNone) vice_round_ = 1 + world.rng.Below(*join_.game.rounds);
    world_.scheduler.After(world_.scheduler.Jitter(), [this] { Connect(); });
  }

 private:
  // One connection. Each direction keeps its order, and a cut loses all that is in flight.
  class Wire final : public Line<Side>, public std::enable_shared_from_this<Wire> {
   public:
    explicit Wire(SimulatedBot& bot) : bot_(bot), life_(bot.world_.life()) {}

    void SendWaiting(const std::string& /*room*/) override {
      Down([] {});
    }
    void SendStart(const Game& game, const std::string& /*file_summary*/) override {
      Down([this, game] { bot_.OnStart(game); });
    }
    void SendResumed(Round next) override {
      Down([this, next] { bot_.OnResumed(next); });
    }
    void SendNews(const typename Side::News& news) override {
      Down([this, news] { bot_.OnNews(news); });
    }
    void SendForfeit(const Forfeit& /*forfeit*/) override {
      Down([this] { bot_.player_.reset(); });
    }
    void Conclude(const Report& report) override { Close({.report = report}); }
    void Refuse(const Error& reason) override { Close({.refusal = reason.message}); }
    void ReadNext(size_t /*backlog*/) override {
      reading_ = true;
      Later([this] { ReadOne(); });
    }

    void Open() {
      Later([this] {
        if (cut_ || life_.crashed()) return Cut();
        life_.lobby().Join<Side>(this->shared_from_this(), "team", bot_.join_,
                                 [this](const GuestPtr<Side>& guest) {
                                   guest_ = guest;
                                   bot_.world_.made.push_back(guest);
                                 });
      });
    }

    void Up(std::function<void(Guest<Side>&, Wire&)> message) {
      up_.push_back(std::move(message));
      Later([this] { ReadOne(); });
    }

    // The server may notice only after the bot is back.
    void Cut() {
      if (std::exchange(cut_, true)) return;
      Later([this] {
        if (const auto guest = guest_.lock()) life_.lobby().Leave(guest, *this);
      });
      Later([this] { bot_.OnCut(); });
    }

   private:
    void Later(Task task) {
      VirtualScheduler& scheduler = bot_.world_.scheduler;
      scheduler.After(scheduler.Jitter(),
                      [self = this->shared_from_this(), task = std::move(task)] { task(); });
    }

    bool Survives() {
      const bool unlucky = !bot_.join_.secret.empty() && bot_.world_.rng.Chance(0.04);
      if (unlucky || life_.crashed()) Cut();
      return !cut_;
    }

    void Down(Task message) {
      if (closed_) return;
      down_.push_back(std::move(message));
      Later([this] {
        if (Survives()) down_.front()();
        down_.pop_front();
      });
    }

    void Close(const Fate& fate) {
      Down([this, fate] { bot_.OnEnd(fate); });
      closed_ = true;
    }

    void ReadOne() {
      const auto guest = guest_.lock();
      if (!reading_ || up_.empty() || closed_ || !guest || !Survives()) return;
      reading_ = false;
      const auto message = up_.front();
      if (bot_.world_.rng.Chance(0.9)) up_.pop_front();  // Or it arrives twice.
      message(*guest, *this);
    }

    SimulatedBot& bot_;
    Life& life_;
    std::weak_ptr<Guest<Side>> guest_;
    std::deque<Task> down_;
    std::deque<std::function<void(Guest<Side>&, Wire&)>> up_;
    bool reading_ = false;
    bool closed_ = false;
    bool cut_ = false;
  };

  void Connect() {
    wire_ = std::make_shared<Wire>(*this);
    world_.made.push_back(wire_);
    wire_->Open();
  }

  void OnCut() {
    const bool vanished = vice_ == Vice::kVanishing && moves_.size() >= vice_round_;
    vanished || join_.secret.empty() ? OnEnd({.refusal = "gone"}) : Connect();
  }

  void OnStart(const Game& game) {
    EXPECT_FALSE(join_.heard) << "a second start";
    join_.heard = 0;
    player_ = Must(Player<Side>::Sit(factory_, game, Key::FromSeed(*join_.game.seed)));
    Move();
  }

  void OnResumed(Round next) {
    for (Round round = next; round <= moves_.size(); ++round) Send(round);
  }

  void OnNews(const typename Side::News& news) {
    EXPECT_GT(RoundOf(news), join_.heard) << "news came twice";
    join_.heard = RoundOf(news);
    if (!player_) return;
    player_->Hear(news);
    Move();
  }

  void OnEnd(Fate fate) {
    fate.endings = fate_.endings + 1;
    fate_ = std::move(fate);
    wire_.reset();
  }

  void Move() {
    while (player_->ready()) Send(player_->Act(moves_.emplace_back()));
  }

  void Send(Round round) {
    switch (round < vice_round_ ? Vice::kNone : vice_) {
      case Vice::kNone:
        return wire_->Up([round, move = moves_[round - 1]](auto& guest, Wire& wire) {
          guest.Offer(wire, round, move);
        });
      case Vice::kIllegalMove:
        return wire_->Up([round](auto& guest, Wire& wire) { guest.Offer(wire, round, {}); });
      case Vice::kDeclining:
        return wire_->Up([](auto& guest, Wire& wire) { guest.Decline(wire, "no"); });
      case Vice::kVanishing:
        return wire_->Cut();
      case Vice::kSilence:
        return;
    }
  }

  World& world_;
  typename Side::Factory factory_;
  JoinRequest join_;
  Vice vice_;
  Round vice_round_ = 0;
  Fate& fate_;
  std::shared_ptr<Wire> wire_;
  std::optional<Player<Side>> player_;
  std::vector<typename Side::Move> moves_;
};

}  // namespace arena::testing
