#pragma once

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <ranges>
#include <thread>

#include "client/remote.h"
#include "client/seat_call.h"
#include "game/base/text.h"
#include "game/limits.h"
#include "proto/status.h"

namespace arena {

// One seat's messages, from its Join to its Result, over as many streams as necessary. One thread
// calls the public methods and normally does the reading itself. While that thread is busy in the
// bot, a background thread reads instead, so that a broken stream is replaced within return_time.
template <class Side>
class SeatSession {
 public:
  using Request = typename wire::Stream<Side>::Request;
  using Event = typename wire::Stream<Side>::Event;

  // `server` must outlive the session. `join` must hold a secret.
  SeatSession(const Endpoint& server, Request join)
      : server_(server), is_entry_(!join.join().entry().empty()), join_(std::move(join)) {
    resume_.mutable_join()->set_secret(join_.join().secret());
    resume_.mutable_join()->set_heard(0);
    background_reader_ = std::jthread([this] { ReadInBackground(); });
  }

  ~SeatSession() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    if (call_) call_->Cancel();
    changed_.notify_all();
  }

  // Reads the next event other than Resumed. Do not call it again after a Result or an error.
  Status Receive(Event& event) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !inbox_.empty() || !reading_; });
    ++receive_count_;
    if (inbox_.empty()) return ReadUnlocked(event, lock);
    Result<Event> next = std::move(inbox_.front());
    inbox_.pop_front();
    event = ARENA_TRY(std::move(next));
    return {};
  }

  // Adds a move for the next Flush, and replaces `request` with a recycled message.
  void QueueMove(Request& request) {
    const std::lock_guard lock(send_mutex_);
    if (declined_) return;
    unconfirmed_.emplace_back().Swap(&request);
    request.Swap(&recycled_);
    ++unsent_count_;
  }

  void Flush() {
    const std::lock_guard lock(send_mutex_);
    WriteQueuedMoves();
  }

  void Decline(std::string_view reason) {
    const std::lock_guard lock(send_mutex_);
    WriteQueuedMoves();
    WriteDecline(reason);
  }

 private:
  // The background thread starts to read after one to two of these intervals without a Receive.
  static constexpr std::chrono::milliseconds kIdleInterval{100};
  static constexpr std::chrono::milliseconds kFirstContactTimeout{300};
  static constexpr std::chrono::milliseconds kMinRetryDelay{2};
  static constexpr std::chrono::milliseconds kMaxRetryDelay{250};
  // An attempt that takes this long to fail has timed out, rather than been refused.
  static constexpr std::chrono::seconds kSlowAttempt{5};
  static constexpr size_t kLargeMoveBytes = size_t{64} << 10;
  static constexpr int kMaxLargeMoveAttempts = 10;

  struct Outage {
    Instant start;
    Instant last_timeout;  // The end of the last attempt that timed out, or else `start`.
  };

  void ReadInBackground() {
    std::unique_lock lock(mutex_);
    for (uint64_t last_count = 0;
         !changed_.wait_for(lock, kIdleInterval, [&] { return closed_; });) {
      if (std::exchange(last_count, receive_count_) != receive_count_ || reading_) continue;
      if (ended_) return;
      Event event;
      const Status read = ReadUnlocked(event, lock);
      inbox_.push_back(read.ok() ? Result<Event>(std::move(event)) : read.error());
      changed_.notify_all();
    }
  }

  Status ReadUnlocked(Event& event, std::unique_lock<std::mutex>& lock) {
    reading_ = true;
    lock.unlock();
    Status read = ReadEvent(event);
    lock.lock();
    reading_ = false;
    ended_ = !read.ok() || event.has_result();
    return read;
  }

  Status ReadEvent(Event& event) {
    while (true) {
      if (!call_) Connect();
      if (!call_->Read(event)) {
        ARENA_TRY(PrepareRetry(Disconnect()));
        continue;
      }
      reached_ = true;
      outage_.reset();
      const bool probed = std::exchange(probing_, false);
      if (!event.has_resumed()) break;
      if (probed) {  // The match is running, and only the original Join gets its Start.
        call_->Cancel();
        Disconnect();
      } else {
        Resend(event.resumed().next_round());
      }
    }
    UpdateState(event);
    return {};
  }

  void Connect() {
    connected_at_ = std::chrono::steady_clock::now();
    auto call = std::make_unique<SeatCall<Side>>(server_);
    {
      const std::lock_guard lock(mutex_);
      call_ = std::move(call);
      if (closed_) call_->Cancel();
    }
    call_->Start();
    call_->Write(started_ || probing_ ? resume_ : join_);
  }

  grpc::Status Disconnect() {
    {
      const std::lock_guard lock(send_mutex_);
      writable_ = false;
    }
    grpc::Status status = call_->Finish();
    const std::lock_guard lock(mutex_);
    call_.reset();
    return status;
  }

  void UpdateState(const Event& event) {
    if (event.has_result()) {
      for (Event extra; call_->Read(extra);) continue;
      Disconnect();
    } else if (event.has_start()) {
      started_ = true;
      join_ = Request();  // Its files may be large.
      const Result<Duration> time = FromSeconds(event.start().game().settings().return_seconds());
      if (time.ok()) return_time_ = *time;
      const std::lock_guard lock(send_mutex_);
      writable_ = true;
    } else if constexpr (Side::kSeat == Seat::kLearner) {
      if (event.has_observation()) Confirm(event.observation().round());
    } else {
      if (event.has_reveal()) Confirm(event.reveal().round());
      if (event.has_credit()) Confirm(event.credit().round());
    }
  }

  // The server has played `round`, so the moves up to it are never sent again.
  void Confirm(Round round) {
    resume_.mutable_join()->set_heard(round);
    const std::lock_guard lock(send_mutex_);
    while (unconfirmed_.size() > unsent_count_ && unconfirmed_.front().has_move() &&
           unconfirmed_.front().move().round() <= round) {
      recycled_.Swap(&unconfirmed_.front());
      unconfirmed_.pop_front();
    }
  }

  // Waits before the next stream, or returns the error that ends the session.
  Status PrepareRetry(const grpc::Status& status) {
    const grpc::StatusCode code = status.error_code();
    const bool probed = std::exchange(probing_, false);
    if (probed && code == grpc::NOT_FOUND) return {};
    if (status.ok()) return Unavailable("the server ended the match without a result");
    // gRPC gives these codes to a broken connection; the server itself sends none of them.
    const bool broken = code == grpc::UNAVAILABLE || code == grpc::CANCELLED ||
                        code == grpc::INTERNAL || code == grpc::UNKNOWN;
    // An entry's match may still be running, or have a result that counts.
    const bool server_failed = is_entry_ && (started_ || probed) &&
                               (code == grpc::ABORTED || code == grpc::RESOURCE_EXHAUSTED);
    if (!broken && !server_failed) return wire::ToError(status);
    probing_ = is_entry_ && !started_;
    if (WaitBeforeRetry()) return {};
    const Error error =
        ExplainStatus(server_, status, reached_)
            .In(fmt::format("{} the server at {}", reached_ ? "lost" : "cannot reach",
                            Quote(server_.address)));
    return is_entry_ ? error.In(kResultUnknown) : error;
  }

  // Returns false to give up. A server that refuses connections is retried for return_time. One
  // that times out may be stalled, with the match's clocks stopped, so it gets kOutageTimeout more.
  // So does any server of an entry, because the entrant must get the result even of a forfeit.
  bool WaitBeforeRetry() {
    const Instant now = std::chrono::steady_clock::now();
    if (!outage_) outage_ = Outage{now, now};
    if (reached_ && now - connected_at_ > kSlowAttempt) outage_->last_timeout = now;
    const Duration refused_for = now - outage_->last_timeout;
    const Duration timeout = kFirstContactTimeout + (reached_ ? return_time_ : Duration::zero());
    if (now - outage_->start > kOutageTimeout + timeout) return false;
    if (!is_entry_ && refused_for > timeout) return false;
    const auto delay = std::clamp<Duration>(refused_for / 2, kMinRetryDelay, kMaxRetryDelay);
    std::unique_lock lock(mutex_);
    return !changed_.wait_for(lock, delay, [&] { return closed_; });
  }

  // A proxy that limits the size of a request breaks every stream at the same move.
  void Resend(Round next_round) {
    const std::lock_guard lock(send_mutex_);
    writable_ = true;
    unsent_count_ = 0;
    std::erase_if(unconfirmed_, [&](const Request& request) {
      return request.has_move() && request.move().round() < next_round;
    });
    if (std::exchange(resent_round_, next_round) != next_round) resend_count_ = 0;
    const size_t bytes = unconfirmed_.empty() ? 0 : unconfirmed_.front().ByteSizeLong();
    if (bytes >= kLargeMoveBytes && ++resend_count_ >= kMaxLargeMoveAttempts) {
      unconfirmed_.clear();
      return WriteDecline(
          fmt::format("the connection broke {} times in a row while it sent the move of round {} "
                      "({} bytes); {}",
                      resend_count_, next_round, bytes, kProxySizeHint));
    }
    for (const Request& request : unconfirmed_) call_->Write(request);
  }

  // These two need send_mutex_. While there is no usable stream, Resend does the writing later.
  void WriteDecline(std::string_view reason) {
    declined_ = true;
    unconfirmed_.emplace_back().mutable_decline()->set_reason(Printable(reason, kMaxReasonBytes));
    if (writable_) call_->Write(unconfirmed_.back());
  }

  void WriteQueuedMoves() {
    const std::ranges::subrange moves(unconfirmed_.end() - std::exchange(unsent_count_, 0),
                                      unconfirmed_.end());
    if (!writable_) return;
    if constexpr (Side::kSeat == Seat::kAdversary) {
      if (moves.size() > 1) {
        Request request;
        for (const Request& each : moves) *request.mutable_batch()->add_moves() = each.move();
        return call_->Write(request);
      }
    }
    for (const Request& each : moves) call_->Write(each);
  }

  const Endpoint& server_;
  const bool is_entry_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Result<Event>> inbox_;  // Read by the background thread, and not yet received.
  uint64_t receive_count_ = 0;
  bool reading_ = false;
  bool ended_ = false;
  bool closed_ = false;
  // The reading thread replaces it, under mutex_ and only while writable_ is false.
  std::unique_ptr<SeatCall<Side>> call_;

  // Used only by the thread that set reading_.
  Request join_;
  Request resume_;  // The Join of a later stream: the secret and `heard`.
  bool reached_ = false;
  bool started_ = false;
  // Whether the stream asks, with resume_, if a match began although its Start never arrived.
  // Sending join_ again after such a match has ended would skip its result.
  bool probing_ = false;
  Duration return_time_ = TimeControl().absence;
  Instant connected_at_;
  std::optional<Outage> outage_;
  Round resent_round_ = 0;
  int resend_count_ = 0;

  std::mutex send_mutex_;
  bool writable_ = false;  // Whether the current stream has delivered Start or Resumed.
  bool declined_ = false;
  std::deque<Request> unconfirmed_;  // At most a window of moves, and a Decline.
  size_t unsent_count_ = 0;          // How many of the last of those wait for Flush.
  Request recycled_;

  std::jthread background_reader_;  // Last, so that it is joined first.
};

}  // namespace arena
