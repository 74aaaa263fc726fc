// Laws on the decisions of a finite space, in coordinates y that are linear in the decision and
// span R^d. Moments are E[y yᵀ], of which only the lower triangle is set.
#pragma once

#include <memory>
#include <vector>

#include "client/learners/point_list.h"
#include "client/spanner.h"
#include "game/spaces/route_space.h"

namespace arena {

// A law on a list of decisions. Copies share the list.
struct ListedLaw {
  // Uniform, in the spanner's coordinates.
  static ListedLaw On(std::vector<Decision> decisions, const Spanner& spanner);
  // Uniform. A route's y says which of the spanner's pivot links it has.
  static ListedLaw OnRoutes(std::vector<Decision> routes, const Spanner& spanner);
  // Uniform on all k-subsets of n > k items. A subset's y says which items it has or, if those are
  // the more, which it lacks.
  static ListedLaw OnSubsets(std::vector<Decision> subsets, uint32_t n);

  Decision Draw(Rng& rng, Eigen::VectorXd& y) const;
  void Moments(Eigen::MatrixXd& moments) const { points->Moments(chances, moments); }

  std::shared_ptr<const std::vector<Decision>> decisions;
  std::shared_ptr<const PointList> points;
  Eigen::VectorXd chances;
};

// The law q(y) ∝ exp(-cost·y).
class ExponentialLaw {
 public:
  // One weight for each decision.
  static std::unique_ptr<ExponentialLaw> Enumerated(ListedLaw all);
  // One weight for each link of the spanner's routes, in the coordinates of ListedLaw::OnRoutes.
  static std::unique_ptr<ExponentialLaw> Pushed(SpannerPtr spanner);
  virtual ~ExponentialLaw() = default;

  virtual void Set(const Eigen::VectorXd& cost) = 0;
  virtual Decision Draw(Rng& rng, Eigen::VectorXd& y) const = 0;
  virtual void Moments(Eigen::MatrixXd& moments) = 0;
};

}  // namespace arena
