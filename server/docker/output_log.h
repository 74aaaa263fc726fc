#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "game/limits.h"
#include "server/limits.h"

namespace arena {

// Keeps the start and the end of what an attached container writes.
class OutputLog {
 public:
  // Takes the engine's stream, cut anywhere. Each of its frames starts with 8 bytes, of which the
  // last 4 give the length of the rest.
  void Add(std::string_view stream) {
    while (!stream.empty()) {
      if (header_bytes_ < 8) {
        frame_left_ = frame_left_ << 8 | static_cast<unsigned char>(stream.front());
        ++header_bytes_;
        stream.remove_prefix(1);
      } else {
        const std::string_view part = stream.substr(0, frame_left_);
        Keep(part);
        frame_left_ -= part.size();
        stream.remove_prefix(part.size());
      }
      if (header_bytes_ == 8 && frame_left_ == 0) header_bytes_ = 0;
    }
  }

  uint64_t total_bytes() const { return total_bytes_; }

  std::string Text() const {
    if (total_bytes_ <= 2 * kKept) return start_ + end_;
    return fmt::format("{}\n[{} bytes left out]\n{}", start_, total_bytes_ - 2 * kKept,
                       end_.substr(end_.size() - kKept));
  }

 private:
  static constexpr size_t kKept = kKeptOutputKib << 10;

  void Keep(std::string_view bytes) {
    total_bytes_ += bytes.size();
    const size_t early = std::min(bytes.size(), kKept - start_.size());
    start_ += bytes.substr(0, early);
    end_ += bytes.substr(early);
    if (end_.size() > 2 * kKept) end_.erase(0, end_.size() - kKept);
  }

  int header_bytes_ = 0;
  uint32_t frame_left_ = 0;
  uint64_t total_bytes_ = 0;
  std::string start_;
  std::string end_;
};

}  // namespace arena
