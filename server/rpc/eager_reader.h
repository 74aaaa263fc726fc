#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

#include <grpcpp/completion_queue.h>

namespace arena {

// Takes events from a completion queue, for one thread.
//
// A bot on the same machine answers sooner than a thread can fall asleep and wake, so this polls
// for a moment first. Each time that is in vain it goes twice as long without, so slower bots cost
// the processor next to nothing.
class EagerReader {
 public:
  explicit EagerReader(grpc::CompletionQueue& queue) : queue_(queue) {}

  // As CompletionQueue::Next.
  bool Next(void** tag, bool* ok) {
    if (events_to_sit_out_ > 0) {
      --events_to_sit_out_;
      return queue_.Next(tag, ok);
    }
    const gpr_timespec at_once = gpr_inf_past(GPR_CLOCK_MONOTONIC);
    const auto until = std::chrono::steady_clock::now() + kPollTime;
    for (bool waited = false; std::chrono::steady_clock::now() < until; waited = true) {
      const grpc::CompletionQueue::NextStatus status = queue_.AsyncNext(tag, ok, at_once);
      if (status != grpc::CompletionQueue::TIMEOUT) {
        if (waited) penalty_ /= 2;
        return status == grpc::CompletionQueue::GOT_EVENT;
      }
      std::this_thread::yield();  // The bot may be waiting for this very core.
    }
    // On a busy machine, to yield is to wait out another program's whole turn.
    const bool crowded = std::chrono::steady_clock::now() - until > kLongTurn;
    events_to_sit_out_ = penalty_ = crowded ? kMaxPenalty : std::min(2 * penalty_ + 1, kMaxPenalty);
    return queue_.Next(tag, ok);
  }

 private:
  static constexpr std::chrono::microseconds kPollTime{150};
  static constexpr std::chrono::milliseconds kLongTurn{1};
  static constexpr int kMaxPenalty = 1000;

  grpc::CompletionQueue& queue_;
  int penalty_ = 0;
  int events_to_sit_out_ = 0;
};

}  // namespace arena
