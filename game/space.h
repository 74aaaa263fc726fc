#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "game/base/numbers.h"
#include "game/base/random.h"
#include "game/base/result.h"
#include "game/cost_set.h"
#include "game/moves.h"

namespace arena {

// The decision set S, a bounded subset of R^d, with the linear costs that go with it.
// Immutable, and safe to share between threads. Every method but Check needs a legal decision.
class Space {
 public:
  // What is fixed when a space is built.
  struct Facts {
    DecisionShape shape;
    CostSet cost_set;
    Interval loss_range;       // Holds c·x for every legal c and x.
    double spread = 0;         // Bounds c·x - c·y for every legal c, x and y.
    double l1_diameter = 0;    // Bounds the sum of |x_i - y_i| for every x and y.
    bool signed_costs = true;  // False if the oracle takes only costs that are not negative.
  };

  explicit Space(Facts facts) : facts_(std::move(facts)) {}
  virtual ~Space() = default;

  size_t dimension() const { return facts_.cost_set.bounds.size(); }
  const DecisionShape& shape() const { return facts_.shape; }
  const CostSet& cost_set() const { return facts_.cost_set; }
  Interval loss_range() const { return facts_.loss_range; }
  double spread() const { return facts_.spread; }
  double l1_diameter() const { return facts_.l1_diameter; }
  bool signed_costs() const { return facts_.signed_costs; }

  // This space as one of the kinds that offer more, such as IndicatorSpace, or else null.
  template <class Kind>
  const Kind* As() const {
    return dynamic_cast<const Kind*>(this);
  }

  // Whether a decision of the right shape is legal. A point is, if within float32 rounding of S.
  virtual Status Check(DecisionView decision) const = 0;
  // The first lane whose decision fails Check, or else `lanes`. This and DotAll save a virtual call
  // for each lane.
  virtual size_t FirstIllegal(const Decisions& decisions, size_t lanes) const {
    size_t first = lanes;
    decisions.ForEach(lanes, [&](size_t lane, DecisionView decision) {
      if (first == lanes && !Check(decision).ok()) first = lane;
    });
    return first;
  }
  // Moves a legal point into S, where it is scored.
  virtual void Snap(std::span<double> /*point*/) const {}
  // sum += weight · x.
  virtual void AddTo(std::span<double> sum, double weight, DecisionView decision) const = 0;
  // c·x.
  virtual double Dot(std::span<const double> cost, DecisionView decision) const = 0;
  virtual void DotAll(const Costs& costs, const Decisions& decisions,
                      std::span<double> dots) const {
    decisions.ForEach(dots.size(), [&](size_t lane, DecisionView decision) {
      dots[lane] = Dot(LaneOf(costs, lane, dimension()), decision);
    });
  }
  // The linear oracle: an exact minimiser of c·x over S, always the same one for the same c.
  virtual Decision Minimise(std::span<const double> cost) const = 0;
  // A random decision: uniform on S unless the space's documentation says otherwise.
  virtual Decision Draw(Rng& rng) const = 0;
  // Every decision, in a fixed order, or nothing if there are more than `most`.
  virtual std::optional<std::vector<Decision>> List(size_t /*most*/) const { return std::nullopt; }
  // The decision in the user's terms. `labels` names the coordinates, or is empty.
  virtual std::string Describe(DecisionView decision,
                               std::span<const std::string> labels) const = 0;

 private:
  Facts facts_;
};

}  // namespace arena
