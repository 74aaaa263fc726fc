// The two formats that give a link as a line of words: TNTP and DIMACS.
#include <algorithm>

#include "game/base/numbers.h"
#include "game/base/text.h"
#include "game/formats/network_builder.h"

namespace arena {
namespace {

// The lines of a text that are not blank, trimmed.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  // Empty after the last.
  std::string_view Next() {
    std::string_view line;
    while (line.empty() && !rest_.empty()) {
      const size_t end =
          std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }) -
          rest_.begin();
      line = Trim(rest_.substr(0, end));
      rest_.remove_prefix(end);
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<size_t>(1, rest_.size()));
      ++number_;
    }
    return line;
  }

  // Calls `read` on each line, and names the line of a failure.
  template <class Read>
  Status ForEach(Read read) {
    for (std::string_view line = Next(); !line.empty(); line = Next()) {
      const Status status = read(line);
      if (!status.ok()) return status.In(fmt::format("line {}", number_));
    }
    return {};
  }

 private:
  std::string_view rest_;
  size_t number_ = 0;
};

// Empty if the line has no more.
std::string_view TakeWord(std::string_view& line) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
  const auto* start = std::ranges::find_if_not(line, is_space);
  const std::string_view word(start, std::find_if(start, line.end(), is_space));
  line = {word.end(), line.end()};
  return word;
}

Result<double> StatedNumber(std::string_view text) {
  if (const auto number = ParseNumber(Trim(text))) return *number;
  return Invalid("{} must be a number", Quote(Trim(text)));
}

// Ids are numbers in these formats, so 07 is node 7.
std::string_view Unpadded(std::string_view id) {
  while (id.size() > 1 && id[0] == '0' && id[1] >= '0' && id[1] <= '9') id.remove_prefix(1);
  return id;
}

Status AddNumbered(NetworkBuilder& builder, std::string_view tail, std::string_view head,
                   std::string_view time) {
  for (const std::string_view id : {tail, head}) {
    if (!ParseCount(id)) return Invalid("the node {} must be a whole number", Quote(id));
  }
  // Neither format groups thousands, so 1,500 is no 1500.
  if (time.find(',') != time.npos) return Invalid("the time {} needs a decimal point", Quote(time));
  return builder.Add(Unpadded(tail), Unpadded(head), time);
}

Result<Network> FinishStated(NetworkBuilder builder, double stated_links) {
  if (builder.links() >= stated_links) return std::move(builder).Finish();
  return Invalid("the file states {} links but has {}; if it is whole, correct that number",
                 stated_links, builder.links());
}

// tail head capacity length free-flow-time … ;
Status AddTntpLink(NetworkBuilder& builder, std::string_view line) {
  std::string_view rest = line.substr(0, line.find(';'));
  const std::string_view tail = TakeWord(rest);
  const std::string_view head = TakeWord(rest);
  TakeWord(rest);
  TakeWord(rest);
  const std::string_view time = TakeWord(rest);
  if (time.empty()) {
    return Invalid("{} is no link, which has a tail, head, capacity, length and free-flow time",
                   Quote(line));
  }
  if (std::string_view(line.begin(), time.begin()).find("\t\t") != line.npos) {
    return Invalid("a field before the free-flow time is empty; fill it in");
  }
  return AddNumbered(builder, tail, head, time);
}

}  // namespace

bool IsTntp(std::string_view text) {
  const std::string_view first = Lines(text).Next();
  return first.starts_with('<') || first.starts_with('~');
}

Result<Network> ReadTntp(std::string_view text) {
  static constexpr std::string_view kLinks[] = {"<number of links>"};
  static constexpr std::string_view kFirstThru[] = {"<first thru node>"};
  NetworkBuilder builder;
  double stated_links = 0;
  double first_thru = 0;
  ARENA_TRY(Lines(text).ForEach([&](std::string_view line) -> Status {
    if (line.starts_with('~')) return {};
    if (!line.starts_with('<')) return AddTntpLink(builder, line);
    const std::string_view tag = line.substr(0, line.find('>') + 1);
    if (IsOneOf(tag, kLinks)) stated_links = ARENA_TRY(StatedNumber(line.substr(tag.size())));
    if (IsOneOf(tag, kFirstThru)) first_thru = ARENA_TRY(StatedNumber(line.substr(tag.size())));
    return {};
  }));
  Network network = ARENA_TRY(FinishStated(std::move(builder), stated_links));
  for (uint32_t node = 0; node < network.nodes.size(); ++node) {
    // Ids start at 1, so a 1 here says that there are no zones, even if there is a node 0.
    if (first_thru > 1 && ParseNumber(network.nodes[node]) < first_thru) {
      network.zones.push_back(node);
    }
  }
  return network;
}

bool IsDimacs(std::string_view text) {
  for (Lines lines(text);;) {
    std::string_view line = lines.Next();
    if (!line.starts_with('c')) return TakeWord(line) == "p" && TakeWord(line) == "sp";
  }
}

Result<Network> ReadDimacs(std::string_view text) {
  NetworkBuilder builder;
  double stated_links = 0;
  ARENA_TRY(Lines(text).ForEach([&](const std::string_view line) -> Status {
    if (line.starts_with('c')) return {};
    std::string_view rest = line;
    const std::string_view kind = TakeWord(rest);
    const std::string_view first = TakeWord(rest);
    const std::string_view second = TakeWord(rest);
    if (kind == "a" && !rest.empty()) return AddNumbered(builder, first, second, Trim(rest));
    if (kind != "p") return Invalid("{} is no arc, which reads 'a TAIL HEAD TIME'", Quote(line));
    stated_links = ARENA_TRY(StatedNumber(rest));
    return {};
  }));
  return FinishStated(std::move(builder), stated_links);
}

}  // namespace arena
