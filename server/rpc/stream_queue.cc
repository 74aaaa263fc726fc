#include "server/rpc/stream_queue.h"

#include <algorithm>

#include <grpcpp/alarm.h>

#include "server/rpc/eager_reader.h"

namespace arena {
namespace {

constexpr std::chrono::milliseconds kNap{5};
constexpr unsigned kMaxQueueThreads = 16;

void Complete(void* tag, bool ok) { (*static_cast<StreamQueue::Completion*>(tag))(ok); }

}  // namespace

StreamQueue::StreamQueue(std::unique_ptr<grpc::ServerCompletionQueue> queue)
    : queue_(std::move(queue)), leader_([this] { Lead(); }) {
  const unsigned threads = std::clamp(std::thread::hardware_concurrency(), 2U, kMaxQueueThreads);
  for (unsigned i = 1; i < threads; ++i) {
    assistants_.emplace_back([this](const std::stop_token& stop) { Assist(stop); });
  }
}

Lease StreamQueue::Hold() {
  ++holds_;
  return {nullptr, [this](const void*) {
            if (--holds_ == 0) holds_.notify_all();
          }};
}

void StreamQueue::Post(Task task) {
  struct PostedTask {
    Lease hold;
    Task task;
    grpc::Alarm alarm;
    Completion on_alarm;
  };
  std::unique_lock lock(stopping_mutex_);
  if (stopping_) {
    lock.unlock();
    return task();
  }
  auto* const posted = new PostedTask{Hold(), std::move(task)};
  posted->on_alarm = [this, posted](bool /*ok*/) {
    {
      const std::lock_guard alarm_is_set(stopping_mutex_);
    }
    const std::unique_ptr<PostedTask> owner(posted);
    owner->task();
  };
  posted->alarm.Set(queue_.get(), gpr_inf_past(GPR_CLOCK_MONOTONIC), &posted->on_alarm);
}

void StreamQueue::Stop() {
  if (!leader_.joinable()) return;
  {
    const std::lock_guard lock(stopping_mutex_);
    stopping_ = true;
  }
  for (int holds = holds_; holds != 0; holds = holds_) holds_.wait(holds);
  queue_->Shutdown();
  leader_.join();
  assistants_.clear();
}

void StreamQueue::Lead() {
  void* tag = nullptr;
  bool ok = false;
  for (EagerReader reader(*queue_);;) {
    const bool open = reader.Next(&tag, &ok);
    ++turns_;
    turns_.notify_all();
    if (!open) return;  // On an odd turn, so that no assistant waits for another.
    Complete(tag, ok);
    ++turns_;
  }
}

void StreamQueue::Assist(const std::stop_token& stop) {
  const gpr_timespec at_once = gpr_inf_past(GPR_CLOCK_MONOTONIC);
  while (!stop.stop_requested()) {
    const uint32_t turn = turns_;
    std::this_thread::sleep_for(kNap);
    void* tag = nullptr;
    bool ok = false;
    while (queue_->AsyncNext(&tag, &ok, at_once) == grpc::CompletionQueue::GOT_EVENT) {
      Complete(tag, ok);
    }
    if (turn % 2 == 0) turns_.wait(turn);  // An idle server wakes nobody.
  }
}

}  // namespace arena
