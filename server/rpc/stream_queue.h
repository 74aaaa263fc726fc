#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include <grpcpp/completion_queue.h>

#include "server/core/quotas.h"
#include "server/core/scheduler.h"

namespace arena {

// A gRPC completion queue, and the threads that serve it.
//
// Two threads that wait on one queue wake each other for every message, which costs as much as a
// small round. So one thread waits. The others look in every few milliseconds, and stay while there
// is a backlog, so that neither a long task nor a flood on one stream keeps other streams unread.
class StreamQueue {
 public:
  // Every tag is the address of one of these. It may destroy itself, as its last act.
  using Completion = std::function<void(bool ok)>;

  explicit StreamQueue(std::unique_ptr<grpc::ServerCompletionQueue> queue);
  ~StreamQueue() { Stop(); }

  grpc::ServerCompletionQueue* get() { return queue_.get(); }
  // Whoever may yet start an operation holds one, since a queue that has shut down takes none.
  Lease Hold();
  // Runs `task` on one of the threads, after the events that are queued; after Stop, at once.
  void Post(Task task);
  // Waits for every hold to end, and then for the threads. The server must have shut down.
  void Stop();

 private:
  void Lead();
  void Assist(const std::stop_token& stop);

  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::mutex stopping_mutex_;
  bool stopping_ = false;
  std::atomic<int> holds_ = 0;
  std::atomic<uint32_t> turns_ = 0;  // Odd while the leader is in a completion.
  std::vector<std::jthread> assistants_;
  std::jthread leader_;
};

}  // namespace arena
