#pragma once

#include <string>

#include "game/outcome.h"

namespace arena {

// What is kept of a sealed bot's run. records.proto describes it.
struct BotLog {
  Seat seat = Seat::kLearner;
  std::string image;
  std::string ending;
  std::string output;  // Any bytes.
  bool withheld = false;
};

}  // namespace arena
