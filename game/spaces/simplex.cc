// The probability simplex: n weights that are not negative and add up to 1.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "game/limits.h"
#include "game/spaces/convex_body.h"
#include "game/spaces/spaces.h"

namespace arena {
namespace {

// The frame is Helmert's. Its direction k = 1 … n - 1 is k ones, then -k, then zeros, times this.
double HelmertScale(double k) { return 1 / std::sqrt(k * (k + 1)); }

class Simplex final : public ConvexBody {
 public:
  Simplex(size_t n, Interval costs)
      : ConvexBody({.cost_set = {.bounds = std::vector(n, costs)},
                    .loss_range = costs,
                    .spread = n > 1 ? costs.width() : 0,
                    .l1_diameter = n > 1 ? 2.0 : 0},
                   {.rank = n - 1,
                    .centre = Point(n, 1.0 / n),
                    .inner_radius = n > 1 ? HelmertScale(n - 1) : 0,
                    .outer_radius = std::sqrt((n - 1.0) / n),
                    .bounding_box = std::vector(n, Interval{n > 1 ? 0.0 : 1.0, 1}),
                    .walls = n}),
        scales_(n) {
    for (size_t k = 1; k < n; ++k) scales_[k] = HelmertScale(k);
  }

  double Support(std::span<const double> a) const override { return std::ranges::max(a); }

  bool Contains(std::span<const double> point) const override {
    const auto [total, count] = TallyAbove(point, -std::numeric_limits<double>::denorm_min());
    return count == point.size() && std::abs(total.value() - 1) <= 1e-15;
  }

  // Lowers every coordinate by the one amount after which the positive ones add up to 1.
  void Project(std::span<double> point) const override {
    // Far from the simplex, that 1 would otherwise be lost in rounding.
    const double top = std::ranges::max(point);
    if (std::abs(top) > 2) {
      for (double& x : point) x -= top;
    }
    // Michelot's method: the amount only rises as the coordinates that it takes to 0 are left out.
    double cut = (std::abs(top) > 2 ? 0 : top) - 1;
    for (size_t before = 0;;) {
      auto [excess, kept] = TallyAbove(point, cut);
      if (std::exchange(before, kept) == kept) break;
      excess.Add(-1);
      cut = std::max(cut, excess.value() / kept);
    }
    for (double& x : point) x = std::max(0.0, x - cut);
  }

  void ToFrame(std::span<const double> direction, std::span<double> local) const override {
    double before = 0;
    for (size_t k = 1; k <= rank(); ++k) {
      before += direction[k - 1];
      local[k - 1] = scales_[k] * (before - k * direction[k]);
    }
  }

  void FromFrame(std::span<const double> local, std::span<double> direction) const override {
    double after = 0;
    for (size_t k = rank(); k >= 1; --k) {
      const double weight = scales_[k] * local[k - 1];
      direction[k] = after - k * weight;
      after += weight;
    }
    direction[0] = after;
  }

  void Slacks(Numbers x, std::span<double> slacks) const override {
    std::ranges::copy(x, slacks.begin());
  }

  // The derivatives are Fᵀ(-1/x) and Fᵀ·diag(stress/x²)·F, written out.
  double StressedBarrier(Numbers x, Numbers stresses, std::span<double> gradient,
                         std::span<double> hessian) const override {
    const double value = -SumOfLogs(x);
    if (std::isinf(value)) return value;
    const size_t d = gradient.size();
    double inverses = 0;
    double squares = 0;
    for (size_t k = 1; k <= d; ++k) {
      inverses += 1 / x[k - 1];
      squares += stresses[k - 1] / (x[k - 1] * x[k - 1]);
      const double scale = scales_[k];
      const double last = k / x[k];
      gradient[k - 1] = scale * (last - inverses);
      if (hessian.empty()) continue;
      hessian[(k - 1) * (d + 1)] = scale * scale * (squares + stresses[k] * last * last);
      const double shared = scale * (squares - stresses[k] * last / x[k]);
      for (size_t j = k; j < d; ++j) {
        hessian[(k - 1) * d + j] = hessian[j * d + k - 1] = shared * scales_[j + 1];
      }
    }
    return value;
  }

  std::optional<std::vector<Point>> Vertices(size_t most) const override {
    if (dimension() > most) return std::nullopt;
    std::vector<Point> vertices(dimension());
    for (size_t i = 0; i < dimension(); ++i) vertices[i] = AlongAxis(dimension(), i, 1);
    return vertices;
  }

  std::optional<std::vector<Halfspace>> Facets(size_t most) const override {
    if (dimension() > most) return std::nullopt;
    std::vector<Halfspace> facets(dimension());
    for (size_t i = 0; i < dimension(); ++i) facets[i].normal = AlongAxis(dimension(), i, -1);
    return facets;
  }

  Decision Minimise(std::span<const double> cost) const override {
    // Two plain passes are quicker than min_element, each of whose steps waits for the last.
    return AlongAxis(dimension(), std::ranges::find(cost, std::ranges::min(cost)) - cost.begin(),
                     1);
  }

  // Exponential draws, as shares of their total.
  Decision Draw(Rng& rng) const override {
    Point point(dimension());
    Sum total;
    for (double& x : point) {
      x = -std::log((rng.Bits32() + 0.5) * 0x1p-32);
      total.Add(x);
    }
    for (double& x : point) x /= total.value();
    return point;
  }

  std::string Describe(DecisionView decision, std::span<const std::string> labels) const override {
    if (labels.empty()) return FormatPoint(decision.point);
    std::vector<std::string> shares;
    for (size_t i = 0; i < labels.size(); ++i) {
      if (decision.point[i] <= kPointTolerance) continue;
      shares.push_back(fmt::format("{:.6g} of {}", decision.point[i], labels[i]));
    }
    return Join(shares, ", ");
  }

 private:
  Point scales_;  // HelmertScale(k), from k = 1.
};

SpaceEstimate EstimateSimplex(const Space& space) {
  SpaceEstimate estimate = EstimateSimpleSpace(space);
  estimate.description_label_count = space.dimension();
  return estimate;
}

}  // namespace

SpaceRow SimplexRow() {
  return {.name = "simplex",
          .summary = "n weights that add up to 1, none negative. Losses lie between low and high.",
          .params = WithCostRange(
              {Param::Count("n", {1, kMaxDimension}, "number of weights").Default("3")}),
          .estimate = EstimateSimplex,
          .make = [](const Args& args) -> Result<SpacePtr> {
            return std::make_shared<Simplex>(args.Count("n"), ARENA_TRY(CostRange(args)));
          }};
}

}  // namespace arena
