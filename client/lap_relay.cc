#include "client/lap_relay.h"

namespace arena {

// Whoever completes a lap hands it over. The next cannot be complete before that block plays on.
void LapRelay::Add(Round start, size_t first_lane, PackedRounds moves) {
  std::unique_lock lock(mutex_);
  if (start < handed_ || !status_.ok()) return;
  Lap& lap = laps_[start];
  lap.lanes += moves.lanes();
  bytes_ += moves.bytes();
  lap.blocks.emplace(first_lane, std::move(moves));
  if (lap.lanes < lanes_) return;
  std::vector<PackedRounds> blocks;
  blocks.reserve(lap.blocks.size());
  for (auto& [first, block] : lap.blocks) {
    bytes_ -= block.bytes();
    blocks.push_back(std::move(block));
  }
  laps_.erase(start);
  lock.unlock();
  Status handed = options_.on_lap(std::move(blocks));
  lock.lock();
  status_ = std::move(handed);
  handed_ = start + options_.lap;
  handed_more_.notify_all();
}

bool LapRelay::AwaitRoom(Round start, const std::stop_token& stop) {
  constexpr Round kMaxLead = 2;  // In laps, unless they are small.
  constexpr size_t kFewBytes = size_t{4} << 20;
  std::unique_lock lock(mutex_);
  return handed_more_.wait(
      lock, stop, [&] { return bytes_ < kFewBytes || start < handed_ + kMaxLead * options_.lap; });
}

void LapRelay::Reset() {
  const std::lock_guard lock(mutex_);
  laps_.clear();
  bytes_ = 0;
}

Status LapRelay::status() {
  const std::lock_guard lock(mutex_);
  return status_;
}

}  // namespace arena
