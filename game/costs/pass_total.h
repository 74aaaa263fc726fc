#pragma once

#include <vector>

#include "game/costs/term.h"
#include "game/solver/objective.h"

namespace arena {

// Adds up the parts of one pass after another.
class PassTotal {
 public:
  explicit PassTotal(size_t dimension) : part_(dimension), gradient_(dimension) {}

  // Until Finish, `reading` is not to be used.
  void Start(double constant, Reading& reading);
  // Enters, that many times, what accumulate(Smoothed&) adds.
  void Take(double times, const auto& accumulate) {
    part_.repeats = times;
    accumulate(part_);
    Enter();
  }
  void Finish();

 private:
  void Enter();

  Reading* reading_ = nullptr;
  Smoothed part_;
  Sum value_;
  double lift_ = 0;
  double shortfall_ = 0;
  std::vector<Sum> gradient_;
};

}  // namespace arena
