// Road networks, as they are published. docs/roads.md gives the rules.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "game/base/result.h"
#include "game/formats/table_options.h"

namespace arena {

// Why no route may use a link.
enum class Closure : uint8_t {
  kOpen,
  kUnusable,  // The file gives it no finite time.
  kZone,      // It would take a route through a zone.
  kBackward,  // routes=forward dropped it.
};

// A one-way road. Its ends are indices into Network::nodes.
struct Link {
  uint32_t tail = 0;
  uint32_t head = 0;
  double time = 0;  // In free flow. 0 if the link is closed.
  Closure closure = Closure::kOpen;

  bool open() const { return closure == Closure::kOpen; }
  void Close(Closure why) {
    closure = why;
    time = 0;
  }
};

// Whether two names that differ only in case or spacing are one node. By default, that is a
// question.
enum class NodeCase { kAsk, kSensitive, kInsensitive };

struct Network {
  // Reads TNTP, DIMACS .gr or a CSV edge list, whichever the text is. There is at least one link.
  // Links keep the file's order, and nodes come by rising id.
  // For CSV, `options.columns` gives the tail, the head and the time.
  static Result<Network> Parse(std::string_view bytes, const TableOptions& options = {},
                               NodeCase node_case = NodeCase::kAsk);

  // The node that has this id. O(nodes).
  Result<uint32_t> Find(std::string_view id) const;

  std::vector<std::string> nodes;  // The users' ids.
  std::vector<Link> links;
  std::vector<uint32_t> zones;  // Nodes that may only start or end a route.
  NodeCase node_case = NodeCase::kSensitive;
  std::string description;  // The format, or the columns used and ignored.
};

}  // namespace arena
