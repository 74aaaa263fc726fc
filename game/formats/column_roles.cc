#include "game/formats/column_roles.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "game/base/numbers.h"
#include "game/base/text.h"
#include "game/formats/columns.h"
#include "game/formats/time_parser.h"

namespace arena {
namespace {

// Data is seldom in order by chance for this many rows.
constexpr size_t kMinOrderedWholeRows = 5;
constexpr size_t kMinOrderedRows = 12;

enum class ColumnRole { kBlank, kData, kLabel, kDoubtful };

struct Classification {
  ColumnRole role = ColumnRole::kData;
  std::optional<TimeUnit> unit;  // If the column gives the time, or would as a label.
  std::string_view doubt = "could be data, or could label or sum up the rows";
  bool rises = false;
  bool may_be_time = false;  // Nothing says so, but its order would matter if it were.
};

// The numbers of a column. Once they are neither monotone nor whole, the rest are not read.
struct NumberSummary {
  bool monotone = true;  // Strictly.
  bool rises = false;
  bool whole = true;
  bool evenly_spaced = true;
  bool consecutive = false;  // Whole, and spanning as many values as there are rows.
  bool counts = false;       // 0, 1, 2… or 1, 2, 3…
  Interval range = {INFINITY, -INFINITY};

  // Unix times from 1989 on, in units from seconds to nanoseconds, or dates such as 20240131.
  bool ResembleTimestamps() const {
    const auto within = [&](double low, double high) {
      return low <= range.low && range.high <= high;
    };
    return (whole && within(17e6, 22e6)) ||
           (std::ranges::any_of(std::array{1.0, 1e3, 1e6, 1e9},
                                [&](double scale) { return within(6e8 * scale, 4e9 * scale); }));
  }

  bool FitCalendarField(TimeUnit unit) const {
    constexpr std::array<Interval, 8> kRanges = {
        {{1700, 2200}, {1, 4}, {1, 12}, {0, 53}, {1, 366}, {0, 24}, {0, 59}, {0, 60}}};
    const auto index = static_cast<size_t>(unit);
    return whole && index < kRanges.size() && kRanges[index].Contains(range.low) &&
           kRanges[index].Contains(range.high);
  }
};

// Classifies the columns from left to right. Only leading columns, with no data to their left, can
// be labels by their names.
class ColumnClassifier {
 public:
  ColumnClassifier(const Sheet& sheet, const Layout& layout, const TableOptions& options)
      : sheet_(sheet), layout_(layout), options_(options) {}

  Classification ClassifyNext(size_t column) {
    heading_ = GetHeading(sheet_, layout_, column);
    const Classification found = ClassifyCells(column);
    if (found.role == ColumnRole::kBlank) return found;
    is_first_ = false;
    is_leading_ = is_leading_ && found.role != ColumnRole::kData;
    if (found.role == ColumnRole::kLabel && found.unit) last_unit_ = found.unit;
    return found;
  }

 private:
  // One number makes a column numeric, so that its other cells are reported and not passed over.
  Classification ClassifyCells(size_t column) const {
    const std::optional<TimeUnit> named_unit = GetTimeUnit(heading_);
    size_t text_count = 0;
    size_t invalid_count = 0;  // Such as NA, "12 ms" or "CHF 12".
    size_t boolean_count = 0;
    for (size_t row = layout_.begin; row < layout_.end; ++row) {
      const std::string_view cell = sheet_.cell(row, column);
      const CellKind kind = KindOf(cell);
      if (kind == CellKind::kNumber) return ClassifyNumbers(column);
      invalid_count += kind == CellKind::kBrokenNumber;
      if (kind != CellKind::kText) continue;
      if (text_count++ == 0 && ResemblesTime(cell) &&
          (is_first_ || named_unit || !IsQuantity(cell))) {
        const bool has_only_clock_time = cell.find(':') <= 2;
        return {ColumnRole::kLabel,
                has_only_clock_time
                    ? TimeUnit::kSecond
                    : std::min(named_unit.value_or(TimeUnit::kDay), TimeUnit::kDay)};
      }
      invalid_count += IsQuantity(cell);
      boolean_count += ParseBoolean(cell).has_value();
    }
    if (text_count + invalid_count == 0 && heading_.empty()) return {ColumnRole::kBlank};
    if (text_count <= invalid_count) return {ColumnRole::kData};
    if (boolean_count < text_count || options_.guess) return {ColumnRole::kLabel, named_unit};
    return {ColumnRole::kDoubtful, std::nullopt,
            "could be data, with true as 1 and false as 0, or a note"};
  }

  bool IsQuantity(std::string_view cell) const {
    if (options_.guess && is_first_) return false;
    const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
    if (!options_.guess && cell.find(' ') == 3 &&
        std::ranges::all_of(cell.substr(0, 3), is_capital))
      cell.remove_prefix(4);
    return KindOf(cell.substr(0, cell.find_last_of("0123456789") + 1)) == CellKind::kNumber;
  }

  // Absent if a cell is no number.
  std::optional<NumberSummary> SummariseNumbers(size_t column, bool is_named) const {
    NumberSummary summary;
    double previous = 0;
    double step = 0;
    for (size_t row = layout_.begin; row < layout_.end; ++row) {
      const std::optional<double> value = ParseWithEitherMark(sheet_.cell(row, column));
      if (!value) return std::nullopt;
      if (row == layout_.begin + 1) step = *value - previous;
      if (row > layout_.begin) {
        summary.monotone = summary.monotone && (*value - previous) * step > 0;
        summary.evenly_spaced =
            summary.evenly_spaced && std::abs(*value - previous - step) < 1e-6 * std::abs(step);
      }
      summary.whole = summary.whole && *value == std::floor(*value);
      summary.range = summary.range.Including(previous = *value);
      if (!summary.monotone && !(is_named && summary.whole) && !summary.ResembleTimestamps())
        return summary;
    }
    summary.rises = summary.monotone && step >= 0;
    summary.consecutive = summary.whole && summary.range.width() + 1 == layout_.rows();
    summary.counts =
        summary.consecutive && summary.rises && (summary.range.low == 0 || summary.range.low == 1);
    return summary;
  }

  Classification ClassifyNumbers(size_t column) const {
    if (is_first_ && column + 1 == layout_.width) return {ColumnRole::kData};
    const std::optional<TimeUnit> unit = GetTimeUnit(heading_);
    const bool is_index = is_first_ && layout_.has_header() && heading_.empty();
    const bool is_named = unit || is_index || NamesIdentifier(heading_);
    const std::optional<NumberSummary> numbers = SummariseNumbers(column, is_named);
    if (!numbers) return {ColumnRole::kData};  // Reading it as data reports the cell.
    Classification found = {
        is_named ? GetNamedRole(*numbers, unit, is_index) : GetUnnamedRole(*numbers, column), unit};
    if (numbers->ResembleTimestamps() && found.role != ColumnRole::kData)
      found.unit = unit.value_or(TimeUnit::kInstant);
    found.rises = numbers->rises;
    // Such as years or a spreadsheet's serial dates, under no name or an unknown one.
    found.may_be_time =
        is_leading_ && !found.unit && found.role != ColumnRole::kData && !numbers->rises &&
        (numbers->monotone || (is_index && numbers->FitCalendarField(TimeUnit::kYear)));
    if (options_.rows != RowMeaning::kItems) return found;
    // A stored transcript holds a space's file, so where format 1 reads it otherwise, the user
    // decides.
    const ColumnRole stored_role =
        IsLabelInFormat1(*numbers, is_index) ? ColumnRole::kLabel : ColumnRole::kData;
    if (options_.guess) return {stored_role};
    return {found.role == stored_role ? stored_role : ColumnRole::kDoubtful};
  }

  ColumnRole GetNamedRole(const NumberSummary& numbers, std::optional<TimeUnit> unit,
                          bool is_index) const {
    if (is_leading_ && unit && numbers.ResembleTimestamps()) return ColumnRole::kLabel;
    const bool is_ordinary_data = !numbers.whole && !numbers.monotone;
    if (!is_leading_) return is_ordinary_data ? ColumnRole::kData : ColumnRole::kDoubtful;
    if (is_ordinary_data) return is_first_ ? ColumnRole::kDoubtful : ColumnRole::kData;
    if (is_index) return ColumnRole::kLabel;
    if (!numbers.whole)
      return is_first_ && numbers.evenly_spaced && layout_.rows() > 2 ? ColumnRole::kLabel
                                                                      : ColumnRole::kDoubtful;
    const bool refines_time = unit &&
                              (unit == TimeUnit::kYear || (last_unit_ && last_unit_ < unit)) &&
                              numbers.FitCalendarField(*unit);
    // Beside a column of dates, whole numbers that rise could be the prices of the stock DAY.
    const bool is_label =
        refines_time || numbers.counts ||
        (!last_unit_ && (numbers.monotone || (numbers.consecutive && layout_.rows() > 2)));
    return is_label ? ColumnRole::kLabel : ColumnRole::kDoubtful;
  }

  ColumnRole GetUnnamedRole(const NumberSummary& numbers, size_t column) const {
    const size_t row_count = layout_.rows();
    if (NamesSummary(heading_) && column + 1 == layout_.width) return ColumnRole::kDoubtful;
    if (numbers.ResembleTimestamps() && (is_leading_ || numbers.monotone))
      return ColumnRole::kDoubtful;
    // Two rows that hold 0 and 1 are common in a table of 0/1 losses; 1 and 2 are not.
    if (numbers.counts &&
        (row_count > 2 || (is_first_ && row_count == 2 && numbers.range.low == 1))) {
      const bool is_counter =
          is_first_ && row_count >= kMinOrderedRows && options_.rows != RowMeaning::kItems;
      return is_counter ? ColumnRole::kLabel : ColumnRole::kDoubtful;
    }
    const bool is_ordered =
        numbers.monotone && row_count >= (numbers.whole ? kMinOrderedWholeRows : kMinOrderedRows);
    return is_ordered && (is_first_ || (is_leading_ && numbers.whole && !last_unit_))
               ? ColumnRole::kDoubtful
               : ColumnRole::kData;
  }

  // Part of transcript format 1, so it never changes.
  bool IsLabelInFormat1(const NumberSummary& numbers, bool is_index) const {
    static constexpr std::string_view kWords[] = {
        "#",         "date",      "day",       "episode", "epoch",      "hour", "id",   "index",
        "iteration", "month",     "no.",       "period",  "round",      "row",  "slot", "step",
        "time",      "time slot", "timestamp", "trial",   "unnamed: 0", "week", "year"};
    if (is_index || heading_ == "t" || IsOneOf(heading_, kWords)) return numbers.monotone;
    return is_first_ && numbers.counts && layout_.rows() > 2;
  }

  const Sheet& sheet_;
  const Layout& layout_;
  const TableOptions& options_;
  std::string heading_;                // Of the current column.
  bool is_first_ = true;               // Whether only blank columns lie to its left.
  bool is_leading_ = true;             // Whether no data does.
  std::optional<TimeUnit> last_unit_;  // Of the nearest time column to its left.
};

// The column of closing prices, if four columns run as open, high, low and close do.
std::optional<size_t> FindUnnamedClose(const Sheet& sheet, const Layout& layout,
                                       std::span<const size_t> columns) {
  constexpr size_t kComparedRowCount = 100;
  constexpr double kMaxDailyRange = 1.5;
  if (layout.rows() < kMinOrderedRows) return std::nullopt;
  const auto is_quote = [&](size_t row, std::span<const size_t> four) {
    const auto get = [&](size_t i) {
      return ParseWithEitherMark(sheet.cell(row, four[i])).value_or(NAN);
    };
    const Interval range = {get(2), get(1)};
    return range.Contains(get(0)) && range.Contains(get(3)) &&
           range.high <= kMaxDailyRange * range.low;
  };
  const size_t end = std::min(layout.end, layout.begin + kComparedRowCount);
  // They follow at most a date and a time.
  for (size_t start = 0; start <= 2 && start + 4 <= columns.size(); ++start) {
    size_t row = layout.begin;
    size_t rise_count = 0;
    for (; row < end && is_quote(row, columns.subspan(start)); ++row) {
      rise_count += ParseWithEitherMark(sheet.cell(row, columns[start + 3])) >
                    ParseWithEitherMark(sheet.cell(row, columns[start]));
    }
    // Four assets at different prices lie in one order too, but then the last stays on one side of
    // the first.
    const size_t min_count = (end - layout.begin) / 5;
    if (row == end && rise_count >= min_count && rise_count + min_count <= end - layout.begin)
      return columns[start + 3];
  }
  return std::nullopt;
}

// Asks for columns= if the columns are the fields of quotes, and not one for each asset.
Status CheckNotQuotes(const Sheet& sheet, const Layout& layout, std::span<const size_t> columns,
                      RowMeaning rows) {
  std::vector<std::optional<QuoteField>> fields;
  std::set<QuoteField> distinct;
  for (const size_t column : columns) {
    fields.push_back(GetQuoteField(GetHeading(sheet, layout, column)));
    if (fields.back()) distinct.insert(*fields.back());
  }
  // OPEN and LOW are also stocks, and `low`, `high` and `price` may name arms.
  const bool has_close = !distinct.empty() && *distinct.rbegin() >= QuoteField::kClose;
  const bool has_volume = distinct.contains(QuoteField::kVolume);
  const bool are_quotes =
      rows == RowMeaning::kQuotes
          ? distinct.size() > 2 || has_volume || (has_close && distinct.size() > 1)
          : distinct.size() > 2 && (has_close || has_volume);
  if (const auto close = FindUnnamedClose(sheet, layout, columns);
      close && !are_quotes && rows == RowMeaning::kQuotes) {
    return Invalid(
        "four columns look like one asset's open, high, low and close; add {} to use the close, or "
        "{} "
        "if each is an asset",
        FormatColumnsOption({&*close, 1}), FormatColumnsOption(columns));
  }
  if (!are_quotes) return {};
  std::optional<QuoteField> best = *distinct.rbegin();
  if (best < QuoteField::kPrice) best.reset();
  std::vector<size_t> prices;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (fields[i] == best) prices.push_back(columns[i]);
  }
  if (prices.empty()) prices = {columns.front()};
  return Invalid(
      "the columns are the fields of quotes, such as open, close and volume, and not one for each "
      "asset; add {} to use {}{}",
      FormatColumnsOption(prices), Quote(GetColumnName(sheet, layout, prices.front())),
      prices.size() > 1 ? " and the like" : "");
}

Status CheckDataColumns(const Sheet& sheet, const Layout& layout, const TableOptions& options,
                        std::span<const Classification> found, std::span<const size_t> data) {
  std::vector<size_t> candidates;
  for (size_t column = 0; column < found.size(); ++column) {
    if (found[column].role == ColumnRole::kData || found[column].role == ColumnRole::kDoubtful)
      candidates.push_back(column);
  }
  if (candidates.empty()) {
    const std::array last_column = {layout.width - 1};
    return Invalid("every column looks like row labels; list the data, as in {}",
                   FormatColumnsOption(last_column));
  }
  if (options.rows != RowMeaning::kItems) {
    const auto is_named_by_date = [&](size_t column) {
      return HasDateSeparator(GetHeading(sheet, layout, column));
    };
    if (candidates.size() > 1 && std::ranges::all_of(candidates, is_named_by_date)) {
      return Invalid(
          "every column is named like a date, but a row must be a round; transpose the file, or "
          "add {} "
          "if each column is an asset or an arm",
          FormatColumnsOption(candidates));
    }
    ARENA_TRY(CheckNotQuotes(sheet, layout, candidates, options.rows));
  }
  const auto doubtful = std::ranges::find(found, ColumnRole::kDoubtful, &Classification::role);
  if (doubtful == found.end()) return {};
  const size_t column = doubtful - found.begin();
  const size_t other_count = candidates.size() - data.size() - 1;
  return Invalid(
      "{}: {}, which starts with {}, {}{}; add {}{} to use {}", sheet.Place(layout.begin, column),
      Quote(GetColumnName(sheet, layout, column)), Quote(sheet.cell(layout.begin, column)),
      doubtful->doubt,
      other_count > 0 ? fmt::format(", and {} more columns are in doubt", other_count) : "",
      data.empty()
          ? ""
          : FormatColumnsOption(data) + " to ignore " + (other_count > 0 ? "them" : "it") + ", or ",
      FormatColumnsOption(candidates), other_count > 0 ? "them" : "it");
}

}  // namespace

Result<ColumnRoles> FindColumnRoles(const Sheet& sheet, const Layout& layout,
                                    const TableOptions& options) {
  constexpr size_t kMaxEmptyCellRatio = 16;
  ColumnRoles roles = {.data = ARENA_TRY(FindColumns(sheet, layout, options.columns))};
  std::vector<bool> is_chosen(layout.width);
  for (const size_t column : roles.data) is_chosen[column] = true;
  // Keeps the work in proportion to the file, where a wide header tops many short rows.
  size_t cell_count = 0;
  for (size_t row = layout.begin; row < layout.end; ++row) cell_count += sheet.width(row);
  const size_t width = std::min(layout.width, kMaxEmptyCellRatio * cell_count / layout.rows());
  if (width < layout.width && options.columns.empty())
    return Invalid("most of the {} columns are empty; choose the data with columns=", layout.width);

  ColumnClassifier classifier(sheet, layout, options);
  std::vector<Classification> found;
  std::vector<TimeColumn> possible_times;
  for (size_t column = 0; column < width; ++column) {
    const auto [role, unit, doubt, rises, may_be_time] =
        found.emplace_back(classifier.ClassifyNext(column));
    if (is_chosen[column] || role == ColumnRole::kBlank) continue;
    (role == ColumnRole::kData && options.columns.empty() ? roles.data : roles.ignored)
        .push_back(column);
    if (may_be_time) possible_times.push_back({column});
    if (unit && role != ColumnRole::kData)
      roles.time.push_back({column, *unit, role == ColumnRole::kLabel, rises});
  }
  if (roles.time.empty()) roles.time = possible_times;
  if (options.columns.empty())
    ARENA_TRY(CheckDataColumns(sheet, layout, options, found, roles.data));
  return roles;
}

}  // namespace arena
