#include "server/web/link_use.h"

#include <algorithm>

#include "game/spaces/route_space.h"
#include "server/transcript/replay.h"

namespace arena {
namespace {

constexpr size_t kMostCostsReplayed = 20'000'000;
constexpr size_t kMostLinksShown = 500;

}  // namespace

Result<LinkUse> LinkUse::Count(std::istream& transcript) {
  std::optional<Game> game;
  std::vector<double> uses;
  LinkUse use;
  bool enough = false;
  const Result<Report> replayed =
      VerifyTranscript(transcript, [&](const Referee& referee) -> Status {
        if (!game) game = referee.game();
        uses.resize(game->space->dimension());
        referee.scored_decisions().ForEach(
            game->lanes, [&](size_t, DecisionView route) { game->space->AddTo(uses, 1, route); });
        enough = ++use.rounds * game->lanes * game->width() >= kMostCostsReplayed;
        return enough ? Invalid("enough rounds are counted") : Status();
      });
  if (!replayed.ok() && !enough) return replayed.error();
  const RouteSpace* space = game ? game->space->As<RouteSpace>() : nullptr;
  if (space == nullptr) return Invalid("no route was driven");

  const RouteGraph& graph = space->graph();
  const std::vector<std::string>& nodes = graph.network().nodes;
  use.source = nodes[graph.source()];
  use.target = nodes[graph.target()];
  const auto routes = static_cast<double>(use.rounds * game->lanes);
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    for (const uint32_t link : graph.out(node))
      use.links.push_back({nodes[node], nodes[graph.links()[link].head], uses[link] / routes});
  }
  std::ranges::stable_sort(use.links, std::greater(), &Road::share);
  use.links.resize(std::min(use.links.size(), kMostLinksShown));
  return use;
}

}  // namespace arena
