#pragma once

#include <functional>
#include <istream>
#include <stdexcept>
#include <string>

#include "game/base/result.h"

namespace arena {

// A stream of the pieces that `pull` returns. An empty one ends it, and an error makes it bad.
class PulledStream final : private std::streambuf, public std::istream {
 public:
  explicit PulledStream(std::function<Result<std::string>()> pull)
      : std::istream(this), pull_(std::move(pull)) {}

 private:
  using Traits = std::char_traits<char>;

  // Throwing is the one way for a buffer to make its stream bad.
  Traits::int_type underflow() override {
    Result<std::string> next = pull_();
    if (!next.ok()) throw std::runtime_error(next.error().message);
    piece_ = next.Take();
    setg(piece_.data(), piece_.data(), piece_.data() + piece_.size());
    return piece_.empty() ? Traits::eof() : Traits::to_int_type(piece_[0]);
  }

  std::function<Result<std::string>()> pull_;
  std::string piece_;
};

}  // namespace arena
