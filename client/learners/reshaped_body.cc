#include "client/learners/reshaped_body.h"

#include <algorithm>
#include <cmath>

#include "client/learners/regulariser.h"
#include "game/limits.h"

namespace arena {
namespace {

// The rows of `polytope` in the coordinates y of the point origin + Σ y_i·axes[i].
std::vector<Halfspace> RowsAlong(const ConvexBody& polytope, const Point& origin,
                                 const std::vector<Point>& axes) {
  std::vector<Halfspace> rows = polytope.Facets(SIZE_MAX).value_or(std::vector<Halfspace>());
  for (Halfspace& row : rows) {
    Point normal(axes.size());
    for (size_t i = 0; i < axes.size(); ++i) normal[i] = Inner(row.normal, axes[i]);
    const double length = Norm(normal);
    for (double& a : normal) a /= length;
    // The image lies within one unit a row of 0, so a row further out may be drawn in that far.
    row = {std::move(normal), std::min<double>(row.Slack(origin) / length, 2 * rows.size())};
  }
  return rows;
}

// Bounds the norm of every point: exactly if the vertices can be listed, or else by a box.
double Reach(const Polyhedron& set) {
  if (const auto vertices = set.Vertices(kMaxListedDecisions)) {
    double reach = 0;
    for (const Point& vertex : *vertices) reach = std::max(reach, Norm(vertex));
    return reach;
  }
  Point corner(set.centre().size());
  for (size_t i = 0; i < corner.size(); ++i) {
    for (const double sign : {-1, 1}) {
      const std::optional<Point> end = set.LeastVertex(AlongAxis(corner.size(), i, sign));
      if (!end) return INFINITY;
      corner[i] = std::max(corner[i], std::abs((*end)[i]));
    }
  }
  return Norm(corner);
}

}  // namespace

ReshapedBody::ReshapedBody(std::shared_ptr<const ConvexBody> body)
    : body_(std::move(body)),
      inner_radius_(body_->inner_radius()),
      outer_radius_(body_->outer_radius()),
      point_(body_->dimension()) {}

Result<ReshapedBody> ReshapedBody::Of(const Game& game) {
  ReshapedBody plain(std::dynamic_pointer_cast<const ConvexBody>(game.space));
  if (game.space_spec.name != "polytope") return plain;
  ReshapedBody mapped = ARENA_TRY(ByDikinEllipsoid(game, plain));
  // Many rows on one side squash the ellipsoid, and may leave the set less round than it was.
  const auto ratio = [](const ReshapedBody& s) { return s.outer_radius_ / s.inner_radius_; };
  return ratio(mapped) < ratio(plain) ? mapped : plain;
}

Result<ReshapedBody> ReshapedBody::ByDikinEllipsoid(const Game& game, ReshapedBody shape) {
  const size_t d = shape.rank();
  const std::unique_ptr<Regulariser> barrier = Regulariser::Of(game);
  Point centre(d);
  barrier->Lead(Point(d), 0, centre);
  shape.origin_.resize(d);
  shape.body_->PointAt(centre, shape.origin_);

  shape.axes_.assign(d, Point(d));
  shape.stretch_ = 0;
  Point dual(d);
  for (size_t i = 0; i < d; ++i) {
    barrier->Stretch(centre, 0, AlongAxis(d, i, 1), shape.axes_[i], dual);
    shape.stretch_ = std::hypot(shape.stretch_, Norm(shape.axes_[i]));
  }
  if (shape.stretch_ == 0) return Invalid("the polytope is too thin to reshape; rescale it");

  const Polyhedron& image = shape.image_.emplace(
      ARENA_TRY(Polyhedron::Of(RowsAlong(*shape.body_, shape.origin_, shape.axes_), d)));
  shape.inner_radius_ = std::ranges::min(image.rows(), {}, &Halfspace::offset).offset;
  shape.outer_radius_ = Reach(image);
  return shape;
}

void ReshapedBody::Project(std::span<double> y) {
  if (image_) {
    image_->Project(y);
    return;
  }
  body_->PointAt(y, point_);
  if (body_->Contains(point_)) return;
  body_->Project(point_);
  body_->AddTo(point_, -1, {.point = body_->centre()});
  body_->ToFrame(point_, y);
}

std::span<const double> ReshapedBody::PointAt(std::span<const double> y) {
  if (image_) {
    point_ = origin_;
    for (size_t i = 0; i < y.size(); ++i) body_->AddTo(point_, y[i], {.point = axes_[i]});
  } else {
    body_->PointAt(y, point_);
  }
  body_->Snap(point_);
  return point_;
}

}  // namespace arena
