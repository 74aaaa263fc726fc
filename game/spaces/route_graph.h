#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "game/formats/network.h"

namespace arena {

// Link indices, in travel order.
using Route = std::vector<uint32_t>;

// The part of a network that matters on the way from a source to a target: its live links. A link
// is live if it is open, joins two different nodes, and lies on a walk that leaves the source once
// and ends on reaching the target. If the live links form no cycle, each lies on some route.
class RouteGraph {
 public:
  // A live link with its ends, so that a search reads its links from one array, in order.
  struct Step {
    uint32_t link;
    uint32_t tail;
    uint32_t head;
  };

  // Needs source != target.
  RouteGraph(Network network, uint32_t source, uint32_t target);

  const Network& network() const { return network_; }
  size_t nodes() const { return network_.nodes.size(); }
  // All links, live or not.
  const std::vector<Link>& links() const { return network_.links; }
  uint32_t source() const { return source_; }
  uint32_t target() const { return target_; }

  // The live links that leave and that enter a node, by rising index.
  std::span<const uint32_t> out(uint32_t node) const { return out_.of(node); }
  std::span<const uint32_t> in(uint32_t node) const { return in_.of(node); }
  size_t live_links() const { return out_.links.size(); }
  bool has_route() const { return live_links() > 0; }

  bool acyclic() const { return steps_.size() == live_links(); }
  // The live links, each after all that enter its tail. Links with one tail are neighbours. Needs
  // acyclic().
  std::span<const Step> steps() const { return steps_; }

  // The rest need has_route().

  // A route of least cost. Where there are cycles, a negative cost counts as 0.
  Route Cheapest(std::span<const double> cost) const;
  // The nodes as Dijkstra's search from the target settles them, as far as the source. Of the nodes
  // that are waiting at one distance, the lowest comes first.
  std::vector<uint32_t> SettlingOrder(std::span<const double> cost) const;
  // Every simple route, or nothing if there are more than `most`, or if to list them takes more
  // than kMaxListingSteps.
  std::optional<std::vector<Route>> AllRoutes(size_t most) const;

 private:
  // Links, grouped by one of their ends.
  struct Adjacency {
    std::vector<uint32_t> starts;
    std::vector<uint32_t> links;

    std::span<const uint32_t> of(uint32_t node) const {
      return {links.data() + starts[node], links.data() + starts[node + 1]};
    }
  };
  using End = uint32_t Link::*;
  struct Labels;

  Adjacency GroupBy(End end, std::span<const uint32_t> chosen) const;
  std::vector<bool> Reach(uint32_t start, const Adjacency& adjacency, End far) const;
  void SortTopologically();
  Route CheapestWithoutCycles(std::span<const double> cost) const;
  template <class Settled>
  void Dijkstra(std::span<const double> cost, Labels& labels, Settled settled) const;

  Network network_;
  uint32_t source_;
  uint32_t target_;
  Adjacency out_;
  Adjacency in_;
  std::vector<uint32_t> in_tails_;  // The tail of each of in_.links.
  std::vector<Step> steps_;
};

}  // namespace arena
