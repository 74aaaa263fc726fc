#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <stop_token>

#include "client/lane_blocks.h"

namespace arena {

// Gathers the blocks of each lap, which come from several threads, and hands whole laps to
// BlockOptions::on_lap in order. A block must add one lap before it plays the next. Thread-safe.
class LapRelay {
 public:
  // `options` must outlive the relay.
  LapRelay(size_t lanes, const BlockOptions& options) : lanes_(lanes), options_(options) {}

  // A block's moves in the lap after round `start`. Ignored if that lap has been handed over.
  void Add(Round start, size_t first_lane, PackedRounds moves);
  // Waits until that lap is not far ahead of the last block's, so that memory is bounded.
  // False if it is stopped.
  bool AwaitRoom(Round start, const std::stop_token& stop);
  // Forgets the laps that are not whole.
  void Reset();
  // The error of on_lap, if it gave one.
  Status status();

 private:
  struct Lap {
    size_t lanes = 0;
    std::map<size_t, PackedRounds> blocks;  // By their first lanes.
  };

  const size_t lanes_;
  const BlockOptions& options_;

  std::mutex mutex_;
  std::condition_variable_any handed_more_;
  std::map<Round, Lap> laps_;  // By the round before their first.
  size_t bytes_ = 0;           // Of those.
  Round handed_ = 0;
  Status status_;
};

}  // namespace arena
