#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace arena {

// A worker's cores. One thread at a time takes some, so two that need several cannot block each
// other, and a worker holds at most one job that it cannot start yet.
class Slots {
 public:
  explicit Slots(size_t count) : count_(count), free_(count) {}

  // Waits for its turn and for one slot. It gives them back when it ends.
  class Claim {
   public:
    explicit Claim(Slots& slots) : slots_(slots), turn_(slots.turn_) { slots_.TakeOne(); }
    Claim(const Claim&) = delete;
    ~Claim() { slots_.GiveBack(held_); }

    // Waits until it has `wanted` slots, or all that there are, and ends its turn.
    void Settle(size_t wanted) {
      for (; held_ < std::min(wanted, slots_.count_); ++held_) slots_.TakeOne();
      turn_.unlock();
    }

   private:
    Slots& slots_;
    std::unique_lock<std::mutex> turn_;
    size_t held_ = 1;
  };

 private:
  void TakeOne() {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [this] { return free_ > 0; });
    --free_;
  }

  void GiveBack(size_t count) {
    const std::lock_guard lock(mutex_);
    free_ += count;
    freed_.notify_one();
  }

  const size_t count_;
  std::mutex turn_;
  std::mutex mutex_;
  std::condition_variable freed_;
  size_t free_;
};

}  // namespace arena
