#include "game/formats/columns.h"

#include <map>

#include "game/base/text.h"
#include "game/limits.h"

namespace arena {
namespace {

struct ColumnRange {
  size_t first = 0;
  size_t last = 0;
};

using ColumnsByHeading = std::multimap<std::string, size_t>;

// A position wins over a name that is a number, so that every column can be chosen.
Result<ColumnRange> FindColumnRange(const std::string& name, const ColumnsByHeading& headings,
                                    size_t width) {
  const uint64_t position = ParseCount(name).value_or(0);
  if (position >= 1 && position <= width) return ColumnRange{position - 1, position - 1};
  const size_t match_count = name.empty() ? 0 : headings.count(name);
  if (match_count > 1)
    return Invalid("{} columns are named {}; give a position", match_count, Quote(name));
  if (match_count == 1)
    return ColumnRange{headings.find(name)->second, headings.find(name)->second};
  if (const size_t dash = name.find('-'); dash != std::string::npos) {
    const uint64_t first = ParseCount(name.substr(0, dash)).value_or(0);
    const uint64_t last = ParseCount(name.substr(dash + 1)).value_or(0);
    if (first >= 1 && first <= last && last <= width) return ColumnRange{first - 1, last - 1};
  }
  const std::string names = Join(headings, ", ", [](const auto& entry) { return entry.first; });
  return Invalid("there is no column {}; give a position from 1 to {}{}{}", Quote(name), width,
                 headings.empty() ? "" : ", or one of ", Printable(names, 300));
}

std::string FormatNames(std::span<const std::string> names) {
  constexpr size_t kMaxListedNames = 8;
  if (names.empty()) return "none";
  if (names.size() <= kMaxListedNames) return Join(names, ", ");
  return fmt::format("{}, …, {} ({} in all)", Join(names.first(kMaxListedNames - 2), ", "),
                     names.back(), names.size());
}

}  // namespace

std::string GetColumnName(const Sheet& sheet, const Layout& layout, size_t column) {
  const std::string heading = GetHeading(sheet, layout, column);
  if (heading.empty()) return "column " + std::to_string(column + 1);
  // Leaves room for what Printable adds to a name that it cuts.
  return Printable(heading, kMaxNameBytes - 8);
}

std::vector<std::string> GetColumnNames(const Sheet& sheet, const Layout& layout,
                                        std::span<const size_t> columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const size_t column : columns) names.push_back(GetColumnName(sheet, layout, column));
  return names;
}

std::string DescribeColumns(std::span<const std::string> used,
                            std::span<const std::string> ignored) {
  return fmt::format("columns used: {}; ignored: {}", FormatNames(used), FormatNames(ignored));
}

Result<std::vector<size_t>> FindColumns(const Sheet& sheet, const Layout& layout,
                                        std::span<const std::string> names) {
  ColumnsByHeading headings;
  for (size_t column = 0; layout.has_header() && column < layout.width; ++column)
    headings.emplace(GetHeading(sheet, layout, column), column);
  std::vector<size_t> columns;
  std::vector<bool> is_chosen(layout.width);
  for (const std::string& name : names) {
    const auto [first, last] = ARENA_TRY(FindColumnRange(name, headings, layout.width));
    for (size_t column = first; column <= last; ++column) {
      if (is_chosen[column]) return Invalid("column {} is chosen twice", column + 1);
      is_chosen[column] = true;
      columns.push_back(column);
    }
  }
  return columns;
}

std::string FormatColumnsOption(std::span<const size_t> columns) {
  constexpr size_t kMinRangeLength = 4;
  std::vector<std::string> parts;
  while (!columns.empty()) {
    size_t length = 1;
    while (length < columns.size() && columns[length] == columns[0] + length) ++length;
    if (length < kMinRangeLength) length = 1;
    parts.push_back(length == 1 ? fmt::format("{}", columns[0] + 1)
                                : fmt::format("{}-{}", columns[0] + 1, columns[0] + length));
    columns = columns.subspan(length);
  }
  return "columns=" + Printable(Join(parts, "+"), kMaxSpecBytes / 2);
}

}  // namespace arena
