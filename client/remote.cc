#include "client/remote.h"

#include <optional>

#include "client/entropy.h"
#include "client/player.h"
#include "client/seat_session.h"
#include "game/limits.h"
#include "proto/seat_wire.h"

namespace arena {
namespace {

// A message of several moves is sent once it holds this many numbers, or took this long to fill.
constexpr size_t kBatchNumbers = 8192;
constexpr std::chrono::milliseconds kBatchTime{1};

template <class Callback, class... Args>
void Notify(const Callback& callback, const Args&... args) {
  if (callback) callback(args...);
}

// Drives one bot through one match.
template <class Side>
class RemoteSeat {
 public:
  using Request = typename wire::Stream<Side>::Request;
  using Event = typename wire::Stream<Side>::Event;

  RemoteSeat(const typename Side::Factory& factory, const PlayOptions& options, Request join)
      : factory_(factory), options_(options), session_(options.server, std::move(join)) {}

  Result<Report> Play() {
    for (Event event; !report_;) {
      ARENA_TRY(session_.Receive(event));
      try {
        ARENA_TRY(Handle(event));
        if (player_) SendMoves();
      } catch (const Resignation& resignation) {
        player_.reset();
        session_.Decline(resignation.what());
      } catch (...) {
        session_.Decline("its program failed");  // Or the opponent would wait for it to come back.
        throw;
      }
    }
    return *std::move(report_);
  }

 private:
  Status Handle(const Event& event) {
    if (player_ && ARENA_TRY(wire::Read(event, *game_, news_))) {
      last_round_played_ = RoundOf(news_);
      player_->Hear(news_);
      Notify(options_.on_round, last_round_played_);
    } else if (event.has_waiting()) {
      Notify(options_.on_waiting);
    } else if (event.has_start()) {
      Notify(options_.on_file_summary, event.start().file_summary());
      const Status seated = Sit(event.start().game());
      if (!seated.ok()) session_.Decline(seated.error().message);
    } else if (event.has_forfeit() && player_) {
      player_.reset();
      Notify(options_.on_forfeit, ARENA_TRY(wire::Read(event.forfeit())));
    } else if (event.has_result()) {
      player_.reset();
      report_ = ARENA_TRY(wire::Read(event.result()));
      report_->bot_seed = seed_;
    }
    return {};
  }

  Status Sit(const v1::Game& described) {
    game_ = ARENA_TRY(wire::Read(described));
    player_ = ARENA_TRY(Player<Side>::Sit(factory_, *game_, Key::FromSeed(seed_)));
    Notify(options_.on_start, *game_);
    return {};
  }

  // A quick bot's moves share a message while they are over half a window ahead, and so not due.
  void SendMoves() {
    size_t queued_count = 0;
    for (Instant flushed = std::chrono::steady_clock::now(); player_->ready();) {
      const Round round = player_->Act(move_);
      wire::Write(round, move_, *request_.mutable_move());
      session_.QueueMove(request_);
      ++queued_count;
      const bool may_wait = player_->ready() && round > last_round_played_ + game_->window() / 2 &&
                            queued_count * game_->lanes * game_->width() < kBatchNumbers &&
                            std::chrono::steady_clock::now() - flushed < kBatchTime;
      if (may_wait) continue;
      session_.Flush();
      queued_count = 0;
      flushed = std::chrono::steady_clock::now();
    }
  }

  const typename Side::Factory& factory_;
  const PlayOptions& options_;
  const uint64_t seed_ = options_.bot_seed.value_or(options_.join.game.seed.value_or(FreshSeed()));
  SeatSession<Side> session_;

  std::optional<Game> game_;
  std::optional<Player<Side>> player_;
  std::optional<Report> report_;
  Round last_round_played_ = 0;
  typename Side::Move move_;  // Reused from round to round, like these two.
  typename Side::News news_;
  Request request_;
};

template <class Side>
Result<Report> PlayRemoteSeat(const typename Side::Factory& factory, const PlayOptions& options) {
  typename wire::Stream<Side>::Request join;
  wire::Write(options.join, *join.mutable_join());
  join.mutable_join()->set_secret(FreshHex(kMinSecretBytes));
  if (const size_t bytes = join.ByteSizeLong(); bytes > kMaxMessageBytes) {
    return OverLimit("the request and its files take {} bytes, over the limit of {} MiB", bytes,
                     kMaxMessageBytes >> 20);
  }
  return RemoteSeat<Side>(factory, options, std::move(join)).Play();
}

}  // namespace

Result<Report> PlayLearner(const LearnerFactory& factory, const PlayOptions& options) {
  return PlayRemoteSeat<LearnerSide>(factory, options);
}

Result<Report> PlayAdversary(const AdversaryFactory& factory, const PlayOptions& options) {
  return PlayRemoteSeat<AdversarySide>(factory, options);
}

}  // namespace arena
