#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "server/core/scheduler.h"

namespace arena {

// Runs tasks one at a time and in order, so that what they touch needs no lock. Thread-safe, and a
// task may post. A task must not throw.
//
// Handing a task to another thread costs as much as a small round does, so a task runs inside Post
// when that is safe: once the mailbox's last tasks have proved quick, and for a short slice of
// time. Otherwise it runs on the mailbox's pool.
class Mailbox : public std::enable_shared_from_this<Mailbox> {
 public:
  Mailbox(Scheduler& scheduler, Pool pool, Tenant tenant)
      : scheduler_(scheduler), pool_(pool), tenant_(std::move(tenant)) {}

  void Post(Task task) { Enqueue(std::move(task)) ? Drain(/*on_pool=*/false) : void(); }
  // For a task that may block. Use either this or Post on one mailbox.
  void PostToPool(Task task) { Enqueue(std::move(task)) ? DrainLater() : void(); }

 private:
  // True if the caller must see to it that the mailbox is drained.
  bool Enqueue(Task task);
  void DrainLater();
  void Drain(bool on_pool);

  Scheduler& scheduler_;
  const Pool pool_;
  const Tenant tenant_;

  std::mutex mutex_;
  std::deque<Task> tasks_;  // Bounded by the posters: each waits for its last task, or for news.
  bool draining_ = false;

  // Only the draining thread touches these.
  int quick_tasks_ = 0;  // In a row.
  bool begun_ = false;
  bool was_slow_ = false;
};

}  // namespace arena
