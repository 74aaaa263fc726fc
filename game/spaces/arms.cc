// The multi-armed bandit: S is the n unit vectors.
#include <algorithm>

#include "game/limits.h"
#include "game/spaces/indicator_space.h"
#include "game/spaces/spaces.h"

namespace arena {
namespace {

class Arms final : public IndicatorSpace {
 public:
  Arms(uint32_t n, Interval costs)
      : IndicatorSpace({.shape = {.choices = n},
                        .cost_set = {.bounds = std::vector(n, costs)},
                        .loss_range = costs,
                        .spread = costs.width(),
                        .l1_diameter = 2}) {}

  Status Check(DecisionView decision) const override {
    if (decision.index() < shape().choices) return {};
    return Invalid("there is no arm {}: the arms are 0 to {}", decision.index(), dimension() - 1);
  }

  size_t FirstIllegal(const Decisions& decisions, size_t /*lanes*/) const override {
    return FirstBeyond(decisions.indices, shape().choices);
  }

  Decision Minimise(std::span<const double> cost) const override {
    // Two passes are faster than min_element's one, each step of which waits for a load.
    return std::ranges::find(cost, std::ranges::min(cost)) - cost.begin();
  }

  Decision Draw(Rng& rng) const override { return rng.Below(shape().choices); }

  std::optional<std::vector<Decision>> List(size_t most) const override {
    return ListIndices(shape().choices, most);
  }

  std::string Describe(DecisionView decision, std::span<const std::string> labels) const override {
    return labels.empty() ? fmt::format("arm {}", decision.index()) : labels[decision.index()];
  }
};

Result<SpacePtr> MakeArms(const Args& args) {
  return std::make_shared<Arms>(args.Count("n"), ARENA_TRY(CostRange(args)));
}

SpaceEstimate EstimateArms(const Space& space) {
  SpaceEstimate estimate = EstimateSimpleSpace(space);
  estimate.decision_count = space.dimension();
  estimate.dot_work = 1;
  estimate.description_bytes = sizeof("arm 999999");
  estimate.description_label_count = 1;
  return estimate;
}

}  // namespace

// fmt prints the shortest text that reads back as the same double.
Spec ArmsSpec(size_t n, Interval costs) {
  return {.name = "arms",
          .settings = {{"n", std::to_string(n)},
                       {"low", fmt::format("{}", costs.low)},
                       {"high", fmt::format("{}", costs.high)}}};
}

SpaceRow ArmsRow() {
  return {.name = "arms",
          .summary = "Choose one of n arms. Each arm costs between low and high.",
          .params = WithCostRange(
              {Param::Count("n", {1, kMaxDimension}, "number of arms").Default("10")}),
          .estimate = EstimateArms,
          .make = MakeArms};
}

}  // namespace arena
