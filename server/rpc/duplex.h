#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include <grpcpp/server_context.h>
#include <grpcpp/support/async_stream.h>

#include "game/limits.h"
#include "proto/buffers.h"
#include "server/core/catch_exceptions.h"
#include "server/core/quotas.h"
#include "server/core/scheduler.h"
#include "server/limits.h"
#include "server/rpc/field_count.h"
#include "server/rpc/stream_queue.h"

namespace arena {

// Messages come as bytes, so that they can be checked before they are parsed.
using RawStream = grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

// The server's end of a bidirectional stream. It keeps gRPC's rules, so that a subclass need not:
// one read and one write in flight, one Finish after the last write, and nothing after that.
// Its protected methods are thread-safe, and do nothing once the stream is closed.
template <class Request, class Event>
class Duplex : public std::enable_shared_from_this<Duplex<Request, Event>> {
 public:
  virtual ~Duplex() = default;

  // Call once. `request` asks gRPC for a call, given a context, a RawStream and a tag. The stream
  // then owns itself until gRPC is done with it.
  template <class RequestCall>
  void Await(StreamQueue& queue, RequestCall request) {
    self_ = this->shared_from_this();
    call_ = std::make_unique<Call>(queue.Hold());
    call_->context.AsyncNotifyWhenDone(&on_end_);
    request(&call_->context, &call_->stream, &on_call_);
  }

 protected:
  explicit Duplex(Scheduler& scheduler) : scheduler_(scheduler) {}

  // A client has called. The lease that this returns is held until the call finishes.
  virtual Lease OnCall(const grpc::ServerContext& context) = 0;
  // A message has come, or one too costly to parse. No other is read until Resume is called.
  virtual void OnRequest(const Result<const Request*>& request) = 0;
  // No more will come: the client has closed its side or gone, or sent what does not parse.
  // It may be called twice.
  virtual void OnSilence() = 0;

  // Reads on once at most `max_backlog` events are unsent. That bounds the outbox: a client that
  // does not read gets no further moves in, and spends its own clock.
  void Resume(size_t max_backlog) {
    const std::lock_guard lock(mutex_);
    max_backlog_ = max_backlog;
    wants_read_ = true;
    Pump();
  }

  void Send(const Event& event) {
    grpc::ByteBuffer bytes;
    const grpc::Status written = wire::ToBuffer(event, bytes);
    if (!written.ok()) return Close(written);
    const std::lock_guard lock(mutex_);
    if (state_ != State::kOpen) return;
    outbox_.emplace_back().Swap(&bytes);
    Pump();
  }

  // Ends the call once the outbox is empty, or cancels it if the client will not read.
  void Close(grpc::Status status) {
    const std::lock_guard lock(mutex_);
    if (state_ != State::kOpen) return;
    state_ = State::kDraining;
    status_ = std::move(status);
    timer_ = After(kDrainTime, [](Duplex& stream) {
      const std::lock_guard cancelling(stream.mutex_);
      if (stream.call_) stream.call_->context.TryCancel();
    });
    Pump();
  }

  // Runs `action`. If it throws, the call ends with an error after which a seat may come back.
  template <class Action>
  void CloseOnException(Action action) {
    const Status status = CatchExceptions(action);
    if (!status.ok()) Close({grpc::StatusCode::UNAVAILABLE, status.error().message});
  }

 private:
  enum class State { kOpen, kDraining, kFinished };

  // What must not outlive the server, as the stream may.
  struct Call {
    explicit Call(Lease queue) : hold(std::move(queue)) {}

    Lease hold;
    grpc::ServerContext context;
    RawStream stream{&context};
  };

  template <class Action>
  std::unique_ptr<Timer> After(Duration delay, Action action) {
    return scheduler_.At(scheduler_.Now() + delay, [weak = this->weak_from_this(), action] {
      if (const auto self = weak.lock()) action(*self);
    });
  }

  // Starts whatever can start. Needs the lock.
  void Pump() {
    if (!called_ || state_ == State::kFinished) return;
    if (!writing_ && !outbox_.empty()) {
      writing_ = true;
      ++operations_;
      call_->stream.Write(outbox_.front(), &on_write_);
    }
    if (state_ == State::kDraining && !writing_) {
      state_ = State::kFinished;
      lease_.reset();
      ++operations_;
      return call_->stream.Finish(status_, &on_finish_);
    }
    // A draining stream reads and discards, or a client stuck in a write would never read.
    const bool wanted =
        state_ == State::kDraining || (wants_read_ && outbox_.size() <= max_backlog_);
    if (wanted && !reading_) {
      reading_ = true;
      wants_read_ = false;
      ++operations_;
      call_->stream.Read(&incoming_, &on_read_);
    }
  }

  // Makes the completion of one operation. The last of them lets the call and the stream go.
  StreamQueue::Completion Then(void (Duplex::*react)(bool ok)) {
    return [this, react](bool ok) {
      CloseOnException([&] { (this->*react)(ok); });
      std::unique_lock lock(mutex_);
      if (--operations_ > 0) return;
      const auto last_reference = std::move(self_);
      const auto call = std::move(call_);
      timer_.reset();
      lock.unlock();
    };
  }

  void OnCallDone(bool ok) {
    Lease lease = ok ? OnCall(call_->context) : nullptr;
    const std::lock_guard lock(mutex_);
    if (!ok) return void(--operations_);  // The server has stopped, and a call's end never comes.
    lease_ = std::move(lease);
    called_ = wants_read_ = true;
    if (state_ == State::kOpen) {
      timer_ = After(kJoinTime, [](Duplex& stream) {
        stream.Close({grpc::StatusCode::DEADLINE_EXCEEDED, "no first message came in time"});
      });
    }
    Pump();
  }

  void OnReadDone(bool ok) {
    Request request;
    const Status fits = ok ? CheckFieldCount<Request>(incoming_) : Status();
    const bool came = ok && (!fits.ok() || wire::FromBuffer(incoming_, request));
    incoming_.Clear();
    {
      const std::lock_guard lock(mutex_);
      reading_ = !came;
      if (state_ != State::kOpen) return Pump();
      timer_.reset();
    }
    if (!came) return OnSilence();
    fits.ok() ? OnRequest(&request) : OnRequest(fits.error());
  }

  // After a failed write the rest fail too, at once, and gRPC reports the cancellation.
  void OnWriteDone(bool /*ok*/) {
    const std::lock_guard lock(mutex_);
    writing_ = false;
    outbox_.pop_front();
    Pump();
  }

  void OnFinishDone(bool /*ok*/) {}

  // The call has finished or been cancelled. Another thread may still be in OnCallDone.
  void OnEnd(bool /*ok*/) {
    const bool cancelled = call_->context.IsCancelled();
    Close(grpc::Status::CANCELLED);
    if (cancelled) OnSilence();
  }

  Scheduler& scheduler_;
  std::shared_ptr<Duplex> self_;
  grpc::ByteBuffer incoming_;
  StreamQueue::Completion on_call_ = Then(&Duplex::OnCallDone);
  StreamQueue::Completion on_read_ = Then(&Duplex::OnReadDone);
  StreamQueue::Completion on_write_ = Then(&Duplex::OnWriteDone);
  StreamQueue::Completion on_finish_ = Then(&Duplex::OnFinishDone);
  StreamQueue::Completion on_end_ = Then(&Duplex::OnEnd);

  std::mutex mutex_;
  std::unique_ptr<Call> call_;  // Until no operation is left.
  int operations_ = 2;          // At first, the call's start and its end.
  bool called_ = false;
  Lease lease_;  // Until the call finishes.
  State state_ = State::kOpen;
  grpc::Status status_;
  std::deque<grpc::ByteBuffer> outbox_;  // The front one is being written; a deque never moves it.
  size_t max_backlog_ = 0;
  bool writing_ = false;
  bool wants_read_ = false;
  bool reading_ = false;  // Stays true after a failed read, since none may follow.
  std::unique_ptr<Timer> timer_;
};

}  // namespace arena
