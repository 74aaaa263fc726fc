// What the readers of road networks share.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "game/formats/file_text.h"
#include "game/formats/network.h"

namespace arena {

// Gathers a file's links, in order, and numbers their nodes.
class NetworkBuilder {
 public:
  explicit NetworkBuilder(NodeCase node_case = NodeCase::kSensitive) : node_case_(node_case) {}

  // The texts must outlive the builder. A time of `inf` makes the link unusable.
  Status Add(std::string_view tail, std::string_view head, std::string_view time,
             DecimalMark mark = DecimalMark::kPoint);
  size_t links() const { return links_.size(); }
  // Refuses a network with no link. Nodes come by rising id.
  Result<Network> Finish() &&;

 private:
  uint32_t FindOrAddNode(std::string_view id);

  const NodeCase node_case_;
  std::vector<std::string_view> ids_;  // Nodes are numbered as they first appear.
  // An id that is a small number is its own place in a table. Both hold a node's number plus 1.
  std::vector<uint32_t> by_number_;
  std::unordered_map<std::string_view, uint32_t> by_name_;
  std::unordered_map<std::string, uint32_t> by_name_key_;  // For NodeCase::kInsensitive.
  std::vector<Link> links_;
};

// Whether the text starts as that format does, and its reader.
bool IsTntp(std::string_view text);
Result<Network> ReadTntp(std::string_view text);
bool IsDimacs(std::string_view text);
Result<Network> ReadDimacs(std::string_view text);

Result<Network> ReadEdgeList(const FileText& text, const TableOptions& options, NodeCase node_case);

}  // namespace arena
