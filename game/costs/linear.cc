// Linear costs c·x. Their sum is linear too, so one call to the space's oracle finds the best
// decision.
#include <algorithm>

#include "game/costs/families.h"

namespace arena {
namespace {

class LinearHindsight final : public Hindsight {
 public:
  LinearHindsight(SpacePtr space, size_t lanes)
      : space_(std::move(space)), totals_(lanes * space_->dimension()) {
    solution_.best.resize(lanes);
  }

  void Add(const Costs& costs) override { totals_.Add(costs); }

  void Mark() override {
    std::vector<Optimum>& optima = solution_.optima.emplace_back(solution_.best.size());
    std::vector<double> total(space_->dimension());
    for (size_t lane = 0; lane < optima.size(); ++lane) {
      for (size_t i = 0; i < total.size(); ++i) total[i] = totals_[lane * total.size() + i];
      solution_.best[lane] = space_->Minimise(total);
      optima[lane].loss = space_->Dot(total, solution_.best[lane]);
    }
  }

  Solution Solve() override { return std::move(solution_); }

 private:
  SpacePtr space_;
  Sums totals_;
  Solution solution_;
};

class LinearCosts final : public CostFamily {
 public:
  explicit LinearCosts(SpacePtr space)
      : space_(std::move(space)),
        block_{.family = "linear", .width = space_->dimension()},
        safe_(space_->cost_set().SafeRange()) {}

  size_t width() const override { return space_->dimension(); }
  bool is_linear() const override { return true; }
  std::span<const CostBlock> blocks() const override { return {&block_, 1}; }
  Interval loss_range() const override { return space_->loss_range(); }
  double spread() const override { return space_->spread(); }

  Status Check(std::span<const double> cost) const override {
    return space_->cost_set().Check(cost);
  }

  double Loss(std::span<const double> cost, DecisionView decision) const override {
    return space_->Dot(cost, decision);
  }

  size_t FirstIllegal(const Costs& costs, size_t lanes) const override {
    return safe_ && safe_->ContainsAll(costs) ? lanes : CostFamily::FirstIllegal(costs, lanes);
  }

  void Losses(const Costs& costs, const Decisions& decisions,
              std::span<double> losses) const override {
    space_->DotAll(costs, decisions, losses);
  }

  void Subgradient(std::span<const double> cost, DecisionView /*decision*/,
                   std::span<double> gradient) const override {
    std::ranges::copy(cost, gradient.begin());
  }

  std::unique_ptr<Hindsight> NewHindsight(size_t lanes) const override {
    return std::make_unique<LinearHindsight>(space_, lanes);
  }

 private:
  SpacePtr space_;
  CostBlock block_;
  std::optional<Interval> safe_;
};

// c·x as one term of a convex cost.
class LinearTerm final : public Term {
 public:
  explicit LinearTerm(size_t dimension) : Term(dimension, /*rows=*/0) {}

  Result<Bounds> Bound(Numbers block, const Extent& extent, Effort effort) const override {
    return Bounds{extent.Range({block}, effort), extent.Size({block})};
  }

  double Value(Numbers block, Numbers x) const override { return Affine{block}(x); }

  void AddSubgradient(Numbers block, Numbers /*x*/, std::span<double> gradient) const override {
    AddScaled(gradient, 1, block);
  }

  void Accumulate(Numbers blocks, Numbers x, double /*mu*/, Smoothed& sums) const override {
    for (; !blocks.empty(); blocks = blocks.subspan(width())) {
      AccumulateFolded(blocks.first(width()), x, sums);
    }
  }

  size_t folded_width() const override { return width(); }

  void Fold(Numbers blocks, std::span<Sum> folded) const override {
    for (; !blocks.empty(); blocks = blocks.subspan(width()))
      AddToSums(folded, 1, blocks.first(width()));
  }

  void AccumulateFolded(Numbers folded, Numbers x, Smoothed& sums) const override {
    sums.value.Add(DotProduct(folded, x));
    AddScaled(sums.gradient, 1, folded);
  }
};

}  // namespace

CostFamilyPtr MakeLinearCosts(SpacePtr space) {
  return std::make_shared<LinearCosts>(std::move(space));
}

CostRow LinearRow() {
  return {.name = "linear",
          .summary =
              "c·x, with one number for each coordinate. Alone, it takes c from the space's own "
              "cost set.",
          .make = [](const Args&, size_t dimension) -> TermPtr {
            return std::make_unique<LinearTerm>(dimension);
          }};
}

}  // namespace arena
