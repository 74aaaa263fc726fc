#include "game/spaces/polyhedron.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <Eigen/Jacobi>
#include <Eigen/LU>

#include "game/limits.h"
#include "game/spaces/linear_program.h"

namespace arena {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double kRounding = 4e-15;  // Of a dot product, relative to its vectors' lengths.
constexpr double kParallel = 1e-12;  // A direction at a smaller angle to a facet runs along it.

Eigen::Map<const VectorXd> AsVector(std::span<const double> x) {
  return {x.data(), static_cast<Eigen::Index>(x.size())};
}

std::span<const double> AsSpan(const VectorXd& x) { return {x.data(), x.data() + x.size()}; }

// Far more steps than either method takes. It only guards against a cycle caused by rounding.
size_t StepBudget(std::span<const Halfspace> rows) { return 100 * (rows.size() + 10); }

std::span<double> Writable(auto&& dense) {
  return {dense.data(), static_cast<size_t>(dense.size())};
}

// The point where d planes meet, solved afresh so that it is exact to rounding.
class Corner {
 public:
  explicit Corner(size_t d) : normals_(d, d), offsets_(d) {}

  void Set(size_t plane, Numbers normal, double offset) {
    normals_.row(plane) = AsVector(normal);
    offsets_[plane] = offset;
  }
  void Solve() {
    lu_.compute(normals_);
    point_ = lu_.solve(offsets_);
  }

  const VectorXd& point() const { return point_; }
  bool singular() const { return !(lu_.matrixLU().diagonal().cwiseAbs().minCoeff() > kParallel); }
  // Column i leaves plane i and keeps to the others.
  MatrixXd Edges() const { return -lu_.inverse(); }
  // How fast cost·x rises along each of those.
  VectorXd Slopes(const VectorXd& cost) const { return lu_.transpose().solve(-cost); }

 private:
  MatrixXd normals_;
  VectorXd offsets_;
  Eigen::PartialPivLU<MatrixXd> lu_;
  VectorXd point_;
};

// The simplex method. From the centre it slides downhill, along each row that it meets, to a
// vertex. From there it takes the steepest edge. A step only updates the edges, so they are found
// afresh before the answer is believed, and wherever rounding could mislead.
class Descent {
 public:
  Descent(const Polyhedron& set, VectorXd cost, std::vector<size_t>& held)
      : set_(set),
        cost_(std::move(cost)),
        held_(held),
        corner_(cost_.size()),
        edge_(cost_.size()),
        along_(cost_.size()),
        approach_(set.rows().size()) {}

  // Nothing if it meets an edge that has no end.
  std::optional<Point> Run() {
    if (held_.empty()) {
      if (!Slide()) return std::nullopt;
    } else {
      Refactor();
    }
    for (size_t step = 0; step < StepBudget(set_.rows()); ++step) {
      const std::optional<size_t> plane = SteepestEdge();
      if (!plane && (updates_ == 0 || Confirm()) && !Repair()) return Vertex();
      if (!plane) continue;
      edge_ = edges_.col(*plane).normalized();
      const std::optional<size_t> row = FirstRowAlongEdge();
      const bool doubtful = !row || approach_[*row] < kGlancing;
      if (doubtful && updates_ > 0) {
        Refactor();
        continue;
      }
      if (!row) return std::nullopt;
      StepTo(*row);
      Hold(*plane, *row);
      if (doubtful || updates_ > kUpdatesPerPlane * held_.size()) Refactor();
    }
    Solve();
    return Vertex();
  }

 private:
  static constexpr double kGlancing = 1e-5;  // A row met at a smaller angle magnifies rounding.
  static constexpr double kDrift = 1e-10;    // A slope that updates alone could have caused.
  static constexpr size_t kUpdatesPerPlane = 8;

  Point Vertex() const { return {corner_.point().begin(), corner_.point().end()}; }
  Numbers Edge(size_t plane) const { return {edges_.col(plane).data(), held_.size()}; }

  // The first `free` edges are an orthonormal basis of the directions that keep to the held rows.
  bool Slide() {
    const size_t d = cost_.size();
    held_.assign(d, SIZE_MAX);
    edges_.setIdentity(d, d);
    slopes_ = cost_;
    slacks_ = set_.Slacks(set_.centre());
    reach_ = Norm(set_.centre());
    for (size_t free = d; free > 0; --free) {
      const std::span<double> basis = Writable(edges_).first(free * d);
      const Numbers slopes = AsSpan(slopes_).first(free);
      if (const double fall = Norm(slopes); fall > kRounding) {
        edge_.setZero();
        AddCombination(Writable(edge_), -1 / fall, slopes, basis);
      } else {
        edge_ = edges_.col(free - 1);
      }
      const std::optional<size_t> row = FirstRowAlongEdge();
      if (!row) return false;
      reach_ = std::max(reach_, slacks_[*row] / approach_[*row]);
      StepTo(*row);
      // A reflection of the basis leaves only its last edge across the row.
      const std::span<double> mirror = Writable(along_).first(free);
      InnerWithEach(basis, set_.rows()[*row].normal, mirror);
      mirror.back() += std::copysign(Norm(mirror), mirror.back());
      const double factor = -2 / Inner(mirror, mirror);
      edge_.setZero();
      AddCombination(Writable(edge_), factor, mirror, basis);
      AddToEach(basis, mirror, AsSpan(edge_));
      AddScaled(Writable(slopes_), factor * Inner(mirror, slopes), mirror);
      Hold(free - 1, *row, /*first=*/free - 1);
      if (approach_[*row] < kGlancing) updates_ += kUpdatesPerPlane * d;
    }
    if (updates_ > kUpdatesPerPlane * d) Refactor();
    return true;
  }

  std::optional<size_t> SteepestEdge() const {
    std::optional<size_t> best;
    double steepest = updates_ == 0 ? -kRounding : -kDrift;
    for (size_t plane = 0; plane < held_.size(); ++plane) {
      if (slopes_[plane] >= 0) continue;
      const double slope = slopes_[plane] / Norm(Edge(plane));
      if (slope >= steepest) continue;
      best = plane;
      steepest = slope;
    }
    return best;
  }

  // Where more than d rows meet, each spare one is taken to be its own tiny distance away. Every
  // step then has a length, so the method cannot cycle.
  std::optional<size_t> FirstRowAlongEdge() {
    constexpr double kTiny = 1e-150;
    std::ranges::fill(approach_, 0);
    set_.AddProducts(approach_, 1, AsSpan(edge_));
    const double rounding = kRounding * reach_;
    std::optional<size_t> first;
    double nearest = 1 / kTiny;
    for (size_t row = 0; row < slacks_.size(); ++row) {
      double& slack = slacks_[row];
      if (slack - rounding >= nearest * approach_[row] || approach_[row] <= kParallel) continue;
      if (std::ranges::find(held_, row) != held_.end()) continue;
      if (slack <= 0 || (slack <= rounding && slack > std::sqrt(kTiny))) {
        slack = kTiny * (1 + std::fmod(std::numbers::phi * row, 1));
      }
      if (slack >= nearest * approach_[row]) continue;
      first = row;
      nearest = slack / approach_[row];
    }
    return first;
  }

  void StepTo(size_t row) {
    AddScaled(slacks_, -slacks_[row] / approach_[row], approach_);
    slacks_[row] = 0;
  }

  // Puts `row` in the place of `plane`. The edges before `first` already keep to it.
  void Hold(size_t plane, size_t row, size_t first = 0) {
    held_[plane] = row;
    const std::span<double> edges = Writable(edges_).subspan(first * held_.size());
    const std::span<double> along = Writable(along_).subspan(first);
    InnerWithEach(edges, set_.rows()[row].normal, along);
    const double scale = -1 / std::exchange(along_[plane], 0);
    edge_ = edges_.col(plane) *= scale;
    slopes_[plane] *= scale;
    AddToEach(edges, along, AsSpan(edge_));
    AddScaled(Writable(slopes_).subspan(first), slopes_[plane], along);
    ++updates_;
  }

  void Solve() {
    for (size_t plane = 0; plane < held_.size(); ++plane) {
      corner_.Set(plane, set_.rows()[held_[plane]].normal, set_.rows()[held_[plane]].offset);
    }
    corner_.Solve();
    slopes_ = corner_.Slopes(cost_);
    updates_ = 0;
  }

  void Restart() {
    edges_ = corner_.Edges();
    slacks_ = set_.Slacks(AsSpan(corner_.point()));
    reach_ = corner_.point().norm();
  }

  // Where every edge leads up, none is needed.
  void Refactor() {
    Solve();
    if (slopes_.minCoeff() < 0) Restart();
  }

  // Whether the vertex is still the least with fresh slopes, which cost far less than fresh edges.
  bool Confirm() {
    Solve();
    if (!SteepestEdge()) return true;
    Restart();
    return false;
  }

  // Where rows are nearly parallel, rounding can carry the vertex past another row. A step of the
  // dual method takes that row in, and leaves no edge that leads down. False if there is no need.
  bool Repair() {
    constexpr double kOvershoot = 25 * kRounding;
    slacks_ = set_.Slacks(AsSpan(corner_.point()));
    const size_t row = std::ranges::min_element(slacks_) - slacks_.begin();
    if (slacks_[row] >= -kOvershoot * (corner_.point().norm() + set_.radius())) return false;
    if (++repairs_ > kUpdatesPerPlane * held_.size()) return false;
    edges_ = corner_.Edges();
    std::optional<size_t> best;
    double cheapest = INFINITY;
    for (size_t plane = 0; plane < held_.size(); ++plane) {
      const double relief = -Inner(Edge(plane), set_.rows()[row].normal);
      if (relief <= kParallel * Norm(Edge(plane)) || slopes_[plane] / relief >= cheapest) continue;
      best = plane;
      cheapest = slopes_[plane] / relief;
    }
    if (!best) return false;
    held_[*best] = row;
    Refactor();
    return true;
  }

  const Polyhedron& set_;
  VectorXd cost_;
  std::vector<size_t>& held_;  // The row of each plane.
  Corner corner_;
  MatrixXd edges_;   // Column i leaves plane i and keeps to the others.
  VectorXd slopes_;  // Of the cost, along each edge.
  std::vector<double> slacks_;
  double reach_ = 0;    // About the point's norm, which a slack's rounding is in proportion to.
  size_t updates_ = 0;  // Since the last fresh solve.
  size_t repairs_ = 0;
  VectorXd edge_;
  VectorXd along_;
  std::vector<double> approach_;  // How fast each row comes nearer along edge_.
};

// The rows that hold a projection back, with their multipliers, as in the dual method of Goldfarb
// and Idnani (1983). Their normals are independent, and factored as Q·R.
class ActiveRows {
 public:
  ActiveRows(std::span<const Halfspace> rows, size_t d)
      : rows_(rows), q_(d, d), r_(d, d + 1), along_(d), part_(d) {}

  // Moves x onto a row that it breaks, along the active rows, and lets go of each whose multiplier
  // falls to 0 on the way. False if rounding leaves no way there.
  bool Enforce(size_t row, Eigen::Map<VectorXd> x) {
    for (double multiplier = 0;;) {
      const size_t count = active_.size();
      Split(row, count);
      r_.col(count).head(count) = along_.head(count);
      for (size_t i = count; i-- > 0;) {
        along_[i] /= r_(i, i);
        along_.head(i) -= along_[i] * r_.col(i).head(i);
      }
      const double excess = AsVector(rows_[row].normal).dot(x) - rows_[row].offset;
      const bool free = count < static_cast<size_t>(x.size()) && across_.norm() > kParallel;
      double step = free ? excess / across_.squaredNorm() : INFINITY;
      size_t released = count;
      for (size_t i = 0; i < count; ++i) {
        if (along_[i] <= kParallel || active_[i].multiplier / along_[i] >= step) continue;
        step = active_[i].multiplier / along_[i];
        released = i;
      }
      if (std::isinf(step)) return false;
      if (free) x -= step * across_;
      for (size_t i = 0; i < count; ++i) active_[i].multiplier -= step * along_[i];
      multiplier += step;
      if (released == count) {
        active_.push_back({row, multiplier});
        Factor(count);
        return true;
      }
      Release(released);
    }
  }

  // A long step leaves x off the active rows by the rounding of where it came from.
  void Settle(Eigen::Map<VectorXd> x) const {
    for (size_t i = 0; i < active_.size(); ++i) {
      const Halfspace& row = rows_[active_[i].row];
      AddScaled(Writable(x), (row.offset - Inner(row.normal, Writable(x))) / r_(i, i),
                {q_.col(i).data(), row.normal.size()});
    }
  }

 private:
  struct Active {
    size_t row;
    double multiplier;
  };

  // The row's normal as Q·along + across, for the first `count` columns of Q. Gram-Schmidt needs
  // the second pass to stay orthogonal.
  void Split(size_t row, size_t count) {
    across_ = AsVector(rows_[row].normal);
    along_.setZero();
    const Numbers basis = Writable(q_).first(count * q_.rows());
    const std::span<double> part = Writable(part_).first(count);
    for (int pass = 0; pass < 2; ++pass) {
      InnerWithEach(basis, AsSpan(across_), part);
      AddCombination(Writable(across_), -1, part, basis);
      AddScaled(Writable(along_), 1, part);
    }
  }

  // Completes the column of the row that was last split.
  void Factor(size_t column) {
    r_(column, column) = across_.norm();
    q_.col(column) = across_ / r_(column, column);
  }

  // The later columns of R move up, and a rotation makes each triangular again.
  void Release(size_t index) {
    active_.erase(active_.begin() + index);
    const size_t count = active_.size();
    for (size_t i = index; i < count; ++i) r_.col(i).head(i + 2) = r_.col(i + 1).head(i + 2);
    for (size_t i = index; i < count; ++i) {
      Eigen::JacobiRotation<double> turn;
      turn.makeGivens(r_(i, i), r_(i + 1, i));
      r_.middleCols(i, count - i).applyOnTheLeft(i, i + 1, turn.adjoint());
      q_.applyOnTheRight(i, i + 1, turn);
    }
  }

  std::span<const Halfspace> rows_;
  std::vector<Active> active_;
  MatrixXd q_;
  MatrixXd r_;
  VectorXd along_;
  VectorXd part_;
  VectorXd across_;
};

}  // namespace

// The largest ball maximises r subject to normal·x + r ≤ offset. A negative r means an empty set.
Result<Polyhedron> Polyhedron::Of(std::vector<Halfspace> rows, size_t dimension) {
  std::vector<Halfspace> lifted = rows;
  for (Halfspace& row : lifted) row.normal.push_back(1);
  lifted.push_back({AlongAxis(dimension + 1, dimension, 1), kMaxPolytopeReach});
  const auto ball = SolveLinearProgram(lifted, AlongAxis(dimension + 1, dimension, -1));
  if (!ball) return Invalid("the constraints are too ill-conditioned to solve; rescale them");
  if (ball->back() < -kPointTolerance) {
    return Invalid("the polytope is empty: no point meets all of a1·x1 + … + ad·xd ≤ b");
  }
  Polyhedron result;
  result.rows_ = std::move(rows);
  result.centre_.assign(ball->begin(), ball->end() - 1);
  for (size_t i = 0; i < dimension; ++i) {
    for (const Halfspace& row : result.rows_) result.columns_.push_back(row.normal[i]);
  }
  for (const Halfspace& row : result.rows_) result.offsets_.push_back(row.offset);
  result.radius_ = kMaxPolytopeReach;
  for (const Halfspace& row : result.rows_) {
    result.radius_ = std::min(result.radius_, row.Slack(result.centre_));
  }
  if (result.radius_ >= kMinPolytopeRadius) return result;
  return Invalid(
      "the polytope is flat: it holds no ball of radius {}; if two rows state an equation, use it "
      "to eliminate a coordinate",
      kMinPolytopeRadius);
}

void Polyhedron::Slacks(Numbers point, std::span<double> slacks) const {
  std::ranges::copy(offsets_, slacks.begin());
  AddProducts(slacks, -1, point);
}

std::vector<double> Polyhedron::Slacks(Numbers point) const {
  std::vector<double> slacks(offsets_.size());
  Slacks(point, slacks);
  return slacks;
}

std::optional<size_t> Polyhedron::MostBroken(std::span<const double> point) const {
  double squares = 0;
  for (size_t i = 0; i < point.size(); ++i) {
    squares += (point[i] - centre_[i]) * (point[i] - centre_[i]);
  }
  if (squares < radius_ * radius_ || rows_.empty()) return std::nullopt;
  const std::vector<double> slacks = Slacks(point);
  const double least = AsVector(slacks).minCoeff();
  if (least >= -kRounding * (Norm(point) + radius_)) return std::nullopt;
  return std::ranges::min_element(slacks) - slacks.begin();
}

bool Polyhedron::Contains(std::span<const double> point) const { return !MostBroken(point); }

std::optional<Point> Polyhedron::LeastVertex(std::span<const double> cost) const {
  std::vector<size_t> trail;
  return LeastVertex(cost, trail);
}

std::optional<Point> Polyhedron::LeastVertex(std::span<const double> cost,
                                             std::vector<size_t>& trail) const {
  const double norm = Norm(cost);
  std::optional<Point> least = Descent(*this, AsVector(cost) / (norm > 0 ? norm : 1), trail).Run();
  if (!least) {
    trail.clear();
    return std::nullopt;
  }
  Point& vertex = *least;
  Project(vertex);  // Where more than d rows meet, rounding can break one of the others.
  for (double& x : vertex) x += 0.0;  // Never -0.
  return least;
}

void Polyhedron::Project(std::span<double> point) const {
  std::optional<size_t> broken = MostBroken(point);
  if (!broken) return;
  ActiveRows active(rows_, point.size());
  for (size_t step = 0; broken && step < StepBudget(rows_); ++step) {
    const Eigen::Map<VectorXd> x(point.data(), point.size());
    if (!active.Enforce(*broken, x)) break;
    active.Settle(x);
    broken = MostBroken(point);
  }
  if (!broken) return;
  // Rounding has stopped the method short. The way to the centre leads inside.
  double kept = 1;
  for (const Halfspace& row : rows_) {
    const double slack = row.Slack(point);
    if (slack < 0) kept = std::min(kept, row.Slack(centre_) / (row.Slack(centre_) - slack));
  }
  for (size_t i = 0; i < point.size(); ++i) point[i] = std::lerp(centre_[i], point[i], kept);
}

std::optional<std::vector<Point>> Polyhedron::Vertices(size_t most) const {
  const size_t d = centre_.size();
  const size_t m = rows_.size();
  double work = static_cast<double>(d) * (d * d + m);  // For each choice.
  for (size_t i = 1; i <= d; ++i) work = work * (m - d + i) / i;
  if (work > kMaxVertexSearch) return std::nullopt;

  std::vector<Point> vertices;
  Corner corner(d);
  std::vector<bool> chosen(m);
  std::fill_n(chosen.begin(), d, true);
  for (bool more = true; more; more = std::prev_permutation(chosen.begin(), chosen.end())) {
    for (size_t row = 0, plane = 0; row < m; ++row) {
      if (chosen[row]) corner.Set(plane++, rows_[row].normal, rows_[row].offset);
    }
    corner.Solve();
    if (corner.singular()) continue;
    const VectorXd& x = corner.point();
    const double near = kParallel * (x.norm() + radius_);
    const auto broken = [&](const Halfspace& row) { return row.Slack(AsSpan(x)) < -near; };
    const auto same = [&](const Point& vertex) { return (AsVector(vertex) - x).norm() <= near; };
    if (std::ranges::any_of(rows_, broken) || std::ranges::any_of(vertices, same)) continue;
    if (vertices.size() == most) return std::nullopt;
    Project(vertices.emplace_back(x.begin(), x.end()));
  }
  return vertices;
}

}  // namespace arena
