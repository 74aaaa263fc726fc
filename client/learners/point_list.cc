#include "client/learners/point_list.h"

#include <algorithm>
#include <span>

namespace arena {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

class DensePoints final : public PointList {
 public:
  explicit DensePoints(MatrixXd points) : points_(std::move(points)) {}

  Index dimension() const override { return points_.rows(); }
  Index size() const override { return points_.cols(); }

  void Get(Index i, VectorXd& y) const override { y = points_.col(i); }

  void Products(const VectorXd& v, VectorXd& products) const override {
    products.noalias() = points_.transpose().lazyProduct(v);
  }

  VectorXd Forms(const MatrixXd& a) const override {
    VectorXd forms(size());
    for (Index i = 0; i < size(); ++i) forms[i] = points_.col(i).dot(a * points_.col(i));
    return forms;
  }

  void Moments(const VectorXd& chances, MatrixXd& moments) const override {
    // Eigen cuts a longer sum to fit the processor's cache, which would decide how it rounds.
    constexpr Index kBlock = 128;
    moments.setZero(dimension(), dimension());
    for (Index first = 0; first < size(); first += kBlock) {
      const auto block = points_.middleCols(first, std::min(kBlock, size() - first));
      const MatrixXd weighted = block * chances.segment(first, block.cols()).asDiagonal();
      moments.triangularView<Eigen::Lower>() += weighted * block.transpose();
    }
  }

 private:
  MatrixXd points_;
};

class PointsOfOnes final : public PointList {
 public:
  PointsOfOnes(Index dimension, const std::vector<std::vector<uint32_t>>& ones)
      : dimension_(dimension) {
    for (const std::vector<uint32_t>& point : ones) {
      ones_.insert(ones_.end(), point.begin(), point.end());
      starts_.push_back(ones_.size());
    }
  }

  Index dimension() const override { return dimension_; }
  Index size() const override { return std::ssize(starts_) - 1; }

  void Get(Index i, VectorXd& y) const override {
    y.setZero(dimension_);
    for (const uint32_t j : Ones(i)) y[j] = 1;
  }

  void Products(const VectorXd& v, VectorXd& products) const override {
    products.resize(size());
    for (Index i = 0; i < size(); ++i) {
      double total = 0;
      for (const uint32_t j : Ones(i)) total += v[j];
      products[i] = total;
    }
  }

  VectorXd Forms(const MatrixXd& a) const override {
    VectorXd forms = VectorXd::Zero(size());
    for (Index i = 0; i < size(); ++i) {
      for (const uint32_t column : Ones(i)) {
        for (const uint32_t row : Ones(i)) forms[i] += a(row, column);
      }
    }
    return forms;
  }

  void Moments(const VectorXd& chances, MatrixXd& moments) const override {
    moments.setZero(dimension_, dimension_);
    for (Index i = 0; i < size(); ++i) {
      const double chance = chances[i];
      for (std::span<const uint32_t> rows = Ones(i); !rows.empty(); rows = rows.subspan(1)) {
        auto column = moments.col(rows.front());
        for (const uint32_t row : rows) column[row] += chance;
      }
    }
  }

 private:
  std::span<const uint32_t> Ones(Index i) const {
    return {ones_.data() + starts_[i], ones_.data() + starts_[i + 1]};
  }

  Index dimension_;
  std::vector<uint32_t> ones_;
  std::vector<size_t> starts_ = {0};
};

}  // namespace

std::shared_ptr<const PointList> PointList::Dense(MatrixXd points) {
  return std::make_shared<DensePoints>(std::move(points));
}

std::shared_ptr<const PointList> PointList::OfOnes(Index dimension,
                                                   const std::vector<std::vector<uint32_t>>& ones) {
  return std::make_shared<PointsOfOnes>(dimension, ones);
}

}  // namespace arena
