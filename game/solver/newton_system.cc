#include "game/solver/newton_system.h"

#include <algorithm>

namespace arena {

NewtonSystem::NewtonSystem(const ConvexBody& body)
    : body_(body),
      factors_(body.rank()),
      push_(body.rank()),
      wall_(body.rank() * body.rank()),
      matrix_(wall_.size()),
      slope_(body.rank()),
      local_(body.rank()) {}

void NewtonSystem::Frame(Numbers hessian) {
  const size_t d = body_.dimension();
  const size_t rank = body_.rank();
  if (rank == d) {  // Such a body keeps the space's own axes.
    for (size_t i = 0; i < d; ++i) {
      for (size_t j = 0; j <= i; ++j) matrix_[j * d + i] = hessian[i * d + j];
    }
    return;
  }
  line_.resize(d);
  half_framed_.resize(rank * d);
  for (size_t i = 0; i < d; ++i) {
    for (size_t j = 0; j <= i; ++j) line_[j] = hessian[i * d + j];
    for (size_t j = i + 1; j < d; ++j) line_[j] = hessian[j * d + i];
    body_.ToFrame(line_, local_);
    for (size_t k = 0; k < rank; ++k) half_framed_[k * d + i] = local_[k];
  }
  for (size_t k = 0; k < rank; ++k) {
    body_.ToFrame(LaneOf(half_framed_, k, d), LaneOf(matrix_, k, rank));
  }
}

double NewtonSystem::Set(Numbers point, const Reading& reading, double weight, Numbers stresses) {
  const double barrier = body_.StressedBarrier(point, stresses, push_, wall_);
  Frame(reading.hessian);
  AddScaled(matrix_, weight, wall_);
  // Close to a face, rounding can leave the matrix singular or worse. Then its diagonal is raised.
  factored_ = factors_.Factor(matrix_);
  for (double ridge = 1e-15; !factored_ && ridge < 1; ridge *= 10) {
    factored_ = factors_.Factor(matrix_, 1 + ridge);
  }
  return barrier;
}

double NewtonSystem::Step(Numbers gradient, double weight, std::span<double> step) {
  if (!factored_) {
    std::ranges::fill(step, 0);
    return 0;
  }
  body_.ToFrame(gradient, slope_);
  for (size_t i = 0; i < slope_.size(); ++i)
    local_[i] = slope_[i] = -(slope_[i] + weight * push_[i]);
  factors_.Solve(local_);
  body_.FromFrame(local_, step);
  return Inner(slope_, local_);
}

void NewtonSystem::CautiousStep(const Reading& reading, std::span<double> step) {
  Frame(reading.hessian);
  body_.ToFrame(reading.gradient, slope_);
  double curvature = 0;
  for (size_t i = 0; i < slope_.size(); ++i) curvature += matrix_[i * slope_.size() + i];
  const double stiffness = std::max(curvature, Norm(slope_) / body_.outer_radius());
  for (double& slope : slope_) slope = stiffness > 0 ? -slope / stiffness : 0;
  body_.FromFrame(slope_, step);
}

}  // namespace arena
