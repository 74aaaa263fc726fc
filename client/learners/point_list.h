#pragma once

#include <memory>
#include <vector>

#include <Eigen/Core>

namespace arena {

// Points y_i of R^d, with the sums over them that a law on them needs. Immutable.
class PointList {
 public:
  // Each point is a column.
  static std::shared_ptr<const PointList> Dense(Eigen::MatrixXd points);
  // Points of 0s and 1s, each given by the coordinates that are 1, in rising order.
  static std::shared_ptr<const PointList> OfOnes(Eigen::Index dimension,
                                                 const std::vector<std::vector<uint32_t>>& ones);
  virtual ~PointList() = default;

  virtual Eigen::Index dimension() const = 0;
  virtual Eigen::Index size() const = 0;

  virtual void Get(Eigen::Index i, Eigen::VectorXd& y) const = 0;
  // products[i] = v·y_i.
  virtual void Products(const Eigen::VectorXd& v, Eigen::VectorXd& products) const = 0;
  // Each y_iᵀ A y_i.
  virtual Eigen::VectorXd Forms(const Eigen::MatrixXd& a) const = 0;
  // Sets the lower triangle of `moments` to that of Σ chances[i] y_i y_iᵀ.
  virtual void Moments(const Eigen::VectorXd& chances, Eigen::MatrixXd& moments) const = 0;
};

}  // namespace arena
