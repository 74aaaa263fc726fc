#include "game/spaces/route_space.h"

#include <algorithm>
#include <cmath>

#include "game/base/text.h"
#include "game/limits.h"

namespace arena {
namespace {

// The greatest total of weights that are not negative along a route. With cycles that is NP-hard,
// and the bound is that a route leaves each node at most once.
double HeaviestRoute(const RouteGraph& graph, std::vector<double> weights) {
  Sum total;
  if (graph.acyclic()) {
    for (double& weight : weights) weight = -weight;
    for (const uint32_t link : graph.Cheapest(weights)) total.Add(-weights[link]);
    return total.value();
  }
  for (uint32_t node = 0; node < graph.nodes(); ++node) {
    double heaviest = 0;
    for (const uint32_t link : graph.out(node)) heaviest = std::max(heaviest, weights[link]);
    total.Add(heaviest);
  }
  return total.value();
}

size_t LongestRoute(const RouteGraph& graph) {
  return HeaviestRoute(graph, std::vector(graph.links().size(), 1.0));
}

Space::Facts FactsOfRoutes(const RouteGraph& graph, double slowdown) {
  Space::Facts facts{.shape = {.kind = DecisionShape::Kind::kIndexList,
                               .length = std::min(graph.nodes() - 1, graph.links().size()),
                               .choices = static_cast<uint32_t>(graph.links().size())},
                     .signed_costs = graph.acyclic()};
  std::vector<double> jammed;
  for (const Link& link : graph.links()) {
    jammed.push_back(slowdown * link.time);
    facts.cost_set.bounds.push_back({0, jammed.back()});
  }
  facts.spread = HeaviestRoute(graph, std::move(jammed));
  facts.loss_range = {0, facts.spread};
  facts.l1_diameter = std::min(2 * LongestRoute(graph), graph.live_links());
  return facts;
}

std::string_view WhyClosed(Closure closure) {
  if (closure == Closure::kUnusable) return "the file gives it no finite time";
  if (closure == Closure::kZone) return "a route may start or end in a zone, but not cross one";
  return "routes=forward keeps only the links that lead towards the destination";
}

}  // namespace

RouteSpace::RouteSpace(RouteGraph graph, double slowdown)
    : IndicatorSpace(FactsOfRoutes(graph, slowdown)),
      graph_(std::move(graph)),
      slowdown_(slowdown),
      longest_(LongestRoute(graph_)) {
  if (graph_.acyclic()) uniform_.emplace(graph_);
}

Status RouteSpace::Check(DecisionView decision) const {
  uint32_t node = graph_.source();
  for (const uint32_t index : decision.indices) {
    if (index >= dimension()) {
      return Invalid("there is no link {}: the links are 0 to {}", index, dimension() - 1);
    }
    const Link& link = graph_.links()[index];
    if (link.tail != node) {
      return Invalid("link {} leaves node {}, but the route is at node {}", index,
                     NameOf(link.tail), NameOf(node));
    }
    if (!link.open()) {
      return Invalid("link {}, from node {} to node {}, is closed: {}", index, NameOf(link.tail),
                     NameOf(link.head), WhyClosed(link.closure));
    }
    if (link.head == graph_.source() || link.head == node) {
      return Invalid("the route visits node {} twice", NameOf(link.head));
    }
    if (node == graph_.target()) {
      return Invalid("the route goes on past its destination, node {}", NameOf(node));
    }
    node = link.head;
  }
  if (node != graph_.target()) {
    return Invalid("the route ends at node {}, but must end at node {}", NameOf(node),
                   NameOf(graph_.target()));
  }
  // Every link of the walk has now been shown to be live.
  return graph_.acyclic() ? Status() : CheckSimple(decision.indices);
}

Status RouteSpace::CheckSimple(std::span<const uint32_t> route) const {
  std::vector<uint32_t> nodes(route.size());
  for (size_t i = 0; i < route.size(); ++i) nodes[i] = graph_.links()[route[i]].head;
  std::ranges::sort(nodes);
  const auto twice = std::ranges::adjacent_find(nodes);
  if (twice == nodes.end()) return {};
  return Invalid("the route visits node {} twice", NameOf(*twice));
}

Decision RouteSpace::Draw(Rng& rng) const {
  if (uniform_) return uniform_->Draw(rng, longest_);
  std::vector<double> cost(dimension());
  for (double& c : cost) c = rng.Uniform();
  return Minimise(cost);
}

std::optional<std::vector<Decision>> RouteSpace::List(size_t most) const {
  if (uniform_ && uniform_->log_total() > std::log(most + 1.0)) return std::nullopt;
  std::optional<std::vector<Route>> routes = graph_.AllRoutes(most);
  if (!routes) return std::nullopt;
  return std::vector<Decision>(std::move_iterator(routes->begin()),
                               std::move_iterator(routes->end()));
}

std::string RouteSpace::Describe(DecisionView decision, std::span<const std::string>) const {
  return fmt::format("route {} → {}", NameOf(graph_.source()),
                     Join(decision.indices, " → ",
                          [&](uint32_t link) { return NameOf(graph_.links()[link].head); }));
}

std::string RouteSpace::NameOf(uint32_t node) const {
  return Printable(graph_.network().nodes[node], kMaxNameBytes);
}

}  // namespace arena
