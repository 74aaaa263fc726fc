#pragma once

#include <optional>
#include <span>
#include <vector>

#include "game/spaces/convex_body.h"

namespace arena {

// An intersection of halfspaces that has an interior, and its vertices and nearest points, exact to
// rounding.
class Polyhedron {
 public:
  // Refuses rows that leave nothing, or nothing with an interior.
  static Result<Polyhedron> Of(std::vector<Halfspace> rows, size_t dimension);

  const std::vector<Halfspace>& rows() const { return rows_; }
  // The centre and radius of a largest ball inside.
  const Point& centre() const { return centre_; }
  double radius() const { return radius_; }

  // Coordinate i of every row's normal.
  Numbers column(size_t i) const { return LaneOf(columns_, i, rows_.size()); }
  // Adds factor · normal·x to each row's entry of `sums`.
  void AddProducts(std::span<double> sums, double factor, Numbers x) const {
    AddCombination(sums, factor, x, columns_);
  }
  // Sets each coordinate of `sum` to that of Σ weight · normal, with a weight for each row.
  void CombineNormals(Numbers weights, std::span<double> sum) const {
    InnerWithEach(columns_, weights, sum);
  }
  // offset - normal·point, for each row.
  void Slacks(Numbers point, std::span<double> slacks) const;
  std::vector<double> Slacks(Numbers point) const;

  bool Contains(std::span<const double> point) const;
  // A vertex that minimises cost·x. Nothing if the search meets an edge that has no end.
  std::optional<Point> LeastVertex(std::span<const double> cost) const;
  // The same, from the vertex where the rows of `trail` meet, unless it is empty. It is left with
  // the answer's rows. Which of several minimisers is found then depends on the trail.
  std::optional<Point> LeastVertex(std::span<const double> cost, std::vector<size_t>& trail) const;
  void Project(std::span<double> point) const;
  // Tries each choice of d rows. Nothing if that is over kMaxVertexSearch or finds more than
  // `most`.
  std::optional<std::vector<Point>> Vertices(size_t most) const;

 private:
  // The row that `point` breaks most, if any by more than rounding.
  std::optional<size_t> MostBroken(std::span<const double> point) const;

  std::vector<Halfspace> rows_;
  std::vector<double> columns_;  // The normals again, a coordinate at a time.
  std::vector<double> offsets_;
  Point centre_;
  double radius_ = 0;
};

}  // namespace arena
