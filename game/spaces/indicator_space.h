#pragma once

#include "game/space.h"

namespace arena {

// A space of 0/1 vectors. A decision lists its parts: the coordinates that are 1.
class IndicatorSpace : public Space {
 public:
  using Space::Space;

  void AddTo(std::span<double> sum, double weight, DecisionView decision) const final {
    for (const uint32_t part : decision.indices) sum[part] += weight;
  }

  double Dot(std::span<const double> cost, DecisionView decision) const final {
    if (decision.indices.size() == 1) return cost[decision.index()];
    Sum total;
    for (const uint32_t part : decision.indices) total.Add(cost[part]);
    return total.value();
  }

  void DotAll(const Costs& costs, const Decisions& decisions, std::span<double> dots) const final {
    if (!decisions.lengths.empty() || shape().length != 1)
      return Space::DotAll(costs, decisions, dots);
    for (size_t lane = 0, width = dimension(); lane < dots.size(); ++lane)
      dots[lane] = Dot(LaneOf(costs, lane, width), {LaneOf(decisions.indices, lane, 1)});
  }
};

}  // namespace arena
