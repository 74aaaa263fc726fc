#pragma once

#include <functional>
#include <optional>

#include "arena/v1/arena.grpc.pb.h"
#include "client/channel.h"
#include "client/player.h"
#include "client/remote.h"
#include "proto/seat_wire.h"

namespace arena {

// A bot on a connection of its own, that shares a thread with others. Each event of the queue
// carries a std::function<void()> to call. It plays until its process ends.
template <class Side>
class QueuedSeat {
 public:
  QueuedSeat(typename Side::Factory factory, PlayOptions options, grpc::CompletionQueue& queue)
      : factory_(std::move(factory)), options_(std::move(options)), call_(options_.server) {
    wire::Write(options_.join, *request_.mutable_join());
    if constexpr (Side::kSeat == Seat::kLearner) {
      stream_ = call_->AsyncPlayLearner(call_.context(), &queue, &write_);
    } else {
      stream_ = call_->AsyncPlayAdversary(call_.context(), &queue, &write_);
    }
  }

 private:
  using Request = typename wire::Stream<Side>::Request;
  using Event = typename wire::Stream<Side>::Event;

  void Answer() {
    if (event_.has_start()) {
      game_ = wire::Read(event_.start().game()).Take();
      player_ = Player<Side>::Sit(factory_, *game_, Key::FromSeed(1)).Take();
    } else if (player_) {
      ARENA_CHECK(wire::Read(event_, *game_, news_).Take());
      player_->Hear(news_);
      if (options_.on_round) options_.on_round(RoundOf(news_));
    } else {
      return read_();
    }
    const Round round = player_->Act(move_);
    wire::Write(round, move_, *request_.mutable_move());
    write_();
  }

  typename Side::Factory factory_;
  PlayOptions options_;
  Call<v1::Arena> call_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<Request, Event>> stream_;
  Request request_;
  Event event_;
  std::optional<Game> game_;
  std::optional<Player<Side>> player_;
  typename Side::Move move_;
  typename Side::News news_;

  std::function<void()> write_ = [this] { stream_->Write(request_, &read_); };
  std::function<void()> read_ = [this] { stream_->Read(&event_, &answer_); };
  std::function<void()> answer_ = [this] { Answer(); };
};

}  // namespace arena
