// Awerbuch and Kleinberg's chain of experts, one at each node, each choosing the link by which to
// arrive there. A reconstruction: it has none of the paper's phases, and its suffixes are fixed.
//
// Each round:
//   with probability 1 - δ, drive prefix(target);
//   otherwise draw one of the m links, e = (u, v), drive prefix(u), e, suffix(v), and add
//   (m/δ)·loss to e's score at v.
// The links into v share suffix(v), so its cost cancels when they are compared.
#include <algorithm>
#include <cmath>

#include "client/learners/learners.h"
#include "client/learners/softmin.h"
#include "game/spaces/route_space.h"

namespace arena {
namespace {

class ChainOfExperts final : public Learner {
 public:
  explicit ChainOfExperts(const Game& game)
      : space_(std::static_pointer_cast<const RouteSpace>(game.space)),
        graph_(space_->graph()),
        experts_at_(graph_.nodes()) {
    size_t most_in = 2;
    for (uint32_t node = 0; node < graph_.nodes(); ++node) {
      most_in = std::max(most_in, graph_.in(node).size());
    }
    const double m = graph_.live_links();
    const double h = space_->longest();
    delta_ = std::min(1.0, std::cbrt(h * h * m * std::log(most_in) / (2.0 * game.rounds)));
    const double eta = std::sqrt(2 * delta_ * std::log(most_in) / (m * game.rounds));
    for (uint32_t node = 0; node < graph_.nodes(); ++node) {
      experts_at_[node] = experts_.size();
      if (graph_.in(node).size() > 1) experts_.emplace_back(graph_.in(node).size(), eta);
    }
  }

  double delta() const { return delta_; }

  Decision Act(Round /*round*/, Rng& rng) override {
    probe_.reset();
    if (!rng.Chance(delta_)) return Prefix(graph_.target(), rng);
    probe_ = graph_.steps()[rng.Below(graph_.live_links())].link;
    Route route = Prefix(graph_.links()[*probe_].tail, rng);
    route.push_back(*probe_);
    while (HeadOf(route.back()) != graph_.target()) {
      route.push_back(graph_.out(HeadOf(route.back())).front());
    }
    return route;
  }

  void Observe(const Feedback& feedback) override {
    if (!probe_) return;
    const uint32_t node = HeadOf(*probe_);
    const std::span<const uint32_t> rivals = graph_.in(node);
    if (rivals.size() == 1) return;
    const double loss = space_->loss_range().ToUnit(feedback.loss);
    experts_[experts_at_[node]].Add(std::ranges::lower_bound(rivals, *probe_) - rivals.begin(),
                                    graph_.live_links() / delta_ * loss);
  }

 private:
  uint32_t HeadOf(uint32_t link) const { return graph_.links()[link].head; }

  // A random way from the source to `node`, drawn backwards.
  Route Prefix(uint32_t node, Rng& rng) const {
    Route route;
    route.reserve(space_->longest());
    while (node != graph_.source()) {
      const std::span<const uint32_t> ways = graph_.in(node);
      route.push_back(ways[ways.size() > 1 ? experts_[experts_at_[node]].Draw(rng) : 0]);
      node = graph_.links()[route.back()].tail;
    }
    std::ranges::reverse(route);
    return route;
  }

  std::shared_ptr<const RouteSpace> space_;
  const RouteGraph& graph_;
  double delta_ = 1;
  std::vector<Softmin> experts_;  // For the nodes that have a choice.
  std::vector<uint32_t> experts_at_;
  std::optional<uint32_t> probe_;
};

std::optional<double> AwerbuchKleinbergRoutesBound(const Args& /*args*/, const Game& game) {
  return 3 * ChainOfExperts(game).delta() * game.rounds;
}

BotEstimate EstimateChainOfExperts(const Args& /*args*/, const Game& game) {
  constexpr double kBytesPerExpert = sizeof(Softmin) + 32;  // With two allocation headers.
  const RouteGraph& graph = game.space->As<RouteSpace>()->graph();
  double lane_bytes = sizeof(uint32_t) * graph.nodes();
  for (uint32_t node = 0; node < graph.nodes(); ++node) {
    const size_t link_count = graph.in(node).size();
    if (link_count > 1)
      lane_bytes += kBytesPerExpert + Softmin::kDoublesPerArm * sizeof(double) * link_count;
  }
  return EstimateVectorBot(game, lane_bytes / (sizeof(double) * game.width()));
}

}  // namespace

LearnerRow AwerbuchKleinbergRoutesRow() {
  return {
      .name = "awerbuch-kleinberg-routes",
      .summary = "One Hedge at each node chooses the link by which to arrive there.",
      .source = "a simplified reconstruction of Awerbuch and Kleinberg 2004",
      .guarantee =
          "3 (H² m ln Δ / 2)^(1/3) T^(2/3), for m links, at most H on a route and Δ into a node",
      .bound = AwerbuchKleinbergRoutesBound,
      .holds = Holds::kOblivious,
      .needs = {.routes = true, .signed_costs = true},
      .estimate = EstimateChainOfExperts,
      .make = [](const Args&, const Game& game) -> Result<LearnerPtr> {
        return PerLane(game, ChainOfExperts(game));
      }};
}

}  // namespace arena
