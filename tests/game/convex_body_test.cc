// What every convex body promises, and the polytope against enumeration.
#include "game/spaces/convex_body.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include <gmock/gmock.h>

#include "game/base/text.h"
#include "game/limits.h"
#include "tests/support/matches.h"
#include "tests/support/sample_spaces.h"

namespace arena::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;
using BodyPtr = std::shared_ptr<const ConvexBody>;
using Matrix = std::vector<Point>;

BodyPtr BodyOf(const Spec& spec) {
  return std::dynamic_pointer_cast<const ConvexBody>(Must(Game::From({.space = spec})).space);
}

BodyPtr PolytopeOfRows(const Matrix& rows) {
  const auto number = [](auto x) { return fmt::format("{}", x); };
  std::string columns = "1";
  for (size_t i = 2; i <= rows[0].size(); ++i) columns += "+" + number(i);
  // The idle first row keeps the last from being the sum of the others by chance.
  const std::string idle = Join(Point(rows[0].size() - 1), ",", number) + ",1e6\n";
  return BodyOf(
      SpecOf("polytope:file=p,header=no,decimal=point,columns=" + columns,
             idle + Join(rows, "\n", [&](const Point& row) { return Join(row, ",", number); })));
}

Point Gaussian(size_t d, double scale, Rng& rng) {
  Point x(d);
  for (double& value : x) value = scale * rng.Normal();
  return x;
}

Point Plus(Point a, double weight, std::span<const double> b) {
  for (size_t i = 0; i < a.size(); ++i) a[i] += weight * b[i];
  return a;
}

Point PointOf(const Decision& decision) {
  return {decision.view().point.begin(), decision.view().point.end()};
}

// A cube about (3, 0, …), cut by rows of small whole numbers, so that many meet or repeat.
Matrix RandomRows(size_t d, size_t cuts, Rng& rng) {
  Matrix rows;
  for (size_t i = 0; i < 2 * d + cuts; ++i) {
    Point row(d + 1);
    if (i < 2 * d) row[i / 2] = i % 2 == 0 ? 1 : -1;
    for (size_t j = 0; i >= 2 * d && j < d; ++j) row[j] = rng.Below(5) - 2.0;
    row[d] = 3 * row[0] + (i < 2 * d ? 1 : 1 + rng.Below(2));
    rows.push_back(row);
  }
  return rows;
}

// Exact, for small whole numbers.
double Determinant(const Matrix& a) {
  if (a.empty()) return 1;
  double total = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i].back() == 0) continue;
    Matrix minor = a;
    minor.erase(minor.begin() + i);
    for (Point& row : minor) row.pop_back();
    total += ((i + a.size()) % 2 == 1 ? 1 : -1) * a[i].back() * Determinant(minor);
  }
  return total;
}

// Cramer's rule on every choice of d rows.
Matrix VerticesByCramer(const Matrix& rows) {
  const size_t d = rows[0].size() - 1;
  Matrix vertices;
  for (uint32_t chosen = 0; chosen < 1U << rows.size(); ++chosen) {
    if (std::popcount(chosen) != static_cast<int>(d)) continue;
    const auto with_bounds_in = [&](size_t column) {
      Matrix square;
      for (size_t i = 0; i < rows.size(); ++i) {
        if ((chosen >> i & 1) == 0) continue;
        square.push_back(rows[i]);
        square.back()[column] = rows[i][d];
        square.back().pop_back();
      }
      return Determinant(square);
    };
    const double divisor = with_bounds_in(d);
    if (divisor == 0) continue;
    Point x(d);
    for (size_t i = 0; i < d; ++i) x[i] = with_bounds_in(i) / divisor;
    const auto holds = [&](const Point& row) { return DotProduct(x, row) <= row[d] + 1e-9; };
    if (std::ranges::all_of(rows, holds) && std::ranges::count(vertices, x) == 0)
      vertices.push_back(x);
  }
  return vertices;
}

// p is nearest to z if it is in S and no point of S lies further along z - p.
void ExpectNearestPoint(const ConvexBody& body, const Point& z) {
  Point p = z;
  body.Project(p);
  Must(body.Check(Decision(p)));
  const Point away = Plus(z, -1, p);
  EXPECT_NEAR(body.Support(away), DotProduct(away, p), 1e-12 * (1 + Norm(away)));
}

class EveryBody : public ::testing::Test {
 protected:
  EveryBody() {
    for (const Spec& spec : SampleSpaces()) {
      if (const BodyPtr body = BodyOf(spec)) bodies.push_back(body);
    }
    bodies.push_back(PolytopeOfRows(RandomRows(12, 30, rng)));
  }

  Rng rng{Key::FromSeed(1), Role::kReferee, 0};
  std::vector<BodyPtr> bodies;
};

TEST_F(EveryBody, ProjectsToTheNearestPoint) {
  for (const BodyPtr& body : bodies) {
    for (int trial = 0; trial < 60; ++trial) {
      const double scale = std::pow(10, trial % 6 - 1);
      ExpectNearestPoint(*body, Plus(body->centre(), scale, Gaussian(body->dimension(), 1, rng)));
    }
    Point far = Gaussian(body->dimension(), 1e99, rng);
    body->Project(far);
    Must(body->Check(Decision(far)));
  }
}

TEST_F(EveryBody, LiesBetweenItsBallsAndInItsFrame) {
  for (const BodyPtr& body : bodies) {
    for (int trial = 0; trial < 30; ++trial) {
      const Point edge = PointOf(body->Minimise(Gaussian(body->dimension(), 1, rng)));
      const Point offset = Plus(edge, -1, body->centre());
      EXPECT_LE(Norm(offset), body->outer_radius() + 1e-14);
      Point local(body->rank());
      Point again(body->dimension());
      body->ToFrame(offset, local);
      body->PointAt(local, again);
      EXPECT_NEAR(Norm(local), Norm(offset), 1e-14);
      EXPECT_THAT(again, Pointwise(DoubleNear(1e-14), edge));

      local = Gaussian(body->rank(), 1, rng);
      body->FromFrame(local, again);
      EXPECT_GE(body->Support(again) - DotProduct(again, body->centre()),
                body->inner_radius() * Norm(local) - 1e-14);
    }
  }
}

TEST_F(EveryBody, ListsVerticesAndFacetsThatAgreeWithItsSupport) {
  for (const BodyPtr& body : bodies) {
    for (const Halfspace& facet : body->Facets(100).value_or(std::vector<Halfspace>())) {
      EXPECT_LE(body->Support(facet.normal), facet.offset + 1e-14);
      EXPECT_GE(facet.Slack(body->centre()), body->inner_radius() / std::sqrt(2));
    }
    const auto vertices = body->Vertices(100);
    if (!vertices) continue;
    EXPECT_FALSE(body->Vertices(vertices->size() - 1));
    for (int trial = 0; trial < 30; ++trial) {
      const Point a = Gaussian(body->dimension(), 1, rng);
      double most = -INFINITY;
      for (const Point& vertex : *vertices) most = std::max(most, DotProduct(a, vertex));
      EXPECT_NEAR(body->Support(a), most, 1e-13);
    }
  }
}

TEST_F(EveryBody, HasABarrierThatAgreesWithFiniteDifferences) {
  constexpr double kStep = 1e-6;
  for (const BodyPtr& body : bodies) {
    const size_t d = body->rank();
    const Point x = Plus(body->centre(), 0.8, Plus(PointOf(body->Draw(rng)), -1, body->centre()));
    Point gradient(d);
    Point hessian(d * d);
    Point unused(d * d);
    ASSERT_EQ(body->Barrier(x, gradient, hessian), body->Barrier(x, {}, {}));
    for (size_t i = 0; i < d; ++i) {
      Point axis(x.size());
      body->FromFrame(AlongAxis(d, i, kStep), axis);
      Point ahead(d);
      Point behind(d);
      const double rise = body->Barrier(Plus(x, 1, axis), ahead, unused) -
                          body->Barrier(Plus(x, -1, axis), behind, unused);
      EXPECT_NEAR(gradient[i], rise / (2 * kStep), 1e-6 * (1 + Norm(gradient)));
      for (size_t j = 0; j < d; ++j) {
        EXPECT_NEAR(hessian[i * d + j], (ahead[j] - behind[j]) / (2 * kStep), 1e-6 * Norm(hessian));
      }
      EXPECT_LE(gradient[i] * gradient[i], body->barrier_parameter() * hessian[i * d + i]);
      EXPECT_EQ(body->Barrier(Plus(x, 100 / kStep, axis), {}, {}), INFINITY);
    }
  }
}

// A wall's share of the Hessian is the second derivative of -ln(slack), here along the first axis.
TEST_F(EveryBody, StressesEachWallByItself) {
  constexpr double kStep = 1e-4;
  for (const BodyPtr& body : bodies) {
    if (body->rank() == 0) continue;
    const Point x = Plus(body->centre(), 0.5, Plus(PointOf(body->Draw(rng)), -1, body->centre()));
    Point axis(x.size());
    body->FromFrame(AlongAxis(body->rank(), 0, kStep * body->inner_radius()), axis);
    Point stresses(body->walls());
    for (double& stress : stresses) stress = 1 + 9 * rng.Uniform();
    const auto stressed = [&](double along) {
      Point slacks(body->walls());
      body->Slacks(Plus(x, along, axis), slacks);
      for (double& slack : slacks) slack = -std::log(slack);
      return DotProduct(slacks, stresses);
    };
    Point gradient(body->rank());
    Point hessian(body->rank() * body->rank());
    body->StressedBarrier(x, stresses, gradient, hessian);
    const double bend = (stressed(1) - 2 * stressed(0) + stressed(-1)) / Inner(axis, axis);
    EXPECT_NEAR(hessian[0], bend, 1e-4 * bend);
  }
}

TEST_F(EveryBody, AcceptsBoundaryPointsRoundedToFloat32) {
  for (const BodyPtr& body : bodies) {
    for (int trial = 0; trial < 20; ++trial) {
      Point c(body->dimension());
      rng.OnSphere(c);
      Point point = PointOf(body->Minimise(c));
      for (double& x : point) x = static_cast<float>(x);
      EXPECT_EQ(ErrorOf(body->Check(Decision(point))), "no error");
      body->Snap(point);
      EXPECT_TRUE(body->Contains(point));
    }
  }
}

// A minimiser of c·x is the nearest point to all those behind it along -c.
TEST_F(EveryBody, TakesPointsWithinTheToleranceAndNoOthers) {
  for (const BodyPtr& body : bodies) {
    for (int trial = 0; trial < 20; ++trial) {
      Point c(body->dimension());
      rng.OnSphere(c);
      const Point edge = PointOf(body->Minimise(c));
      const double tolerance = kPointTolerance + 0x1p-20 * Norm(edge);
      Point near = Plus(edge, -0.99 * tolerance, c);
      EXPECT_TRUE(body->Check(Decision(near)).ok());
      EXPECT_FALSE(body->Check(Decision(Plus(edge, -1.01 * tolerance, c))).ok());
      body->Snap(near);
      EXPECT_THAT(near, Pointwise(DoubleNear(1e-12), edge));
    }
    for (const double bad : {double{NAN}, double{INFINITY}, -1e308}) {
      Point point = body->centre();
      point.back() = bad;
      EXPECT_THAT(ErrorOf(body->Check(Decision(point))), HasSubstr("but must"));
    }
  }
}

TEST(Bodies, DrawUniformly) {
  // The mean of x_0², by integration.
  const std::pair<Spec, double> cases[] = {
      {SpecOf("ball:d=3"), 1.0 / 5},
      {SpecOf("box:d=3"), 1.0 / 3},
      {SpecOf("simplex:n=3"), 1.0 / 6},
      {SpecOf("polytope:file=p", "x,y,b\n-1,0,0\n0,-1,0\n1,1,1\n"), 1.0 / 6}};
  Rng rng(Key::FromSeed(1), Role::kLearner, 0);
  for (const auto& [spec, expected] : cases) {
    const BodyPtr body = BodyOf(spec);
    double mean = 0;
    for (int i = 0; i < 40'000; ++i) mean += std::pow(PointOf(body->Draw(rng))[0], 2) / 40'000;
    EXPECT_NEAR(mean, expected, 0.006) << spec.name;
  }
}

TEST(Polytope, WalksToNearlyUniformPointsWhereItFillsLittleOfItsBox) {
  Matrix corner = {Point(11, 1)};
  for (size_t i = 0; i < 10; ++i) corner.push_back(AlongAxis(11, i, -1));
  const BodyPtr body = PolytopeOfRows(corner);
  Rng rng(Key::FromSeed(1), Role::kLearner, 0);
  double mean = 0;
  for (int i = 0; i < 5000; ++i) mean += std::pow(PointOf(body->Draw(rng))[0], 2) / 5000;
  EXPECT_NEAR(mean, 2.0 / (11 * 12), 0.0016);
}

TEST(Polytope, AgreesWithVertexEnumeration) {
  Rng rng(Key::FromSeed(2), Role::kReferee, 0);
  for (size_t trial = 0; trial < 80; ++trial) {
    const size_t d = 1 + trial % 4;
    const Matrix rows = RandomRows(d, rng.Below(5), rng);
    const Matrix vertices = VerticesByCramer(rows);
    const BodyPtr body = PolytopeOfRows(rows);
    EXPECT_EQ(body->Vertices(1000)->size(), vertices.size());
    for (const Point& row : rows) {
      // A whole facet ties, or nearly ties, or nothing does.
      for (const double noise : {0.0, 1e-11, 1.0}) {
        const Point cost = Plus(Gaussian(d, noise, rng), -1, row);
        double least = INFINITY;
        for (const Point& vertex : vertices) least = std::min(least, DotProduct(cost, vertex));
        const Point best = PointOf(body->Minimise(cost));
        ASSERT_NEAR(DotProduct(cost, best), least, 1e-13);
        EXPECT_THAT(vertices, ::testing::Contains(Pointwise(DoubleNear(1e-13), best)));
      }
      ExpectNearestPoint(*body, Plus(body->centre(), 2, row));
    }
  }
}

// Each of its 18 vertices lies on 256 facets, and the ties are near rounding.
TEST(Polytope, SettlesNearTiesOnACrossPolytope) {
  constexpr size_t kD = 9;
  Matrix rows(1 << kD, Point(kD + 1, 1));
  for (size_t i = 0; i < rows.size() * kD; ++i)
    rows[i / kD][i % kD] -= 2.0 * (i / kD >> i % kD & 1);
  const BodyPtr body = PolytopeOfRows(rows);
  Rng rng(Key::FromSeed(3), Role::kReferee, 0);
  for (int trial = 0; trial < 30; ++trial) {
    const Point a = Plus(Gaussian(kD, 1e-11, rng), 1, rows[rng.Below(rows.size())]);
    EXPECT_NEAR(body->Support(a), std::max(std::ranges::max(a), -std::ranges::min(a)), 1e-13);
    ExpectNearestPoint(*body, Gaussian(kD, 3, rng));
  }
}

// 0 ≤ x_i ≤ x_j ≤ 1 for all i < j, seen in a mirror. Each vertex is zeros and then ones, and lies
// on hundreds of rows.
TEST(Polytope, FindsTheLeastVertexWhereManyRowsMeet) {
  constexpr size_t kD = 40;
  Rng rng(Key::FromSeed(4), Role::kReferee, 0);
  Point mirror(kD);
  rng.OnSphere(mirror);
  const auto reflected = [&](const Point& x) {
    return Plus(x, -2 * DotProduct(x, mirror), mirror);
  };
  Matrix rows;
  const auto add_row = [&](const Point& normal, double offset) {
    rows.emplace_back(reflected(normal)).push_back(offset);
  };
  for (size_t j = 0; j < kD; ++j) {
    add_row(AlongAxis(kD, j, -1), 0);
    add_row(AlongAxis(kD, j, 1), 1);
    for (size_t i = 0; i < j; ++i) add_row(Plus(AlongAxis(kD, i, 1), -1, AlongAxis(kD, j, 1)), 0);
  }
  const BodyPtr body = PolytopeOfRows(rows);
  std::vector<size_t> trail;
  for (int trial = 0; trial < 40; ++trial) {
    Point a = Gaussian(kD, 1, rng);
    for (double& x : a) x = trial % 2 == 0 ? x : std::round(x);  // Whole numbers make ties.
    double most = 0;
    double tail = 0;
    for (size_t i = kD; i-- > 0;) most = std::max(most, tail += a[i]);
    EXPECT_NEAR(body->Support(reflected(a)), most, 1e-12);
    EXPECT_NEAR(body->SupportAlong(reflected(a), trail), most, 1e-12);
  }
}

// The oracle and the projection share no method, so each checks the other.
TEST(Polytope, ProjectsAndMinimisesInAHundredDimensions) {
  constexpr size_t kD = 100;
  Rng rng(Key::FromSeed(5), Role::kReferee, 0);
  Matrix rows(400);
  for (Point& row : rows) (row = Gaussian(kD, 1, rng)).push_back(1 + rng.Uniform());
  const BodyPtr body = PolytopeOfRows(rows);
  for (const double scale : {0.1, 1.0, 100.0}) {
    const Point cost = Gaussian(kD, scale, rng);
    const Point first = PointOf(body->Minimise(cost));
    ExpectNearestPoint(*body, cost);
    EXPECT_EQ(PointOf(body->Minimise(cost)), first);
  }
}

TEST(Polytope, RefusalsNameTheCause) {
  const auto refusal = [](const std::string& file, const std::string& options = "") {
    return ErrorOf(Game::From({.space = SpecOf("polytope:file=p" + options, file)}));
  };
  EXPECT_THAT(refusal("x,b\n-1,-2\n1,1\n"), HasSubstr("is empty"));
  EXPECT_THAT(refusal("x,b\n-1,1\n1,1\n0,-1\n"), HasSubstr("constraint 3 says 0 ≤ -1"));
  EXPECT_THAT(refusal("x,y,b\n-1,0,0\n0,-1,0\n"), HasSubstr("is unbounded"));
  EXPECT_THAT(refusal("x,y,b\n-1,0,1\n1,0,1\n"), HasSubstr("is unbounded"));
  EXPECT_THAT(refusal("x,y,b\n0,0,1\n"), HasSubstr("is unbounded"));
  EXPECT_THAT(refusal("x,y,b\n-1,0,0\n0,-1,0\n1,1,1\n-1,-1,-1\n"), HasSubstr("is flat"));
  EXPECT_THAT(refusal("x,b\n-1,0\n1,1e100\n"), HasSubstr("reaches beyond"));
  EXPECT_THAT(refusal("b\n1\n"), HasSubstr("at least one coefficient"));
  EXPECT_EQ(refusal("x,b\n-1,0\n1,1\n1e-300,1e100\n"), "no error");
  // Without its first column, or without its last row, each of these is a polytope too.
  EXPECT_THAT(refusal("x,y,b\n1,1,1\n2,-1,1\n3,1,1\n"), HasSubstr("columns=1+2+3 to use it"));
  EXPECT_THAT(refusal("name,x,b\nlow,-1,0\nhigh,1,2\ntotal,1,1\n", ",columns=x+b"),
              HasSubstr("could be a constraint or a summary"));
}

}  // namespace
}  // namespace arena::testing
