// A network as a CSV file with one link on each row.
#include <algorithm>

#include "game/base/text.h"
#include "game/formats/columns.h"
#include "game/formats/network_builder.h"
#include "game/formats/table.h"
#include "game/limits.h"

namespace arena {
namespace {

// The names that a header may give each column, the likeliest first, with only their letters.
constexpr std::string_view kTailNames[] = {"from",     "source",     "tail",   "initnode",
                                           "fromnode", "fromnodeid", "fromid", "src",
                                           "u",        "origin",     "start"};
constexpr std::string_view kHeadNames[] = {"to",     "target",      "head", "termnode",
                                           "tonode", "tonodeid",    "toid", "dst",
                                           "v",      "destination", "end"};
constexpr std::string_view kTimeNames[] = {"freeflowtime", "time",   "traveltime", "minutes",
                                           "cost",         "weight", "length",     "distance"};

// How many rows and columns are searched for those names. A title may stand above them.
constexpr size_t kHeaderReach = 200;

// "Free-flow time (min)" becomes "Freeflowtime".
std::string Keyword(std::string_view name) {
  std::string keyword(name.substr(0, name.find_first_of("([")));
  std::erase_if(keyword, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '#'; });
  return keyword;
}

std::optional<size_t> ColumnCalled(const Sheet& sheet, size_t row,
                                   std::span<const std::string_view> names) {
  for (const std::string_view& name : names) {
    for (size_t column = 0; column < std::min(sheet.width(row), kHeaderReach); ++column) {
      if (IsOneOf(Keyword(sheet.cell(row, column)), {&name, 1})) return column;
    }
  }
  return std::nullopt;
}

// Not so for a link between nodes that are called u and v.
bool NamesBothEnds(const Sheet& sheet, size_t row) {
  return KindOf(sheet.cell(row, 2)) != CellKind::kNumber && ColumnCalled(sheet, row, kTailNames) &&
         ColumnCalled(sheet, row, kHeadNames);
}

// The first row of three cells or more is the header or the first link, unless a later one names
// both ends of a link.
size_t FindTopRow(const Sheet& sheet) {
  std::optional<size_t> wide;
  for (size_t row = 0; row < std::min(sheet.rows(), kHeaderReach); ++row) {
    if (sheet.width(row) < 3) continue;
    if (NamesBothEnds(sheet, row)) return row;
    wide = wide.value_or(row);
  }
  return wide.value_or(0);
}

// The columns of the tail, the head and the time.
Result<std::vector<size_t>> FindLinkColumns(const Sheet& sheet, const Layout& layout,
                                            std::span<const std::string> stated_columns) {
  if (stated_columns.size() == 3) return FindColumns(sheet, layout, stated_columns);
  if (!stated_columns.empty()) return Invalid("columns= needs three columns, as in from+to+time");
  if (layout.has_header()) {
    const auto tail = ColumnCalled(sheet, layout.header_begin, kTailNames);
    const auto head = ColumnCalled(sheet, layout.header_begin, kHeadNames);
    const auto time = ColumnCalled(sheet, layout.header_begin, kTimeNames);
    if (tail && head && time) return std::vector{*tail, *head, *time};
    const bool in_order = tail.value_or(0) == 0 && head.value_or(1) == 1 && time.value_or(2) == 2;
    if (in_order && layout.width == 3) return std::vector<size_t>{0, 1, 2};
  } else if (layout.width == 3) {
    return std::vector<size_t>{0, 1, 2};
  }
  return Invalid(
      "it is not TNTP or DIMACS, and as CSV it does not show which columns hold a link's ends and "
      "its time; head them from, to and time, or give them as in columns=1+2+5");
}

// Nodes may have names, so text where the time belongs is what marks a header.
bool IsLinkHeader(const Sheet& sheet, size_t row, std::span<const std::string> stated_columns) {
  const auto kind = [&](size_t column) { return KindOf(sheet.cell(row, column)); };
  if (stated_columns.empty()) {
    if (kind(2) == CellKind::kText) return kind(1) != CellKind::kNumber;
    return kind(2) == CellKind::kEmpty && NamesBothEnds(sheet, row);
  }
  const std::optional<uint64_t> position = ParseCount(stated_columns.back());
  return !position || kind(*position - 1) == CellKind::kText;
}

Layout FindLinkRows(const Sheet& sheet, std::span<const std::string> stated_columns) {
  const size_t top = FindTopRow(sheet);
  Layout layout = {.begin = top, .end = sheet.rows()};
  if (IsLinkHeader(sheet, top, stated_columns)) {
    layout.header_begin = top;
    layout.header_end = layout.begin = top + 1;
  }
  for (size_t row = top; row < layout.end; ++row) {
    layout.width = std::max(layout.width, sheet.width(row));
  }
  // With no header, a short row above may be a link that lacks a cell, and must not be skipped.
  if (!layout.has_header()) {
    while (layout.begin > 0 && sheet.width(layout.begin - 1) > 1) --layout.begin;
  }
  return layout;
}

std::vector<size_t> GetOtherColumns(const Layout& layout, std::span<const size_t> columns) {
  std::vector<size_t> others;
  for (size_t column = 0; column < layout.width; ++column) {
    if (std::ranges::count(columns, column) == 0) others.push_back(column);
  }
  return others;
}

}  // namespace

Result<Network> ReadEdgeList(const FileText& text, const TableOptions& options,
                             NodeCase node_case) {
  const Sheet sheet =
      ARENA_TRY(Sheet::Parse(text, options.delimiter, /*detect_spaces=*/!options.guess));
  const Layout layout = FindLinkRows(sheet, options.columns);
  ARENA_TRY(CheckColumnCount(layout.width));
  const std::vector<size_t> columns = ARENA_TRY(FindLinkColumns(sheet, layout, options.columns));
  const DecimalMark mark = options.decimal
                               ? *options.decimal
                               : ARENA_TRY(FindDecimalMark(sheet, layout, {&columns[2], 1}));
  NetworkBuilder builder(node_case);
  for (size_t row = layout.begin; row < layout.end; ++row) {
    if (sheet.width(row) == 1 && sheet.cell(row, 0).starts_with('#')) continue;
    if (layout.has_header() && sheet.width(row) > sheet.width(layout.header_begin)) {
      return Invalid(
          "row {} has more cells than the header; name every column, and quote a time "
          "that holds a comma",
          sheet.row_number(row));
    }
    const Status added = builder.Add(sheet.cell(row, columns[0]), sheet.cell(row, columns[1]),
                                     sheet.cell(row, columns[2]), mark);
    if (!added.ok()) return added.error().In(fmt::format("row {}", sheet.row_number(row)));
  }
  Network network = ARENA_TRY(std::move(builder).Finish());
  network.description =
      DescribeColumns(GetColumnNames(sheet, layout, columns),
                      GetColumnNames(sheet, layout, GetOtherColumns(layout, columns)));
  return network;
}

}  // namespace arena
