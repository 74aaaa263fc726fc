#include "game/formats/network.h"

#include <algorithm>
#include <numeric>

#include "game/base/name_key.h"
#include "game/base/text.h"
#include "game/formats/network_builder.h"
#include "game/limits.h"

namespace arena {
namespace {

// A data frame may write node 7 as 7.0 in one column and as 7 in the other.
std::string_view PlainId(std::string_view id) {
  if (id.size() < 3 || !id.ends_with(".0")) return id;
  const std::string_view whole = id.substr(0, id.size() - 2);
  return whole.find_first_not_of("0123456789") == id.npos ? whole : id;
}

constexpr size_t kSmallNumbers = 1'000'000;

// The number that `id` is the usual way to write, or else kSmallNumbers.
size_t SmallNumber(std::string_view id) {
  size_t number = 0;
  for (const char digit : id) {
    number = 10 * number + (digit - '0');
    if (digit < '0' || digit > '9' || number >= kSmallNumbers) return kSmallNumbers;
  }
  return id.size() > 1 && id[0] == '0' ? kSmallNumbers : number;
}

// Puts whole numbers in their numerical order.
std::pair<size_t, std::string_view> IdOrder(std::string_view id) { return {id.size(), id}; }

Status CheckDistinctNames(std::span<const std::string_view> ids) {
  std::vector<std::pair<size_t, std::string_view>> hashed_ids;
  hashed_ids.reserve(ids.size());
  for (const std::string_view id : ids)
    hashed_ids.emplace_back(std::hash<std::string>()(GetNameKey(id)), id);
  std::ranges::sort(hashed_ids);
  const auto twin = std::ranges::adjacent_find(hashed_ids, [](const auto& left, const auto& right) {
    return left.first == right.first && GetNameKey(left.second) == GetNameKey(right.second);
  });
  if (twin == hashed_ids.end()) return {};
  return Invalid(
      "the nodes {} and {} differ only in case or spacing; add case=insensitive if they are one "
      "node, or case=sensitive if they are two",
      Quote(twin[0].second), Quote(twin[1].second));
}

}  // namespace

Result<Network> Network::Parse(std::string_view bytes, const TableOptions& options,
                               NodeCase node_case) {
  const FileText text = ARENA_TRY(FileText::Decode(bytes));
  const bool is_tntp = IsTntp(text.view());
  if (!is_tntp && !IsDimacs(text.view())) {
    return ReadEdgeList(
        text, options,
        options.guess && node_case == NodeCase::kAsk ? NodeCase::kSensitive : node_case);
  }
  if (!options.columns.empty() || options.decimal || options.delimiter) {
    return Invalid(
        "columns=, decimal= and delimiter= are for CSV files, and this is TNTP or DIMACS");
  }
  Network network = ARENA_TRY(is_tntp ? ReadTntp(text.view()) : ReadDimacs(text.view()));
  network.description = is_tntp ? "format: TNTP, by free-flow time" : "format: DIMACS";
  return network;
}

Result<uint32_t> Network::Find(std::string_view id) const {
  auto found = std::ranges::find(nodes, PlainId(id));
  if (found == nodes.end() && node_case == NodeCase::kInsensitive)
    found = std::ranges::find(nodes, GetNameKey(id), GetNameKey);
  if (found != nodes.end()) return static_cast<uint32_t>(found - nodes.begin());
  return Invalid("no link touches a node {}; the nodes run from {} to {}", Quote(id),
                 Quote(nodes.front()), Quote(nodes.back()));
}

Status NetworkBuilder::Add(std::string_view tail, std::string_view head, std::string_view time,
                           DecimalMark mark) {
  static constexpr std::string_view kEndless[] = {"inf", "+inf", "infinity", "∞"};
  if (links_.size() == kMaxDimension) {
    return OverLimit("the network is over the limit of {} links; use a part of it", kMaxDimension);
  }
  if (tail.empty() || head.empty()) return Invalid("a link needs a node at each end");
  Link link = {.tail = FindOrAddNode(tail), .head = FindOrAddNode(head)};
  const std::optional<double> number = ParseCell(time, mark);
  if (number && *number >= 0 && *number <= kMaxMagnitude) {
    link.time = *number;
  } else if (IsOneOf(time, kEndless)) {
    link.Close(Closure::kUnusable);
  } else {
    return Invalid("the time {} must be a number from 0 to {}, or inf for an unusable link",
                   Quote(time), kMaxMagnitude);
  }
  links_.push_back(link);
  return {};
}

uint32_t NetworkBuilder::FindOrAddNode(std::string_view id) {
  id = PlainId(id);
  const size_t number = SmallNumber(id);
  if (number < kSmallNumbers && number >= by_number_.size()) by_number_.resize(number + 1);
  uint32_t& slot = number < kSmallNumbers ? by_number_[number] : by_name_[id];
  if (slot != 0) return slot - 1;
  if (number == kSmallNumbers && node_case_ == NodeCase::kInsensitive) {
    const auto [twin, is_new] = by_name_key_.try_emplace(GetNameKey(id), ids_.size() + 1);
    if (!is_new) return (slot = twin->second) - 1;
  }
  ids_.push_back(id);
  slot = ids_.size();
  return slot - 1;
}

Result<Network> NetworkBuilder::Finish() && {
  if (links_.empty()) return Invalid("the file has no links");
  if (node_case_ == NodeCase::kAsk && !by_name_.empty()) ARENA_TRY(CheckDistinctNames(ids_));
  std::vector<uint32_t> slots = std::move(by_number_);
  std::erase(slots, 0);
  if (!by_name_.empty()) {
    slots.resize(ids_.size());
    std::iota(slots.begin(), slots.end(), 1);
    std::ranges::sort(slots, {}, [&](uint32_t slot) { return IdOrder(ids_[slot - 1]); });
  }
  Network network = {.links = std::move(links_), .node_case = node_case_};
  network.nodes.reserve(slots.size());
  std::vector<uint32_t> renumbered(slots.size());
  for (const uint32_t slot : slots) {
    renumbered[slot - 1] = network.nodes.size();
    network.nodes.emplace_back(ids_[slot - 1]);
  }
  for (Link& link : network.links) {
    link.tail = renumbered[link.tail];
    link.head = renumbered[link.head];
  }
  return network;
}

}  // namespace arena
