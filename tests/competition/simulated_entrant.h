// A team's bot, which follows the protocol as the SDKs do, over a network that drops connections.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "client/entropy.h"
#include "tests/competition/simulated_server.h"

namespace arena::testing {

enum class Behaviour {
  kCompliant,
  kLate,        // It sends no move for round 2 of a panel match, and stays connected.
  kAbandoning,  // It exits when it is offered its second panel match.
};

struct EntrantEnvironment {
  VirtualScheduler& real_time;
  Rng& rng;
  std::function<SimulatedServer&()> get_server;  // The latest, which may have crashed.
  Duration max_think_time;
  double disconnect_probability;  // For each message, but at most once in a match.
};

template <class Side>
class SimulatedEntrant {
 public:
  SimulatedEntrant(const EntrantEnvironment& environment, std::string team, Behaviour behaviour)
      : environment_(environment), team_(std::move(team)), behaviour_(behaviour) {}

  void Start(Duration delay) { RequestStepAfter(delay); }
  void Stop() { stopped_ = true; }

 private:
  static constexpr std::chrono::milliseconds kRetryDelay{250};

  // Messages keep their order. After a disconnect, none arrives in either direction.
  class Connection final : public Line<Side>, public std::enable_shared_from_this<Connection> {
   public:
    Connection(SimulatedEntrant& entrant, SimulatedServer& server)
        : entrant_(entrant), server_(server) {}

    void SendWaiting(const std::string& /*room*/) override {}
    void SendStart(const Game& game, const std::string& /*file_summary*/) override {
      Deliver([this, game] { entrant_.HandleStart(game); });
    }
    void SendResumed(Round /*next_round*/) override {
      Deliver([this] { entrant_.SendMove(); });
    }
    void SendNews(const typename Side::News& news) override {
      Deliver([this, round = RoundOf(news)] { entrant_.HandleRound(round); });
    }
    void SendForfeit(const Forfeit& /*forfeit*/) override {}
    void ReadNext(size_t /*backlog*/) override {}
    void Conclude(const Report& report) override {
      Deliver([this, report] { entrant_.HandleEnd(&report); });
    }
    void Refuse(const Error& /*reason*/) override {
      Deliver([this] { entrant_.HandleEnd(nullptr); });
    }

    void SendJoin(const JoinRequest& join) {
      RunOnServer([this, join] {
        server_.lobby().template Join<Side>(
            this->shared_from_this(), entrant_.team_, join,
            [this](const GuestPtr<Side>& guest) { guest_ = guest; });
      });
    }
    void SendMove(Round round, const typename Side::Move& move) {
      RunOnServer([this, round, move] {
        if (const auto guest = guest_.lock()) guest->Offer(*this, round, move);
      });
    }

   private:
    void RunOnServer(const Task& task) {
      server_.scheduler().Post(Pool::kReferee, {}, [this, self = this->shared_from_this(), task] {
        server_.crashed() ? Disconnect() : task();
      });
    }

    void Deliver(const Task& message) {
      VirtualScheduler& real_time = entrant_.environment_.real_time;
      arrival_time_ = std::max(arrival_time_, real_time.Now() + real_time.Jitter());
      real_time.After(arrival_time_ - real_time.Now(),
                      [this, self = this->shared_from_this(), message] {
                        if (entrant_.connection_ != self) return;
                        server_.crashed() || entrant_.DrawDisconnect() ? Disconnect() : message();
                      });
    }

    void Disconnect() {
      if (entrant_.connection_.get() != this) return;
      server_.scheduler().Post(Pool::kReferee, {}, [this, self = this->shared_from_this()] {
        if (const auto guest = guest_.lock()) server_.lobby().Leave(guest, *this);
      });
      entrant_.connection_.reset();
      entrant_.RunAfter(kRetryDelay, [&entrant = entrant_] { entrant.Connect(); });
    }

    SimulatedEntrant& entrant_;
    SimulatedServer& server_;
    std::weak_ptr<Guest<Side>> guest_;
    Instant arrival_time_;
  };

  void RunAfter(Duration delay, Task task) {
    environment_.real_time.After(delay, [this, task = std::move(task)] {
      if (!stopped_) task();
    });
  }

  bool DrawDisconnect() {
    return environment_.rng.Chance(environment_.disconnect_probability) &&
           !std::exchange(has_disconnected_, true);
  }

  void RequestStepAfter(Duration delay) {
    RunAfter(delay, [this] {
      SimulatedServer& server = environment_.get_server();
      server.scheduler().Post(Pool::kSlow, {}, [this, &server] {
        HandleStep(server.crashed() ? Unavailable("the server is down")
                                    : server.competition().Next(team_, request_));
      });
    });
  }

  void HandleStep(const Result<Step>& step) {
    if (!step.ok()) {
      if (step.error().code == ErrorCode::kUnavailable) RequestStepAfter(kRetryDelay);
      return;
    }
    request_.entry = step->entry;
    if (step->action == Step::Action::kWait) RequestStepAfter(kRetryDelay);
    if (step->action != Step::Action::kPlay) return;
    is_panel_match_ = step->text.find("panel match") != std::string::npos;
    if (behaviour_ == Behaviour::kAbandoning && step->text.ends_with("panel match: second")) return;
    has_disconnected_ = false;
    join_ = {.entry = step->entry, .secret = FreshHex(kMinSecretBytes)};
    Connect();
  }

  void Connect() {
    connection_ = std::make_shared<Connection>(*this, environment_.get_server());
    connection_->SendJoin(join_);
  }

  void HandleStart(const Game& game) {
    round_count_ = game.rounds;
    if constexpr (Side::kSeat == Seat::kLearner) {
      move_.indices.assign(game.lanes, environment_.rng.Below(game.width()));
    } else {
      move_.resize(game.lanes * game.width());
      for (double& cost : move_) cost = environment_.rng.Below(2);
    }
    HandleRound(0);
  }

  void HandleRound(Round round) {
    join_.heard = round;
    has_move_ = false;
    if (round == round_count_ || (behaviour_ == Behaviour::kLate && is_panel_match_ && round == 1))
      return;
    const Duration think_time(environment_.rng.Below(environment_.max_think_time.count()));
    RunAfter(think_time, [this, round, secret = join_.secret] {
      if (join_.secret != secret || join_.heard != round) return;
      has_move_ = true;
      SendMove();
    });
  }

  void SendMove() {
    if (connection_ && has_move_) connection_->SendMove(*join_.heard + 1, move_);
  }

  void HandleEnd(const Report* report) {
    connection_.reset();
    const bool counted = report != nullptr && report->outcome.ending != Ending::kInterrupted;
    RequestStepAfter(counted ? Duration() : kRetryDelay);
  }

  const EntrantEnvironment& environment_;
  const std::string team_;
  const Behaviour behaviour_;
  EntryRequest request_ = {.seat = Side::kSeat, .bot = "bot"};
  bool stopped_ = false;

  // Of the current match.
  JoinRequest join_;
  std::shared_ptr<Connection> connection_;
  bool is_panel_match_ = false;
  bool has_disconnected_ = false;
  Round round_count_ = 0;
  bool has_move_ = false;  // For the round after `join_.heard`.
  typename Side::Move move_;
};

}  // namespace arena::testing
