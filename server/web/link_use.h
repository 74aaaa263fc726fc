#pragma once

#include <istream>
#include <string>
#include <vector>

#include "game/base/numbers.h"
#include "game/base/result.h"

namespace arena {

// Which links the learner took in a route game.
struct LinkUse {
  struct Road {
    std::string tail;
    std::string head;
    double share = 0;  // Of the routes driven.
  };

  // Of a long match, it reads only the first rounds.
  static Result<LinkUse> Count(std::istream& transcript);

  std::string source;
  std::string target;
  Round rounds = 0;         // How many were counted.
  std::vector<Road> links;  // The busiest, first to last.
};

}  // namespace arena
