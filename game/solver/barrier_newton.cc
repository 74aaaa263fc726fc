#include "game/solver/barrier_newton.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "game/limits.h"
#include "game/solver/newton_system.h"
#include "game/solver/walls.h"

namespace arena {
namespace {

constexpr double kSmoothingCut = 5;  // From one waypoint to the next.
constexpr double kGapCut = 40;
// A waypoint is reached when a step promises less than this share of τ. The walls' prices make up
// for a rough arrival, but kinks have none.
constexpr double kNear = 1;
constexpr double kNearWithKinks = 0.04;
constexpr int kEasyPasses = 3;
constexpr int kHardPasses = 8;
constexpr int kStepsPerWaypoint = 50;
constexpr int kWarmSteps = 15;  // A start that needs more is worse than none.
constexpr int kMisses = 2;      // Waypoints in a row, after which rounding is taken to have won.
constexpr int kHalvings = 60;

// The minimiser of F_μ + τΦ, for the body's barrier Φ.
struct Waypoint {
  Point point;
  double smoothing = 0;  // μ.
  double weight = 0;     // τ.
};

// A point on the way to a waypoint, and what a pass found there.
struct Stop {
  // What the gap comes to at the waypoint itself, at most.
  double bias() const { return smoothing_gap + barrier_gap; }

  Waypoint at;
  Reading reading;
  double smoothing_gap = 0;         // F(x) - m, which falls with μ.
  double barrier_gap = 0;           // τϑ.
  std::optional<double> slope_gap;  // G·x + h(-G), which is at most τϑ at the waypoint.
};

}  // namespace

// Follows the waypoints of one problem after another. Any pass can yield a certificate, and the
// best is kept. It reuses its vectors, as most problems are small enough for that to matter.
class BarrierNewton::Search {
 public:
  explicit Search(const ConvexBody& body)
      : body_(body),
        system_(body),
        walls_(body),
        step_(body.dimension()),
        scratch_(body.dimension()) {}

  const Certificate& Minimise(const Objective& objective, const Goal& goal) {
    objective_ = &objective;
    start_.weight *= goal.rounds / goal_.rounds;
    goal_ = goal;
    rounding_ = objective.rounding();
    goal_.aim = std::max(goal.aim, 3 * rounding_);
    best_.gap = INFINITY;
    passes_ = 0;
    careful_ = goal.lands;
    if (start_.point.empty() || !Follow(kWarmSteps)) FollowFromCentre();
    if (best_.gap > goal.allowed) {
      passes_ = 0;
      careful_ = true;
      FollowFromCentre();
    }
    if (goal.lands) Land();
    return best_;
  }

 private:
  bool finished() const { return best_.gap <= goal_.aim || passes_ >= kMaxSolverPasses; }

  void FollowFromCentre() {
    start_.point = body_.centre();
    start_.smoothing = goal_.cost_scale / 10;
    start_.weight = start_.smoothing * goal_.rounds / body_.barrier_parameter();
    Follow(kStepsPerWaypoint);
  }

  // Sets out from start_, and leaves there a waypoint that is coarse enough to start a nearby
  // problem from. False if the first one takes more than `patience` steps.
  bool Follow(int patience) {
    const int passes_before = passes_;
    here_.at = start_;
    walls_.Start(start_.point, start_.weight);
    Visit(here_);
    if (!Centre(patience) && !finished() && patience < kStepsPerWaypoint) return false;
    // The next problem starts one waypoint further on if this start was easy, and back if hard.
    int ahead = passes_ - passes_before <= kEasyPasses ? 1 : 0;
    start_ = here_.at;
    if (passes_ - passes_before >= kHardPasses && here_.bias() < goal_.cost_scale) {
      start_.smoothing = std::min(start_.smoothing * kSmoothingCut, goal_.cost_scale / 10);
      start_.weight *= kGapCut;
    }
    for (int misses = 0; !finished() && misses < kMisses;) {
      Advance();
      misses = Centre(kStepsPerWaypoint) ? 0 : misses + 1;
      if (ahead-- > 0 || here_.bias() >= goal_.cost_scale) start_ = here_.at;
    }
    if (!finished()) Certify(here_);
    return true;
  }

  // The barrier keeps points off the boundary. A projected gradient step puts the best one on its
  // face, so that a weight which should be 0 is 0.
  void Land() {
    const Certificate inside = best_;
    system_.CautiousStep(best_reading_, step_);
    if (AllWithin(step_, 0)) return;
    next_.at = {inside.point, inside.smoothing};
    AddScaled(next_.at.point, 1, step_);
    body_.Project(next_.at.point);
    best_.gap = std::max(best_.gap, goal_.aim);  // Any gap within the aim will do.
    Visit(next_);
    Certify(next_);
    if (best_.point == inside.point && best_.gap > inside.gap) best_ = inside;
  }

  // Fills in a stop, given where it is.
  void Visit(Stop& stop) {
    ++passes_;
    if (&stop == &here_) wall_.reset();
    objective_->Read(stop.at.point, stop.at.smoothing, stop.reading);
    stop.smoothing_gap = std::max(stop.reading.value - stop.reading.minorant, 0.0);
    stop.barrier_gap = stop.at.weight * body_.barrier_parameter();
    stop.slope_gap.reset();
    kinked_ = kinked_ || stop.smoothing_gap > 0;
    if (stop.smoothing_gap <= goal_.aim && stop.barrier_gap <= 2 * goal_.aim) Certify(stop);
  }

  // Finds the stop's slope gap, and keeps its certificate if that is the best. On a polytope this
  // is a linear program, so it is left until the stop could be the last.
  double Certify(Stop& stop) {
    if (stop.slope_gap) return *stop.slope_gap;
    Point& downhill = scratch_;
    std::ranges::transform(stop.reading.gradient, downhill.begin(), std::negate());
    stop.slope_gap =
        std::max(body_.SupportAlong(downhill, trail_) - DotProduct(downhill, stop.at.point), 0.0);
    if (const double gap = stop.smoothing_gap + *stop.slope_gap + 2 * rounding_; gap < best_.gap) {
      best_.point = stop.at.point;
      best_.smoothing = stop.at.smoothing;
      best_.loss = stop.reading.value + rounding_;
      best_.gap = gap;
      if (goal_.lands) best_reading_ = stop.reading;
    }
    return *stop.slope_gap;
  }

  // Puts next_ that far along step_, and returns Φ there.
  double Try(double length) {
    next_.at.point = here_.at.point;
    AddScaled(next_.at.point, length, step_);
    return walls_.Try(next_.at.point);
  }

  // Sets step_ by the curvature here, and returns the fall that it promises.
  double Aim(Numbers gradient, double weight) {
    const Waypoint& at = here_.at;
    if (!wall_) wall_ = system_.Set(at.point, here_.reading, at.weight, walls_.Stresses(at.weight));
    return system_.Step(gradient, weight, step_);
  }

  // Damped Newton steps to the waypoint. False if rounding or the budget stops them short.
  bool Centre(int most_steps) {
    for (int steps = 0, idle = 0; idle < 3 && !finished(); ++steps) {
      const double fall = Aim(here_.reading.gradient, here_.at.weight);
      const bool near =
          fall <= std::max((kinked_ ? kNearWithKinks : kNear) * here_.at.weight, rounding_);
      if (near && !careful_ && here_.bias() > goal_.aim) return true;
      const double before = near ? Certify(here_) : INFINITY;
      if (before <= 2 * here_.bias()) return true;
      if (steps == most_steps || !Descend(fall)) break;
      if (near && Certify(here_) > before / 2) ++idle;
    }
    if (careful_) Certify(here_);
    return best_.gap <= goal_.aim;
  }

  // Shortens the step until it stays inside and gains a tenth of what it promised.
  bool Descend(double fall) {
    next_.at.smoothing = here_.at.smoothing;
    next_.at.weight = here_.at.weight;
    double length = walls_.Room(here_.at.point, step_);
    for (int tries = 0; tries < kHalvings && !finished(); ++tries) {
      const double wall = Try(length);
      if (next_.at.point == here_.at.point || std::isinf(wall)) return false;
      Visit(next_);
      const double rise =
          next_.reading.smoothed - here_.reading.smoothed + here_.at.weight * (wall - *wall_);
      if (rise <= rounding_ - 0.1 * length * fall) {
        std::swap(here_, next_);
        walls_.Move(here_.at.weight);
        wall_.reset();
        return true;
      }
      // To the low point of the parabola through what is known, within reason.
      length *= std::clamp(length * fall / (2 * (rise + length * fall)), 0.1, 0.5);
    }
    return false;
  }

  // Lowers τ, and μ if it is what holds the gap up, and moves along the tangent of the path. A
  // plain Newton step would overshoot both a kink and the boundary.
  void Advance() {
    const double share = std::max(here_.bias(), goal_.aim) / kGapCut;
    const double weight = std::min(here_.at.weight, share / body_.barrier_parameter());
    const double kept =
        here_.smoothing_gap > std::max(share, goal_.aim / 4) ? 1 / kSmoothingCut : 1;
    Point& gradient = scratch_ = here_.reading.gradient;
    AddScaled(gradient, kept - 1, here_.reading.drift);
    Aim(gradient, weight);
    if (!std::isinf(Try(walls_.Room(here_.at.point, step_)))) {
      std::swap(here_.at.point, next_.at.point);
      walls_.Move(weight);
    }
    here_.at.smoothing *= kept;
    here_.at.weight = weight;
    Visit(here_);
  }

  const ConvexBody& body_;
  NewtonSystem system_;
  Walls walls_;
  Waypoint start_;             // It has no point before the first problem.
  std::vector<size_t> trail_;  // For the body's support function.

  const Objective* objective_ = nullptr;
  Goal goal_;
  double rounding_ = 0;
  bool careful_ = false;  // Whether to certify each waypoint, lest the next be out of reach.
  bool kinked_ = false;   // Whether the smoothing has ever made a difference.
  int passes_ = 0;
  Certificate best_;
  Reading best_reading_;

  Stop here_;
  Stop next_;
  std::optional<double> wall_;  // Φ here, once system_ is set here.
  Point step_;
  Point scratch_;
};

BarrierNewton::BarrierNewton(const ConvexBody& body) : search_(std::make_unique<Search>(body)) {}
BarrierNewton::~BarrierNewton() = default;

const Certificate& BarrierNewton::Minimise(const Objective& objective, const Goal& goal) {
  return search_->Minimise(objective, goal);
}

}  // namespace arena
