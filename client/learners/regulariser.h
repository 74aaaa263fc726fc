#pragma once

#include <memory>
#include <span>

#include "game/game.h"

namespace arena {

// R(z) = Φ(z) + pull·‖z‖²/2, for the barrier Φ of a ConvexBody, in the body's local coordinates.
// It keeps scratch space alone, so one thread may use it for many lanes.
class Regulariser {
 public:
  // Its work is linear in the dimension, except on a polytope, which takes dense matrices.
  static std::unique_ptr<Regulariser> Of(const Game& game);

  virtual ~Regulariser() = default;

  // Moves x, which is strictly inside the body, to the minimiser of R(z) - θ·z.
  virtual void Lead(std::span<const double> theta, double pull, std::span<double> x) = 0;
  // With ∇²R(x) = K·Kᵀ, sets step = K⁻ᵀu and dual = K·u. If ‖u‖ ≤ 1, x + step is in the body.
  virtual void Stretch(std::span<const double> x, double pull, std::span<const double> u,
                       std::span<double> step, std::span<double> dual) = 0;
};

}  // namespace arena
