#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "proto/seat_wire.h"
#include "server/core/lobby.h"
#include "server/rpc/duplex.h"

namespace arena {

// Who opened a stream, and on what terms.
struct Admission {
  std::string owner;
  Lease lease;
  Status welcome;      // An error if only a returning seat may use the stream.
  std::string secret;  // If it is not empty, it takes the place of the Join's.
  // Fails if the token has been revoked since the call began. Valid while the call lasts.
  std::function<Status()> check_token;
};

// A seat's gRPC stream, as a line. It translates, and decides nothing.
template <class Side>
class SeatStream final
    : public Duplex<typename wire::Stream<Side>::Request, typename wire::Stream<Side>::Event>,
      public Line<Side> {
 public:
  using Request = typename wire::Stream<Side>::Request;
  using Event = typename wire::Stream<Side>::Event;

  using Admit = std::function<Result<Admission>(const grpc::ServerContext&)>;

  SeatStream(Scheduler& scheduler, Lobby& lobby, Admit admit)
      : Duplex<Request, Event>(scheduler), lobby_(lobby), admit_(std::move(admit)) {}

  void SendWaiting(const std::string& room) override {
    Emit([&](Event& event) { event.mutable_waiting()->set_room(room); });
  }
  void SendStart(const Game& game, const std::string& file_summary) override {
    Emit([&](Event& event) {
      wire::Write(game, *event.mutable_start()->mutable_game());
      event.mutable_start()->set_file_summary(file_summary);
    });
  }
  void SendResumed(Round next_round) override {
    Emit([&](Event& event) { event.mutable_resumed()->set_next_round(next_round); });
  }
  void SendNews(const typename Side::News& news) override {
    const std::lock_guard lock(news_mutex_);
    wire::Write(news, news_);
    this->Send(news_);
  }
  void SendForfeit(const Forfeit& forfeit) override {
    Emit([&](Event& event) { wire::Write(forfeit, *event.mutable_forfeit()); });
  }
  void ReadNext(size_t backlog) override { this->Resume(backlog); }

  // An error status may overtake messages, so a played match always ends with OK.
  void Conclude(const Report& report) override {
    Emit([&](Event& event) {
      wire::Write(lobby_.organiser().Disclose(report, {.name = admission_.owner}),
                  *event.mutable_result());
    });
    this->Close(grpc::Status::OK);
  }
  void Refuse(const Error& reason) override { this->Close(wire::ToStatus(reason)); }

 private:
  template <class Fill>
  void Emit(Fill fill) {
    this->CloseOnException([&] {
      Event event;
      fill(event);
      this->Send(event);
    });
  }

  Lease OnCall(const grpc::ServerContext& context) override {
    Result<Admission> admission = admit_(context);
    if (admission.ok()) {
      admission_ = admission.Take();
    } else {
      Refuse(admission.error());
    }
    return std::move(admission_.lease);
  }

  void OnRequest(const Result<const Request*>& message) override {
    std::unique_lock lock(mutex_);
    const bool first = !std::exchange(joined_, true);
    const GuestPtr<Side> guest = guest_.lock();
    lock.unlock();

    if (first) return message.ok() ? OnJoin(**message) : Refuse(message.error());
    if (!guest) return;
    if (!message.ok()) return guest->Fail(*this, {Breach::kIllegalMove, message.error().message});
    const Request& request = **message;
    if constexpr (Side::kSeat == Seat::kAdversary) {
      if (request.batch().moves_size() > 0) {
        Batch<Side> batch(request.batch().moves_size());
        for (int i = 0; auto& [round, move] : batch) {
          round = wire::Read(request.batch().moves(i++), move);
        }
        return guest->Offer(*this, std::move(batch));
      }
    }
    if (request.has_move()) {
      typename Side::Move move;
      const Round round = wire::Read(request.move(), move);
      guest->Offer(*this, round, std::move(move));
    } else if (request.has_decline()) {
      guest->Decline(*this, request.decline().reason());
    } else {
      guest->Fail(*this, {Breach::kIllegalMove, "its message holds no move"});
    }
  }

  // Nothing more is read until the match begins, so a client may send its moves at once.
  void OnJoin(const Request& request) {
    if (!request.has_join()) return Refuse(Invalid("a stream's first message must be a Join"));
    Result<JoinRequest> read = wire::Read(request.join());
    if (!read.ok()) return Refuse(read.error());
    if (const Status token = admission_.check_token(); !token.ok()) return Refuse(token.error());
    JoinRequest join = read.Take();
    // A team's practice streams must not keep its entry from playing.
    if (!join.entry.empty() && admission_.secret.empty()) admission_.welcome = {};
    if (!admission_.secret.empty()) join.secret = admission_.secret;
    lobby_.Join<Side>(
        {this->shared_from_this(), this}, admission_.owner, std::move(join),
        [this](const GuestPtr<Side>& guest) {
          const std::lock_guard lock(mutex_);
          guest_ = guest;
        },
        admission_.welcome);
    std::unique_lock lock(mutex_);
    const bool silent = silent_;  // It may have fallen silent before the lobby knew of it.
    lock.unlock();
    if (silent) OnSilence();
  }

  void OnSilence() override {
    std::unique_lock lock(mutex_);
    silent_ = true;
    const bool joined = joined_;
    const GuestPtr<Side> guest = guest_.lock();
    lock.unlock();

    if (guest) lobby_.Leave(guest, *this);
    if (!joined) Refuse(Invalid("the stream ended without a Join that parses"));
  }

  Lobby& lobby_;
  const Admit admit_;
  Admission admission_;  // Fixed before the first message.

  std::mutex news_mutex_;
  Event news_;  // Reused from round to round.

  std::mutex mutex_;
  bool joined_ = false;
  bool silent_ = false;
  std::weak_ptr<Guest<Side>> guest_;
};

}  // namespace arena
