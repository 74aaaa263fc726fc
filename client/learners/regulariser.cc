#include "client/learners/regulariser.h"

#include <algorithm>
#include <cmath>

#include <Eigen/Cholesky>

#include "game/spaces/convex_body.h"

namespace arena {
namespace {

using Eigen::ArrayXd;

Eigen::Map<const ArrayXd> AsArray(Numbers x) {
  return {x.data(), static_cast<Eigen::Index>(x.size())};
}

Eigen::Map<ArrayXd> WritableArray(std::span<double> x) {
  return {x.data(), static_cast<Eigen::Index>(x.size())};
}

// How near the boundary a leader may come. It keeps a slack from rounding to 0.
constexpr double kLeastSlack = 1e-12;

// Solves 2r/(1 - r²) + pull·r = force ≥ 0, for each entry. That is convex in r, so from a point
// above the root Newton's steps only fall. Either term alone gives such a point.
template <class Array>
void SolveRadii(const Array& force, double pull, Array& r, Array& fall) {
  r = (force / (1 + (1 + force.square()).sqrt())).min(1 - kLeastSlack);
  if (pull == 0) return;
  r = r.min(force / (2 + pull));
  do {
    const auto slack = 1 - r.square();
    fall = (slack * (2 * r + (pull * r - force) * slack) /
            (2 + 2 * r.square() + pull * slack.square()))
               .max(0);
    r -= fall;
    // The next step would be about the square of this one, as shares of the slack.
  } while ((fall - 1e-8 * (1 - r)).maxCoeff() > 1e-15);
}

// The barrier -ln(1 - ‖x‖²).
class BallRegulariser final : public Regulariser {
 public:
  void Lead(Numbers theta, double pull, std::span<double> x) override {
    using One = Eigen::Array<double, 1, 1>;
    const double force = Norm(theta);
    One radius;
    One fall;
    SolveRadii(One(force), pull, radius, fall);
    WritableArray(x) = (force > 0 ? radius[0] / force : 0) * AsArray(theta);
  }

  // K is the symmetric root of the Hessian, whose eigenvalues are along² on x and across² off it.
  void Stretch(Numbers x, double pull, Numbers u, std::span<double> step,
               std::span<double> dual) override {
    const double squares = Inner(x, x);
    const double slope = 2 / (1 - squares);
    const double across = std::sqrt(slope + pull);
    const double along = std::sqrt(slope + pull + slope * slope * squares);
    const double radial = slope * slope / (along + across) * Inner(x, u);
    WritableArray(step) = (AsArray(u) - radial / along * AsArray(x)) * (1 / across);
    WritableArray(dual) = across * AsArray(u) + radial * AsArray(x);
  }
};

// The barrier -Σ ln(1 - x_i²), in which each coordinate is on its own.
class BoxRegulariser final : public Regulariser {
 public:
  void Lead(Numbers theta, double pull, std::span<double> x) override {
    force_ = AsArray(theta).abs();
    SolveRadii(force_, pull, radii_, scratch_);
    for (size_t i = 0; i < x.size(); ++i) x[i] = std::copysign(radii_[i], theta[i]);
  }

  void Stretch(Numbers x, double pull, Numbers u, std::span<double> step,
               std::span<double> dual) override {
    const auto squares = AsArray(x).square();
    scratch_ = ((2 + 2 * squares) / (1 - squares).square() + pull).sqrt();
    WritableArray(step) = AsArray(u) / scratch_;
    WritableArray(dual) = AsArray(u) * scratch_;
  }

 private:
  ArrayXd force_;
  ArrayXd radii_;
  ArrayXd scratch_;
};

// The barrier -Σ ln w_i, of the weights w. Among those its Hessian is diagonal, so the work is done
// there, and only Σ w_i = 1 ties them together.
class SimplexRegulariser final : public Regulariser {
 public:
  explicit SimplexRegulariser(std::shared_ptr<const ConvexBody> body)
      : body_(std::move(body)), weights_(body_->dimension()), other_(weights_.size()) {}

  // 1/w_i - pull·w_i = level - θ_i. Each w_i is convex in the level, so from below the root
  // Newton's steps only rise, and from above they land below it.
  void Lead(Numbers theta, double pull, std::span<double> x) override {
    constexpr int kMostSteps = 200;
    ArrayXd& depth = other_;
    body_->FromFrame(theta, Entries(depth));
    depth = depth.maxCoeff() - depth;
    const double lowest = 1 - pull;  // There the greatest weight alone is 1.
    // The level that suits the last leader best, to first order.
    SetWeights(x);
    rates_ = weights_.square() / (1 + pull * weights_.square());
    double level = (rates_ * (1 / weights_ - pull * weights_ - depth)).sum() / rates_.sum();
    for (int step = 0; step < kMostSteps; ++step) {
      level = std::max(level, lowest);
      WeighAt(level, pull);
      const double rise = (weights_.sum() - 1) / rates_.sum();
      level += rise;
      // What this step leaves out is about the square of the share that it moves a weight by.
      if (std::abs(rise) * weights_.maxCoeff() > 1e-6) continue;
      weights_ -= rise * rates_;
      break;
    }
    weights_ = weights_.max(kLeastSlack);
    weights_ *= 1 / weights_.sum();
    body_->ToFrame(Entries(weights_), x);
  }

  // With D² the diagonal Hessian, a reflection turns (u, 0) into a v that is orthogonal to D⁻¹·1.
  // Then D⁻¹v is the step, as it adds up to 0, and D·v is its dual.
  void Stretch(Numbers x, double pull, Numbers u, std::span<double> step,
               std::span<double> dual) override {
    SetWeights(x);
    ArrayXd& reach = weights_;  // D⁻¹.
    if (pull > 0) reach /= (1 + pull * reach.square()).sqrt();
    const double length = Norm(Entries(reach));
    const double last = reach[u.size()] + length;
    const double share = -Inner(u, Entries(reach)) / (length * last);
    other_.head(u.size()) = AsArray(u) + share * reach.head(u.size());
    other_[u.size()] = share * last;
    rates_ = other_ * reach;
    body_->ToFrame(Entries(rates_), step);
    rates_ = other_ / reach;
    body_->ToFrame(Entries(rates_), dual);
  }

 private:
  static std::span<double> Entries(ArrayXd& x) { return {x.data(), x.data() + x.size()}; }

  void SetWeights(Numbers x) {
    body_->PointAt(x, Entries(weights_));
    weights_ = weights_.max(kLeastSlack / 2);
  }

  // Sets the weights, and how fast each falls as the level rises.
  void WeighAt(double level, double pull) {
    const auto height = level + other_;
    if (pull == 0) {
      weights_ = 1 / height;
      rates_ = weights_.square();
      return;
    }
    rates_ = (height.square() + 4 * pull).sqrt();
    // The positive root of a quadratic, in a form that does not cancel.
    weights_ = 2 / (rates_ + height.abs()) - height.min(0) * (1 / pull);
    rates_ = weights_ / rates_;
  }

  std::shared_ptr<const ConvexBody> body_;
  ArrayXd weights_;
  ArrayXd other_;
  ArrayXd rates_;
};

class DenseRegulariser final : public Regulariser {
 public:
  explicit DenseRegulariser(std::shared_ptr<const ConvexBody> body)
      : body_(std::move(body)),
        point_(body_->dimension()),
        gradient_(body_->rank()),
        hessian_(body_->rank(), body_->rank()) {}

  // Damped Newton steps never leave the body, and square the decrement once it is small. In many
  // dimensions a new Hessian costs as much as many steps, so an old one is kept while it serves.
  void Lead(std::span<const double> theta, double pull, std::span<double> x) override {
    constexpr int kMostSteps = 200;
    constexpr double kLastDecrement = 1e-8;
    constexpr double kNear = 0.25;  // Within this, the Hessian changes by less than a factor of 2.
    const double good_cut = std::min(0.5, static_cast<double>(x.size()) / 100);
    if (!Factor(x, pull)) return;
    bool fresh = true;
    double before = 1;
    for (int step = 0; step < kMostSteps; ++step) {
      gradient_ += pull * View(x) - View(theta);
      newton_ = factor_.solve(gradient_);
      const double decrement = std::sqrt(std::max(0.0, gradient_.dot(newton_)));
      const double cut = fresh ? decrement : decrement / before;  // What this step should leave.
      const bool keep = cut < (fresh ? std::min(kNear, good_cut) : good_cut);
      before = decrement;
      if (keep || fresh) {
        newton_ = View(x) - newton_ / (keep ? 1 : 1 + decrement);
        const std::span<const double> next(newton_.data(), x.size());
        if (!(keep ? Slope(next, {}) : Factor(next, pull))) return;  // Within rounding of the edge.
        std::ranges::copy(next, x.begin());
        if (cut * decrement < kLastDecrement) return;
      } else if (!Factor(x, pull)) {
        return;
      }
      fresh = !keep;
    }
  }

  void Stretch(std::span<const double> x, double pull, std::span<const double> u,
               std::span<double> step, std::span<double> dual) override {
    std::ranges::fill(step, 0);
    std::ranges::fill(dual, 0);
    if (!Factor(x, pull)) return;
    const Eigen::MatrixXd& k = factor_.matrixLLT();  // In the lower triangle.
    for (size_t j = x.size(); j-- > 0;) {
      double rest = u[j];
      for (size_t i = j; i < x.size(); ++i) {
        rest -= k(i, j) * step[i];
        dual[i] += k(i, j) * u[j];
      }
      step[j] = rest / k(j, j);
    }
  }

 private:
  static Eigen::Map<const Eigen::VectorXd> View(std::span<const double> x) {
    return {x.data(), static_cast<Eigen::Index>(x.size())};
  }

  // Sets the barrier's gradient at x, and its Hessian if there is room. False outside the body.
  bool Slope(Numbers x, std::span<double> hessian) {
    body_->PointAt(x, point_);
    return !std::isinf(body_->Barrier(point_, {gradient_.data(), x.size()}, hessian));
  }

  // Sets the barrier's gradient at x, and the factor of R's Hessian. False if there is none.
  bool Factor(Numbers x, double pull) {
    if (pull == factored_pull_ && std::ranges::equal(x, factored_at_)) return Slope(x, {});
    factored_at_.clear();
    if (!Slope(x, {hessian_.data(), x.size() * x.size()})) return false;
    hessian_.diagonal().array() += pull;
    if (factor_.compute(hessian_).info() != Eigen::Success) return false;
    factored_at_.assign(x.begin(), x.end());
    factored_pull_ = pull;
    return true;
  }

  std::shared_ptr<const ConvexBody> body_;
  Point point_;
  Eigen::VectorXd gradient_;
  Eigen::VectorXd newton_;
  Eigen::MatrixXd hessian_;
  Eigen::LLT<Eigen::MatrixXd> factor_;
  Point factored_at_;  // It spares a factorisation, and never changes a result.
  double factored_pull_ = 0;
};

}  // namespace

std::unique_ptr<Regulariser> Regulariser::Of(const Game& game) {
  auto body = std::dynamic_pointer_cast<const ConvexBody>(game.space);
  const std::string& name = game.space_spec.name;
  if (name == "ball" || body->rank() == 0) return std::make_unique<BallRegulariser>();
  if (name == "box") return std::make_unique<BoxRegulariser>();
  if (name == "simplex") return std::make_unique<SimplexRegulariser>(std::move(body));
  return std::make_unique<DenseRegulariser>(std::move(body));
}

}  // namespace arena
