// Routes between two nodes of a road network.
#include "game/formats/file_summary.h"
#include "game/formats/table_params.h"
#include "game/limits.h"
#include "game/spaces/route_space.h"
#include "game/spaces/spaces.h"

namespace arena {
namespace {

void CloseZones(Network& network, uint32_t source, uint32_t target) {
  std::vector<bool> is_zone(network.nodes.size());
  for (const uint32_t zone : network.zones) is_zone[zone] = true;
  for (Link& link : network.links) {
    const bool crosses =
        (is_zone[link.tail] && link.tail != source) || (is_zone[link.head] && link.head != target);
    if (link.open() && crosses) link.Close(Closure::kZone);
  }
}

// Keeps u→v if the search from the target settled v first. The order leaves no cycle, and holds
// the search's own shortest route even where links take no time.
RouteGraph KeepForward(const RouteGraph& graph) {
  Network network = graph.network();
  std::vector<double> times;
  times.reserve(network.links.size());
  for (const Link& link : network.links) times.push_back(link.time);
  std::vector<size_t> rank(graph.nodes(), graph.nodes());
  for (size_t next = 0; const uint32_t node : graph.SettlingOrder(times)) rank[node] = next++;
  for (Link& link : network.links) {
    if (link.open() && rank[link.head] >= rank[link.tail]) link.Close(Closure::kBackward);
  }
  return {std::move(network), graph.source(), graph.target()};
}

class Paths final : public RouteSpace, public FileSummary {
 public:
  Paths(RouteGraph graph, double slowdown, std::string file_summary)
      : RouteSpace(std::move(graph), slowdown), FileSummary(std::move(file_summary)) {}
};

NodeCase GetNodeCase(const Args& args) {
  if (!args.Has("case")) return NodeCase::kAsk;
  return args.Text("case") == "sensitive" ? NodeCase::kSensitive : NodeCase::kInsensitive;
}

Result<SpacePtr> MakePaths(const Args& args) {
  Network network = ARENA_TRY(Network::Parse(args.File(), GetTableOptions(args), GetNodeCase(args))
                                  .In(Quote(args.Text("file"))));
  std::string summary = FormatFileSummary(
      args, fmt::format("{} links between {} nodes", network.links.size(), network.nodes.size()),
      network.description);
  const uint32_t source = ARENA_TRY(network.Find(args.Text("from")));
  const uint32_t target = ARENA_TRY(network.Find(args.Text("to")));
  if (source == target) return Invalid("from= and to= must be different nodes");
  const double slowdown = args.Number("slowdown");
  Sum jammed;
  for (const Link& link : network.links) jammed.Add(slowdown * link.time);
  if (jammed.value() > kMaxMagnitude) {
    return OverLimit("the links could cost {} in all, over the limit of {}; scale the times",
                     jammed.value(), kMaxMagnitude);
  }

  CloseZones(network, source, target);
  RouteGraph graph(std::move(network), source, target);
  if (!graph.has_route()) {
    return Invalid("there is no route from node {} to node {}: links are one-way{}",
                   Quote(args.Text("from")), Quote(args.Text("to")),
                   graph.network().zones.empty() ? "" : ", and no route may cross a zone");
  }
  if (args.Text("routes") == "forward") graph = KeepForward(graph);
  return std::make_shared<Paths>(std::move(graph), slowdown, std::move(summary));
}

}  // namespace

SpaceRow PathsRow() {
  return {
      .name = "paths",
      .summary =
          "Drive a simple route through a road network. A link costs between 0 and slowdown times "
          "its free-flow time.",
      .params = WithSheetParams(
          {Param::File("a network: TNTP, DIMACS .gr, or a CSV list of links"),
           Param::Text("from", "the node where routes start").Required(),
           Param::Text("to", "the node where routes end").Required(),
           Param::Choice("routes", {"all", "forward"},
                         "forward keeps only links that lead towards the end, so no cycles"),
           Param::Number("slowdown", {1, kMaxMagnitude},
                         "a link's greatest cost, as a multiple of its free-flow time")
               .Default("3"),
           Param::Text("columns", "a CSV file's tail, head and time, such as 1+2+5"),
           Param::Choice("case", {"sensitive", "insensitive"},
                         "whether names that differ only in case or spacing are different nodes")
               .Default(""),
           MakeGuessParam()}),
      .estimate = EstimateRouteSpace,
      .make = MakePaths};
}

}  // namespace arena
