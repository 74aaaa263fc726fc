#pragma once

#include <array>
#include <span>
#include <vector>

#include "game/base/random.h"
#include "game/spaces/route_graph.h"

namespace arena {

// The law q(x) ∝ exp(-c·x) on the routes of an acyclic graph, however many there are. Pushing the
// weights towards the source turns it into a walk that picks each next link on its own.
class RouteWeights {
 public:
  // The graph must be acyclic, have a route, and outlive this object. Starts with c = 0.
  explicit RouteWeights(const RouteGraph& graph);

  // Takes one cost for each link, of any sign and size. O(live links).
  void Set(std::span<const double> cost);

  // ln Σ exp(-c·x).
  double log_total() const { return log_onward_[graph_->source()]; }
  // `longest` is the length for which the route is given room at once.
  Route Draw(Rng& rng, size_t longest = 0) const;
  // Sets entry (i, j) of a square matrix to the chance that a route has both links[i] and
  // links[j], which must be live. O(live links) for each of `links`.
  void PairChances(std::span<const uint32_t> links, std::span<double> matrix);

 private:
  // Each step of a walk waits for the one before, so several walks go side by side.
  using Abreast = std::array<double, 4>;

  // Sets reach_ to the chance that a walk from each of `starts` passes each node.
  void Walk(const std::array<uint32_t, 4>& starts);

  const RouteGraph* graph_;
  std::vector<double> log_onward_;  // The total weight of the ways from each node to the target.
  std::vector<double> shares_;      // The chance of each link, for a walk that is at its tail.
  std::vector<Abreast> reach_;
  std::vector<double> chances_;  // That a route has each of the links.
};

}  // namespace arena
