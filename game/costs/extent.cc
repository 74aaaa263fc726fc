#include "game/costs/extent.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include <Eigen/Eigenvalues>

#include "game/limits.h"

namespace arena {
namespace {

double Square(double x) { return x * x; }

// Of a·x + offset, within a box and within `swing` of its value at the centre.
Interval QuickRange(double offset, const RowFacts& a, double swing) {
  return {offset + std::max(a.in_box.low, a.at_centre - swing),
          offset + std::min(a.in_box.high, a.at_centre + swing)};
}

std::optional<double> SpectralNorm(const WeightedRows& z) {
  const auto dimension = static_cast<Eigen::Index>(z[0].slope.size());
  const Eigen::Map<const Eigen::MatrixXd, 0, Eigen::OuterStride<>> slopes(
      z[0].slope.data(), dimension, static_cast<Eigen::Index>(z.size()),
      Eigen::OuterStride<>(dimension + 1));
  Eigen::MatrixXd tall = slopes;
  if (tall.rows() < tall.cols()) tall.transposeInPlace();
  const Eigen::MatrixXd gram = tall.transpose().lazyProduct(tall);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(gram, Eigen::EigenvaluesOnly);
  if (solver.info() != Eigen::Success) return std::nullopt;
  return std::sqrt(solver.eigenvalues().maxCoeff());
}

}  // namespace

Extent::Extent(std::shared_ptr<const ConvexBody> body)
    : body_(std::move(body)),
      reach_(Norm(body_->centre()) + body_->outer_radius()),
      vertices_(body_->Vertices(kMaxCertifiedVertices).value_or(std::vector<Point>())) {
  for (const auto [low, high] : body_->bounding_box()) {
    lows_.push_back(low);
    highs_.push_back(high);
  }
  for (const Point& vertex : vertices_) {
    std::vector<Entry>& entries = sparse_vertices_.emplace_back();
    for (uint32_t i = 0; i < vertex.size(); ++i) {
      if (vertex[i] != 0) entries.push_back({i, vertex[i]});
    }
  }
}

Interval Extent::RangeOverVertices(const Affine& z) const {
  Interval range = {HUGE_VAL, -HUGE_VAL};
  for (const std::vector<Entry>& vertex : sparse_vertices_) {
    double value = z.offset;
    for (const auto& [axis, coordinate] : vertex) value += z.slope[axis] * coordinate;
    range = range.Including(value);
  }
  return range;
}

Interval Extent::Range(const Affine& z, Effort effort) const {
  if (effort == Effort::kTight) {
    if (!vertices_.empty()) return RangeOverVertices(z);
    Point opposite(z.slope.size());
    AddScaled(opposite, -1, z.slope);
    return {z.offset - body_->Support(opposite), z.offset + body_->Support(z.slope)};
  }
  const RowFacts row = ScanRow(z.slope, body_->centre(), lows_, highs_, {});
  return QuickRange(z.offset, row, body_->outer_radius() * std::sqrt(row.squares));
}

Extent::NormBounds Extent::Norms(const WeightedRows& z, Effort effort) const {
  const bool tight = effort == Effort::kTight;
  if (tight && !vertices_.empty()) {
    double most = 0;
    for (const Point& vertex : vertices_) most = std::max(most, z.SquaredNorm(vertex));
    return {most, SquaredSize(z)};
  }
  std::array<double, kMaxConvexDimension> room;
  const std::span<double> columns = std::span(room).first(lows_.size());
  std::ranges::fill(columns, 0);
  double by_rows = 0;
  double at_centre = 0;
  double squares = 0;
  double longest_row = 0;
  double sizes = 0;
  for (size_t k = 0; k < z.size(); ++k) {
    const RowFacts row = ScanRow(z[k].slope, body_->centre(), lows_, highs_, columns);
    const double offset = z[k].offset;
    const double length = std::sqrt(row.squares);
    const auto [low, high] =
        tight ? Range(z[k], effort) : QuickRange(offset, row, body_->outer_radius() * length);
    by_rows += std::max(Square(low), Square(high));
    at_centre += Square(offset + row.at_centre);
    squares += row.squares;
    longest_row = std::max(longest_row, row.magnitudes);
    sizes += Square(SizeOf(offset, length));
  }
  // ‖F‖₂ is at most √(‖F‖₁‖F‖∞), which is exact for a diagonal F, and at most the Frobenius norm,
  // which is exact for one row.
  double stretch = std::sqrt(std::min(squares, longest_row * std::ranges::max(columns)));
  if (tight) stretch = SpectralNorm(z).value_or(stretch);
  return {std::min(by_rows, Square(std::sqrt(at_centre) + body_->outer_radius() * stretch)), sizes};
}

double Extent::Size(const Affine& z) const {
  return SizeOf(z.offset, std::sqrt(Inner(z.slope, z.slope)));
}

double Extent::SquaredSize(const WeightedRows& z) const {
  double squares = 0;
  for (size_t k = 0; k < z.size(); ++k) squares += Square(Size(z[k]));
  return squares;
}

}  // namespace arena
