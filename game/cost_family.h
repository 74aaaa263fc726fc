#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "game/base/numbers.h"
#include "game/base/result.h"
#include "game/moves.h"

namespace arena {

// The least total cost of a fixed decision. The true minimum lies in [loss - gap, loss].
struct Optimum {
  double loss = 0;
  double gap = 0;
};

// Remembers as much of a match's costs as it takes to find the best fixed decision on each lane.
class Hindsight {
 public:
  struct Solution {
    std::vector<std::vector<Optimum>> optima;  // For each mark, for each lane.
    std::vector<Decision> best;                // At the last mark, for each lane.
    std::vector<double> smoothing;  // For each lane, if a solver found `best`. See LaneOutcome.
  };

  virtual ~Hindsight() = default;

  // Takes one round's legal costs.
  virtual void Add(const Costs& costs) = 0;
  // Asks for the optimum over the rounds added so far, which may be none.
  virtual void Mark() = 0;
  // Answers every mark. It is called once, and may be slow.
  virtual Solution Solve() = 0;
};

// Where one of a game's families lies among the numbers of a cost. docs/convex.md has the layouts.
struct CostBlock {
  template <class Number>
  std::span<Number> Of(std::span<Number> cost) const {
    return cost.subspan(offset, width);
  }

  std::string_view family;
  size_t offset = 0;
  size_t width = 0;
  size_t rows = 0;  // Affine functions, after a weight. A linear block has none, only its slope.
};

// The functions on a space that an adversary may choose, each written as width() numbers.
// Immutable, and safe to share between threads.
class CostFamily {
 public:
  virtual ~CostFamily() = default;

  virtual size_t width() const = 0;
  // Whether a cost is c·x, written as c alone. If not, this is a ConvexCosts.
  virtual bool is_linear() const = 0;
  // One for each family, in order. Unless is_linear(), one more number follows them: a constant.
  virtual std::span<const CostBlock> blocks() const = 0;
  // Holds the value of every legal cost at every decision; of a convex one, to kRangeTolerance.
  virtual Interval loss_range() const = 0;
  // G: bounds how far one legal cost can differ between two decisions.
  virtual double spread() const = 0;

  // Whether width() numbers are a legal cost.
  virtual Status Check(std::span<const double> cost) const = 0;
  // A legal cost's value at a legal decision.
  virtual double Loss(std::span<const double> cost, DecisionView decision) const = 0;
  // These two take all lanes at once, which a family may do faster.
  // The first lane whose cost fails Check, or else `lanes`.
  virtual size_t FirstIllegal(const Costs& costs, size_t lanes) const {
    size_t lane = 0;
    while (lane < lanes && Check(LaneOf(costs, lane, width())).ok()) ++lane;
    return lane;
  }
  virtual void Losses(const Costs& costs, const Decisions& decisions,
                      std::span<double> losses) const {
    decisions.ForEach(losses.size(), [&, numbers = width()](size_t lane, DecisionView decision) {
      losses[lane] = Loss(LaneOf(costs, lane, numbers), decision);
    });
  }
  // Sets `gradient`, one number for each coordinate, to a subgradient of the cost there.
  virtual void Subgradient(std::span<const double> cost, DecisionView decision,
                           std::span<double> gradient) const = 0;
  virtual std::unique_ptr<Hindsight> NewHindsight(size_t lanes) const = 0;
  // For a family that needs a solver: the most memory that its Hindsight keeps, and about how many
  // products one step of the solver takes over all lanes.
  virtual double history_bytes(size_t /*lanes*/, Round /*rounds*/) const { return 0; }
  virtual double solver_work(size_t /*lanes*/, Round /*rounds*/) const { return 0; }
};

}  // namespace arena
