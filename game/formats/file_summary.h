// What a match has read from its files, for the user.
#pragma once

#include <string>
#include <utility>

#include "game/game.h"

namespace arena {

// A base of each space that is read from a file.
class FileSummary {
 public:
  explicit FileSummary(std::string text) : text_(std::move(text)) {}
  virtual ~FileSummary() = default;

  const std::string& file_summary() const { return text_; }

 private:
  std::string text_;
};

// A line, with its line break, for the space's file and for the built-in adversary's. It may be
// empty.
inline std::string DescribeFiles(const Game& game, const GameRequest& request) {
  const auto* space_file = game.space->As<FileSummary>();
  return (space_file != nullptr ? space_file->file_summary() : "") + request.file_summary;
}

}  // namespace arena
