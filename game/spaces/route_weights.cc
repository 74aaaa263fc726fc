#include "game/spaces/route_weights.h"

#include <algorithm>
#include <cmath>

namespace arena {

RouteWeights::RouteWeights(const RouteGraph& graph)
    : graph_(&graph), log_onward_(graph.nodes()), shares_(graph.links().size()) {
  Set(std::vector<double>(graph.links().size()));
}

void RouteWeights::Set(std::span<const double> cost) {
  const std::vector<Link>& links = graph_->links();
  for (size_t left = graph_->steps().size(); left > 0;) {
    const uint32_t node = graph_->steps()[left - 1].tail;
    const std::span<const uint32_t> out = graph_->out(node);
    double most = -INFINITY;
    for (const uint32_t link : out) {
      shares_[link] = log_onward_[links[link].head] - cost[link];
      most = std::max(most, shares_[link]);
    }
    double total = 0;
    for (const uint32_t link : out) {
      shares_[link] = std::exp(shares_[link] - most);
      total += shares_[link];
    }
    for (const uint32_t link : out) shares_[link] /= total;
    log_onward_[node] = most + std::log(total);
    left -= out.size();
  }
}

Route RouteWeights::Draw(Rng& rng, size_t longest) const {
  Route route;
  route.reserve(longest);
  for (uint32_t node = graph_->source(); node != graph_->target();) {
    const std::span<const uint32_t> out = graph_->out(node);
    size_t i = 0;
    for (double left = rng.Uniform(); i + 1 < out.size() && left >= shares_[out[i]]; ++i) {
      left -= shares_[out[i]];
    }
    route.push_back(out[i]);
    node = graph_->links()[out[i]].head;
  }
  return route;
}

void RouteWeights::PairChances(std::span<const uint32_t> links, std::span<double> matrix) {
  const std::vector<Link>& all = graph_->links();
  const size_t n = links.size();
  std::ranges::fill(matrix, 0);
  chances_.resize(n);
  // Walk 0 is from the source, and walk i + 1 from the head of link i.
  const auto start_of = [&](size_t walk) {
    return walk == 0 || walk > n ? graph_->source() : all[links[walk - 1]].head;
  };
  for (size_t first = 0; first <= n; first += 4) {
    Walk({start_of(first), start_of(first + 1), start_of(first + 2), start_of(first + 3)});
    for (size_t j = 0; j < n && first == 0; ++j) {
      matrix[j * n + j] = chances_[j] = reach_[all[links[j]].tail][0] * shares_[links[j]];
    }
    for (size_t j = 0; j < n; ++j) {
      const Abreast reach = reach_[all[links[j]].tail];
      const double share = shares_[links[j]];
      for (size_t i = std::max<size_t>(first, 1) - 1; i < std::min(first + 3, n); ++i) {
        const double in_this_order = chances_[i] * reach[i + 1 - first] * share;
        matrix[i * n + j] += in_this_order;
        matrix[j * n + i] += in_this_order;
      }
    }
  }
}

void RouteWeights::Walk(const std::array<uint32_t, 4>& starts) {
  reach_.resize(graph_->nodes());
  reach_[graph_->source()] = {};
  for (const RouteGraph::Step& step : graph_->steps()) reach_[step.head] = {};
  for (size_t k = 0; k < starts.size(); ++k) reach_[starts[k]][k] = 1;
  for (const RouteGraph::Step& step : graph_->steps()) {
    const Abreast from = reach_[step.tail];
    const double share = shares_[step.link];
    for (size_t k = 0; k < from.size(); ++k) reach_[step.head][k] += from[k] * share;
  }
}

}  // namespace arena
