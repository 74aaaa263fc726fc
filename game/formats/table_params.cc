#include "game/formats/table_params.h"

#include <algorithm>
#include <array>

namespace arena {
namespace {

// In the order of RowOrder, from kFile.
constexpr std::array<std::string_view, 3> kOrderNames = {"file", "reverse", "sort"};
constexpr std::array<std::string_view, 4> kDelimiterNames = {"comma", "semicolon", "tab", "space"};
constexpr std::string_view kDelimiterCharacters = ",;\t ";

// The value of an optional parameter, unless it is absent or `auto`.
std::optional<std::string> GetStatedValue(const Args& args, std::string_view name) {
  if (!args.Has(name) || args.Text(name) == "auto") return std::nullopt;
  return args.Text(name);
}

size_t FindIndex(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) - names.begin();
}

}  // namespace

std::vector<Param> TableParams(RowMeaning rows, std::string_view file_help,
                               std::vector<Param> more) {
  std::vector<Param> params = WithSheetParams(
      {Param::File(file_help),
       Param::Text("columns", "the columns to use, by name or position, such as 2+3 or 2-9"),
       Param::Choice("header", {"auto", "yes", "no", "2", "3", "4"},
                     "whether a first row of numbers names the columns, or how many rows do")});
  if (rows == RowMeaning::kItems) {
    params.push_back(MakeGuessParam());
  } else {
    params.insert(params.end(),
                  {Param::Choice("order", {kOrderNames.begin(), kOrderNames.end()},
                                 "play the rows as they stand, last to first, or sorted by time")
                       .Default(""),
                   Param::Choice("dates", {"ymd", "dmy", "mdy"}, "the order of day, month and year")
                       .Default(""),
                   Param::Text("pivot",
                               "the column that names each row's asset or arm, in a file with "
                               "one row for each time and name")});
  }
  params.insert(params.end(), more.begin(), more.end());
  return params;
}

// A default would enter the spec of a space, and so change the fingerprint of a stored phase.
std::vector<Param> WithSheetParams(std::vector<Param> params) {
  params.push_back(Param::Choice("decimal", {"auto", "point", "comma"}, "the decimal mark"));
  params.push_back(Param::Choice("delimiter", {kDelimiterNames.begin(), kDelimiterNames.end()},
                                 "what parts the cells")
                       .Default(""));
  return params;
}

Param MakeGuessParam() {
  return Param::Choice("guess", {"no", "yes"},
                       "read an ambiguous file as a stored transcript or a frozen phase assumes")
      .Default("");
}

TableOptions GetTableOptions(const Args& args) {
  TableOptions options = {.columns = args.List("columns"),
                          .dates = GetStatedValue(args, "dates").value_or(""),
                          .pivot = GetStatedValue(args, "pivot").value_or(""),
                          .guess = GetStatedValue(args, "guess") == "yes"};
  if (const auto header = GetStatedValue(args, "header"))
    options.header = ParseCount(*header).value_or(header == "yes" ? 1 : 0);
  if (const auto decimal = GetStatedValue(args, "decimal"))
    options.decimal = decimal == "point" ? DecimalMark::kPoint : DecimalMark::kComma;
  if (const auto delimiter = GetStatedValue(args, "delimiter"))
    options.delimiter = kDelimiterCharacters[FindIndex(kDelimiterNames, *delimiter)];
  if (const auto order = GetStatedValue(args, "order"))
    options.order = static_cast<RowOrder>(1 + FindIndex(kOrderNames, *order));
  return options;
}

Result<Table> ReadTable(RowMeaning rows, const Args& args) {
  TableOptions options = GetTableOptions(args);
  options.rows = rows;
  return Table::Parse(args.File(), options).In(Quote(args.Text("file")));
}

std::string FormatFileSummary(const Args& args, std::string_view content,
                              std::string_view details) {
  return fmt::format("Read {}: {}; {}\n", Quote(args.Text("file")), content, details);
}

}  // namespace arena
