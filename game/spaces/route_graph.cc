#include "game/spaces/route_graph.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <memory_resource>
#include <numeric>
#include <queue>

#include "game/limits.h"

namespace arena {

namespace {

// A search on a small network stays on the stack, and one on a large network dwarfs its few
// allocations.
class SearchMemory {
 public:
  SearchMemory() : resource_(stack_.data(), stack_.size()) {}
  std::pmr::memory_resource* get() { return &resource_; }

 private:
  std::array<std::byte, 16'384> stack_;
  std::pmr::monotonic_buffer_resource resource_;
};

}  // namespace

// The best way known from each node to the target.
struct RouteGraph::Labels {
  struct Label {
    double distance = INFINITY;
    uint32_t next_link = 0;
    uint32_t links_left = 0;  // 0 at the target, and where no way is known.
  };

  explicit Labels(const RouteGraph& graph) : of(graph.nodes(), memory.get()) {}

  SearchMemory memory;
  std::pmr::vector<Label> of;
};

RouteGraph::RouteGraph(Network network, uint32_t source, uint32_t target)
    : network_(std::move(network)), source_(source), target_(target) {
  std::vector<uint32_t> live(links().size());
  std::iota(live.begin(), live.end(), 0);
  std::erase_if(live, [&](uint32_t index) {
    const Link& link = links()[index];
    return !link.open() || link.tail == link.head || link.head == source || link.tail == target;
  });
  const std::vector<bool> from_source = Reach(source, GroupBy(&Link::tail, live), &Link::head);
  const std::vector<bool> to_target = Reach(target, GroupBy(&Link::head, live), &Link::tail);
  std::erase_if(live, [&](uint32_t index) {
    return !from_source[links()[index].tail] || !to_target[links()[index].head];
  });
  out_ = GroupBy(&Link::tail, live);
  in_ = GroupBy(&Link::head, live);
  in_tails_.reserve(live.size());
  for (const uint32_t link : in_.links) in_tails_.push_back(links()[link].tail);
  SortTopologically();
}

RouteGraph::Adjacency RouteGraph::GroupBy(End end, std::span<const uint32_t> chosen) const {
  Adjacency groups{std::vector<uint32_t>(nodes() + 1), std::vector<uint32_t>(chosen.size())};
  for (const uint32_t link : chosen) ++groups.starts[links()[link].*end];
  std::partial_sum(groups.starts.begin(), groups.starts.end(), groups.starts.begin());
  for (size_t i = chosen.size(); i-- > 0;) {
    groups.links[--groups.starts[links()[chosen[i]].*end]] = chosen[i];
  }
  return groups;
}

std::vector<bool> RouteGraph::Reach(uint32_t start, const Adjacency& adjacency, End far) const {
  std::vector<bool> reached(nodes());
  for (std::vector<uint32_t> waiting = {start}; !waiting.empty();) {
    const uint32_t node = waiting.back();
    waiting.pop_back();
    if (reached[node]) continue;
    reached[node] = true;
    for (const uint32_t link : adjacency.of(node)) waiting.push_back(links()[link].*far);
  }
  return reached;
}

// Kahn's algorithm. It never gets to the links of a cycle.
void RouteGraph::SortTopologically() {
  std::vector<uint32_t> arrived(nodes());
  const auto leave = [&](uint32_t node) {
    for (const uint32_t link : out(node)) steps_.push_back({link, node, links()[link].head});
  };
  leave(source_);
  for (size_t done = 0; done < steps_.size();) {  // It grows meanwhile.
    const uint32_t node = steps_[done++].head;
    if (++arrived[node] == in(node).size()) leave(node);
  }
}

template <class Settled>
void RouteGraph::Dijkstra(std::span<const double> cost, Labels& labels, Settled settled) const {
  // A distance's bits, then its node. Distances are not negative, so their bits have their order,
  // and whole numbers compare without the branch that no processor could predict.
  using Entry = __uint128_t;
  const auto entry_of = [&](uint32_t node) {
    return Entry{std::bit_cast<uint64_t>(labels.of[node].distance)} << 64 | node;
  };
  std::priority_queue<Entry, std::pmr::vector<Entry>, std::greater<>> waiting(
      std::greater<>(), std::pmr::vector<Entry>(labels.memory.get()));
  labels.of[target_].distance = 0;
  waiting.push(entry_of(target_));
  while (true) {
    const Entry entry = waiting.top();
    waiting.pop();
    const auto node = static_cast<uint32_t>(entry);
    if (entry != entry_of(node)) continue;
    settled(node);
    if (node == source_) return;
    const Labels::Label head = labels.of[node];
    for (uint32_t i = in_.starts[node]; i < in_.starts[node + 1]; ++i) {
      Labels::Label& tail = labels.of[in_tails_[i]];
      const double distance = head.distance + std::max(0.0, cost[in_.links[i]]);
      if (distance >= tail.distance && tail.links_left > 0) continue;
      tail = {distance, in_.links[i], head.links_left + 1};
      waiting.push(entry_of(in_tails_[i]));
    }
  }
}

// The sweep keeps only distances, which takes no branch. The route is then found again from them:
// of equally good links, the last.
Route RouteGraph::CheapestWithoutCycles(std::span<const double> cost) const {
  SearchMemory memory;
  std::pmr::vector<double> distance(nodes(), INFINITY, memory.get());
  distance[target_] = 0;
  for (size_t i = steps_.size(); i-- > 0;) {
    const auto [link, tail, head] = steps_[i];
    distance[tail] = std::min(distance[tail], distance[head] + cost[link]);
  }
  std::pmr::vector<uint32_t> route(memory.get());
  route.reserve(nodes());
  for (uint32_t node = source_; node != target_; node = links()[route.back()].head) {
    uint32_t best = out(node).front();
    for (const uint32_t link : out(node).subspan(1)) {
      best = distance[links()[link].head] + cost[link] <= distance[node] ? link : best;
    }
    route.push_back(best);
  }
  return {route.begin(), route.end()};
}

Route RouteGraph::Cheapest(std::span<const double> cost) const {
  if (acyclic()) return CheapestWithoutCycles(cost);
  Labels labels(*this);
  Dijkstra(cost, labels, [](uint32_t /*node*/) {});
  Route route(labels.of[source_].links_left);
  for (uint32_t node = source_; uint32_t& link : route) {
    link = labels.of[node].next_link;
    node = links()[link].head;
  }
  return route;
}

std::vector<uint32_t> RouteGraph::SettlingOrder(std::span<const double> cost) const {
  Labels labels(*this);
  std::vector<uint32_t> order;
  Dijkstra(cost, labels, [&](uint32_t node) { order.push_back(node); });
  return order;
}

// Depth first, with Tarjan's marks (1973): a node that led nowhere stays marked until a node before
// it that did lead somewhere is left. So no maze of dead ends is searched over and over.
std::optional<std::vector<Route>> RouteGraph::AllRoutes(size_t most) const {
  struct Visit {
    std::span<const uint32_t> untried;
    size_t marks_before;
    size_t routes_before;
  };
  std::vector<Route> routes;
  std::vector<bool> marked(nodes());
  std::vector<uint32_t> marks;
  Route route;
  std::vector<Visit> visits = {{out(source_), 0, 0}};
  for (size_t steps = 0; steps < kMaxListingSteps && routes.size() <= most; ++steps) {
    Visit& visit = visits.back();
    if (visit.untried.empty()) {
      if (route.empty()) return routes;
      for (; routes.size() > visit.routes_before && marks.size() > visit.marks_before;
           marks.pop_back()) {
        marked[marks.back()] = false;
      }
      visits.pop_back();
      route.pop_back();
      continue;
    }
    const uint32_t link = visit.untried.front();
    visit.untried = visit.untried.subspan(1);
    const uint32_t node = links()[link].head;
    if (marked[node]) continue;
    route.push_back(link);
    visits.push_back({out(node), marks.size(), routes.size()});
    marked[node] = true;
    marks.push_back(node);
    if (node == target_) {
      routes.push_back(route);
      steps += route.size();
    }
  }
  return std::nullopt;
}

}  // namespace arena
