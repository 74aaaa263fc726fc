#pragma once

#include <span>
#include <vector>

#include "game/spaces/dense.h"

namespace arena {

// Solves A·x = b for a positive definite A = Uᵀ·U. Unlike a library's, which sizes its blocks by
// the cache, it gives the same bits on every processor, and costs next to nothing in few
// dimensions.
class Cholesky {
 public:
  explicit Cholesky(size_t size) : size_(size), upper_(size * size), inverses_(size) {}

  // Reads the upper triangle of `matrix`, by rows, with its diagonal times `stretch`. False unless
  // that is positive definite.
  bool Factor(Numbers matrix, double stretch = 1);
  // Turns b into x. Needs Factor to have succeeded.
  void Solve(std::span<double> vector) const;

 private:
  size_t size_;
  std::vector<double> upper_;     // The rows of U.
  std::vector<double> inverses_;  // Of its diagonal.
};

}  // namespace arena
