#include "game/formats/row_order.h"

#include <algorithm>
#include <compare>
#include <numeric>

#include "game/base/numbers.h"
#include "game/base/text.h"
#include "game/formats/columns.h"
#include "game/formats/time_parser.h"

namespace arena {
namespace {

constexpr std::string_view kOrderRemedy =
    "add order=file if the oldest row is first, or order=reverse if the newest is";

struct ParsedColumn {
  TimeColumn source;
  std::vector<TimeReading> readings;  // At least one.

  // Whether a row's time follows from this column alone.
  bool is_absolute() const {
    return source.certain && std::ranges::none_of(readings, &TimeReading::cyclic);
  }
};

// One reading of each time column, the coarsest first.
using SortKey = std::vector<const TimeReading*>;

std::partial_ordering CompareTimes(const SortKey& key, uint32_t left, uint32_t right) {
  for (const TimeReading* reading : key) {
    if (reading->times[left] != reading->times[right])
      return reading->times[left] <=> reading->times[right];
  }
  return std::partial_ordering::equivalent;
}

// Indices into the rows, in the order of `key`.
std::vector<uint32_t> ComputePermutation(const SortKey& key) {
  std::vector<uint32_t> permutation(key[0]->times.size());
  std::iota(permutation.begin(), permutation.end(), 0);
  const auto is_earlier = [&](uint32_t left, uint32_t right) {
    return CompareTimes(key, left, right) < 0;
  };
  if (std::ranges::is_sorted(permutation, is_earlier)) return permutation;
  std::ranges::reverse(permutation);
  if (!std::ranges::is_sorted(permutation, is_earlier))
    std::ranges::stable_sort(permutation, is_earlier);
  return permutation;
}

bool HasDistinctTimes(const ParsedColumn& column) {
  const SortKey key = {column.readings.data()};
  if (std::ranges::adjacent_find(key[0]->times) != key[0]->times.end()) return false;
  const std::vector<uint32_t> permutation = ComputePermutation(key);
  return std::ranges::adjacent_find(
             permutation, {}, [&](uint32_t i) { return key[0]->times[i]; }) == permutation.end();
}

class RowSorter {
 public:
  RowSorter(const Sheet& sheet, const Layout& layout, const ColumnRoles& roles,
            const TableOptions& options, std::span<const uint32_t> rows)
      : sheet_(sheet), layout_(layout), roles_(roles), options_(options), rows_(rows) {}

  // Indices into the rows.
  Result<std::vector<uint32_t>> FindPermutation() {
    ARENA_TRY(ParseColumns());
    SortKey key;
    for (const ParsedColumn& column : columns_) key.push_back(column.readings.data());
    std::vector<uint32_t> permutation = ComputePermutation(key);
    ARENA_TRY(CheckReadingsAgree(key, permutation));
    if (options_.order == RowOrder::kSort) return permutation;
    ARENA_TRY(CheckDistinctTimes(key, permutation));
    ARENA_TRY(CheckOrderIsProved(permutation));
    return permutation;
  }

 private:
  std::string DescribeColumn(size_t column) const {
    return fmt::format("{} ({} to {})", Quote(GetColumnName(sheet_, layout_, column)),
                       Quote(sheet_.cell(rows_.front(), column)),
                       Quote(sheet_.cell(rows_.back(), column)));
  }

  std::vector<TimeReading> ParseColumn(const TimeColumn& source) const {
    const std::string_view first_cell = sheet_.cell(rows_.front(), source.column);
    const bool is_numeric = KindOf(first_cell) == CellKind::kNumber;
    std::vector<TimeReading> readings;
    if (!is_numeric || first_cell.size() == kCompactDateLength)
      readings = ParseTimes(sheet_, rows_, source.column);
    std::erase_if(readings, [&](const TimeReading& reading) {
      return !options_.dates.empty() && !reading.field_order.empty() &&
             reading.field_order != options_.dates;
    });
    if (!is_numeric || !readings.empty()) return readings;

    TimeReading& reading = readings.emplace_back();
    reading.times.reserve(rows_.size());
    for (const uint32_t row : rows_) {
      const std::optional<double> time = ParseWithEitherMark(sheet_.cell(row, source.column));
      if (!time) return {};
      reading.times.push_back(*time);
    }
    // A month of 1 to 12 recurs; one of 202401 does not.
    reading.cyclic = source.unit != TimeUnit::kYear && source.unit != TimeUnit::kInstant &&
                     std::ranges::max(reading.times) <= 366;
    return readings;
  }

  Status ParseColumns() {
    std::optional<size_t> unparsed_column;
    bool has_dates = false;  // A counter that rises says nothing of dates that cannot be parsed.
    for (const TimeColumn& source : roles_.time) {
      const ParsedColumn& column = columns_.emplace_back(ParsedColumn{source, ParseColumn(source)});
      if (column.readings.empty()) {
        unparsed_column = unparsed_column.value_or(source.column);
        columns_.pop_back();
      } else if (column.is_absolute() && source.unit != TimeUnit::kInstant) {
        has_dates = true;
      }
    }
    const auto is_sufficient = [](const ParsedColumn& column) {
      return column.is_absolute() && HasDistinctTimes(column);
    };
    if (columns_.size() > 1 && std::ranges::any_of(columns_, is_sufficient))
      std::erase_if(columns_, [](const ParsedColumn& column) { return !column.is_absolute(); });
    std::ranges::stable_sort(columns_, {},
                             [](const ParsedColumn& column) { return column.source.unit; });
    if (!unparsed_column || has_dates) return {};
    return Invalid(
        "the column {} looks like time, but no one format of dates fits all its cells, so the "
        "order of the rows is unknown; {}",
        DescribeColumn(*unparsed_column), kOrderRemedy);
  }

  Status CheckReadingsAgree(const SortKey& key, const std::vector<uint32_t>& permutation) const {
    for (size_t i = 0; i < columns_.size(); ++i) {
      const std::vector<TimeReading>& readings = columns_[i].readings;
      const auto agrees = [&](const TimeReading& reading) {
        SortKey other_key = key;
        other_key[i] = &reading;
        return ComputePermutation(other_key) == permutation;
      };
      if (std::all_of(readings.begin() + 1, readings.end(), agrees)) continue;
      const auto option = [](const TimeReading& reading) {
        return fmt::format("dates={}", reading.field_order);
      };
      const bool has_options =
          std::ranges::none_of(readings, [](auto& reading) { return reading.field_order.empty(); });
      return Invalid("the dates in {} can be read in ways that order the rows differently; {}",
                     DescribeColumn(columns_[i].source.column),
                     has_options ? "add " + Join(readings, " or ", option) +
                                       ", for the order of day, month and year"
                                 : std::string(kOrderRemedy));
    }
    return {};
  }

  // The first column that is not time, holds no fractions, and tells the two rows apart.
  std::optional<size_t> FindPivotColumn(uint32_t row, uint32_t other_row) const {
    for (const std::vector<size_t>* columns : {&roles_.ignored, &roles_.data}) {
      for (const size_t column : *columns) {
        const std::string_view cell = sheet_.cell(row, column);
        const bool is_key = KindOf(cell) == CellKind::kText || ParseCount(cell);
        const bool is_only_data = roles_.data.size() == 1 && roles_.data[0] == column;
        if (is_key && !is_only_data && cell != sheet_.cell(other_row, column) &&
            std::ranges::count(roles_.time, column, &TimeColumn::column) == 0) {
          return column;
        }
      }
    }
    return std::nullopt;
  }

  Status CheckDistinctTimes(const SortKey& key, const std::vector<uint32_t>& permutation) const {
    const auto tie = std::ranges::adjacent_find(permutation, [&](uint32_t left, uint32_t right) {
      return CompareTimes(key, left, right) == 0;
    });
    if (tie == permutation.end()) return {};
    const auto [row, other_row] = std::minmax(rows_[tie[0]], rows_[tie[1]]);
    std::string remedy(kOrderRemedy);
    if (const std::optional<size_t> pivot = FindPivotColumn(row, other_row);
        pivot && options_.pivot.empty()) {
      remedy = fmt::format("add pivot={} if {} names each row's asset or arm; otherwise {}",
                           *pivot + 1, Quote(GetColumnName(sheet_, layout_, *pivot)), remedy);
    }
    return Invalid("rows {} and {} have the same time, {}; {}", sheet_.row_number(row),
                   sheet_.row_number(other_row), Quote(sheet_.cell(row, columns_[0].source.column)),
                   remedy);
  }

  bool AreDatesShuffled() const {
    const std::vector<double>& times = columns_[0].readings[0].times;
    return columns_[0].is_absolute() && !std::ranges::is_sorted(times) &&
           !std::ranges::is_sorted(times, std::greater());
  }

  // Values that recur, such as the months of a fiscal year or the hours of a trading day, prove
  // nothing by being out of order.
  Status CheckOrderIsProved(const std::vector<uint32_t>& permutation) const {
    const bool is_unchanged = std::ranges::is_sorted(permutation);
    const bool is_reversed =
        columns_[0].is_absolute() && std::ranges::is_sorted(permutation, std::greater());
    for (const ParsedColumn& column : columns_) {
      const std::string description = DescribeColumn(column.source.column);
      if (!column.is_absolute()) {
        if (is_unchanged || is_reversed) continue;
        if (column.source.certain && column.source.unit >= TimeUnit::kHour && AreDatesShuffled())
          continue;
        return Invalid(
            "the column {} looks like time, and does not rise; {}, or order=sort to sort by it",
            description, kOrderRemedy);
      }
      const auto get_time = [&](uint32_t i) { return column.readings[0].times[i]; };
      if (columns_.size() == 1 || std::ranges::is_sorted(permutation, {}, get_time)) continue;
      return Invalid("the columns {} and {} order the rows differently; {}",
                     DescribeColumn(columns_[0].source.column), description, kOrderRemedy);
    }
    return {};
  }

  const Sheet& sheet_;
  const Layout& layout_;
  const ColumnRoles& roles_;
  const TableOptions& options_;
  const std::span<const uint32_t> rows_;
  std::vector<ParsedColumn> columns_;  // The coarsest first.
};

}  // namespace

Status SortRows(const Sheet& sheet, const Layout& layout, const ColumnRoles& roles,
                const TableOptions& options, std::vector<uint32_t>& rows) {
  if (options.order == RowOrder::kReverse) std::ranges::reverse(rows);
  if (options.order == RowOrder::kFile || options.order == RowOrder::kReverse || rows.size() == 1)
    return {};
  if (roles.time.empty()) {
    return options.order == RowOrder::kSort
               ? Invalid("order=sort needs a column that looks like time")
               : Status();
  }
  if (roles.time.size() == 1) {
    const TimeColumn& time = roles.time[0];
    // A number of eight digits may be a date, such as 31012024, that does not sort as a number.
    const bool rises =
        time.rises && sheet.cell(rows.back(), time.column).size() != kCompactDateLength;
    if (rises || RisesAsIsoText(sheet, rows, time.column)) return {};
  }
  std::vector<uint32_t> sorted =
      ARENA_TRY(RowSorter(sheet, layout, roles, options, rows).FindPermutation());
  for (uint32_t& index : sorted) index = rows[index];
  rows = std::move(sorted);
  return {};
}

}  // namespace arena
