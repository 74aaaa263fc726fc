#pragma once

#include "game/spaces/indicator_space.h"
#include "game/spaces/route_weights.h"

namespace arena {

// Every simple route from a source to a target. A decision lists link indices in travel order. A
// link costs between 0 and `slowdown` times its free-flow time.
class RouteSpace : public IndicatorSpace {
 public:
  // Needs graph.has_route().
  RouteSpace(RouteGraph graph, double slowdown);
  RouteSpace(const RouteSpace&) = delete;  // Its weights point at its graph.

  // The links, adjacency, source, target and topological order.
  const RouteGraph& graph() const { return graph_; }
  double slowdown() const { return slowdown_; }
  // The most links on one route: exact on an acyclic network, and otherwise an upper bound.
  size_t longest() const { return longest_; }
  // The law that makes all routes equally likely. Needs an acyclic network.
  const RouteWeights& uniform() const { return *uniform_; }

  Status Check(DecisionView decision) const override;
  Decision Minimise(std::span<const double> cost) const override { return graph_.Cheapest(cost); }
  // Uniform on an acyclic network. Otherwise, the cheapest route under independent uniform costs.
  Decision Draw(Rng& rng) const override;
  std::optional<std::vector<Decision>> List(size_t most) const override;
  std::string Describe(DecisionView decision, std::span<const std::string> labels) const override;

 private:
  std::string NameOf(uint32_t node) const;
  Status CheckSimple(std::span<const uint32_t> route) const;

  RouteGraph graph_;
  double slowdown_;
  size_t longest_;
  std::optional<RouteWeights> uniform_;
};

}  // namespace arena
