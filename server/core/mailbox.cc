#include "server/core/mailbox.h"

#include <algorithm>
#include <utility>

namespace arena {
namespace {

constexpr int kTrialTasks = 8;
// A virtual machine that is paused charges the pause to a task, so one slow task is not final.
constexpr int kProbationTasks = 500;
constexpr std::chrono::milliseconds kSlowTask{4};
constexpr std::chrono::milliseconds kSlice{1};  // Then other mailboxes get a turn.

}  // namespace

bool Mailbox::Enqueue(Task task) {
  const std::lock_guard lock(mutex_);
  tasks_.push_back(std::move(task));
  return !std::exchange(draining_, true);
}

void Mailbox::DrainLater() {
  scheduler_.Post(pool_, tenant_, [self = shared_from_this()] { self->Drain(/*on_pool=*/true); });
}

void Mailbox::Drain(bool on_pool) {
  const auto self = shared_from_this();  // A task may drop the last other owner.
  const Duration start = scheduler_.ThreadTime();
  for (Duration now = start;;) {
    Task task;
    {
      const std::lock_guard lock(mutex_);
      if (tasks_.empty()) {
        draining_ = false;
        return;
      }
      const bool quick = quick_tasks_ >= (was_slow_ ? kProbationTasks : kTrialTasks);
      if (!(on_pool || quick) || now - start > kSlice) break;
      task = std::move(tasks_.front());
      tasks_.pop_front();
    }
    task();
    const Duration before = std::exchange(now, scheduler_.ThreadTime());
    // The first task sets things up, which says nothing of the rest.
    const bool slow = std::exchange(begun_, true) && now - before > kSlowTask;
    was_slow_ |= slow;
    quick_tasks_ = slow ? 0 : std::min(quick_tasks_ + 1, kProbationTasks);
  }
  DrainLater();
}

}  // namespace arena
