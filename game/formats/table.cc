#include "game/formats/table.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "game/base/text.h"
#include "game/formats/columns.h"
#include "game/formats/pivot.h"
#include "game/formats/row_order.h"
#include "game/limits.h"

namespace arena {

Result<DecimalMark> FindDecimalMark(const Sheet& sheet, const Layout& layout,
                                    std::span<const size_t> columns) {
  Result<DecimalMark> undecided = DecimalMark::kPoint;
  for (size_t row = layout.begin; row < layout.end; ++row) {
    for (const size_t column : columns) {
      const std::string_view cell = sheet.cell(row, column);
      if (cell.empty()) return DecimalMark::kPoint;  // The table is refused for this cell.
      if (std::ranges::none_of(cell, [](char c) { return c == '.' || c == ','; })) continue;
      const auto with_point = ParseCell(cell, DecimalMark::kPoint);
      const auto with_comma = ParseCell(cell, DecimalMark::kComma);
      if (!with_point || !with_comma) return with_comma ? DecimalMark::kComma : DecimalMark::kPoint;
      // Only the locales that write semicolons make 1.234 doubtful.
      const bool doubtful = sheet.delimiter() == ';' || cell.find(',') != cell.npos;
      if (doubtful && undecided.ok()) {
        undecided = Invalid("{}: {} could be {} or {}; add decimal=point or decimal=comma",
                            sheet.Place(row, column), Quote(cell), *with_point, *with_comma);
      }
    }
  }
  return undecided;
}

namespace {

std::string DescribeInvalidCell(std::string_view cell, DecimalMark mark) {
  if (cell.empty()) return "the cell is empty; fill it in";
  if (ParseCell(cell, mark))
    return fmt::format("{} is beyond ±{}; correct it", Quote(cell), kMaxMagnitude);
  if (KindOf(cell) == CellKind::kNumber) {
    return fmt::format("{} does not fit the table's decimal {}; use one decimal mark throughout",
                       Quote(cell), mark == DecimalMark::kPoint ? "point" : "comma");
  }
  return fmt::format("{} is not a plain, finite number; correct it", Quote(cell));
}

// Whether the last row is the sum of those above, in every column.
bool EndsInTotals(const Table& table) {
  constexpr size_t kMinRowCount = 5;  // Shorter tables can add up by chance.
  if (table.rows() < kMinRowCount) return false;
  const size_t last = table.rows() - 1;
  for (size_t column = 0; column < table.names.size(); ++column) {
    Sum sum;
    size_t terms = 0;
    for (size_t row = 0; row < last; ++row) {
      sum.Add(table.row(row)[column]);
      terms += table.row(row)[column] != 0;
    }
    const double total = table.row(last)[column];
    if (terms < 2 || std::abs(total) <= std::abs(table.row(0)[column]) ||
        std::abs(sum.value() - total) > 1e-6 * std::abs(total)) {
      return false;
    }
  }
  return true;
}

class TableReader {
 public:
  TableReader(const Sheet& sheet, const Layout& layout, const TableOptions& options)
      : sheet_(sheet), layout_(layout), options_(options) {}

  Result<Table> Read() {
    roles_ = ARENA_TRY(FindColumnRoles(sheet_, layout_, options_));
    if (options_.rows == RowMeaning::kItems) roles_.time.clear();
    std::vector<uint32_t> rows(layout_.rows());
    std::iota(rows.begin(), rows.end(), layout_.begin);
    if (!options_.pivot.empty()) {
      pivot_ = ARENA_TRY(CreatePivot());
      rows = pivot_->time_rows;
    }
    ARENA_TRY(SortRows(sheet_, layout_, roles_, options_, rows));
    if (!pivot_) ARENA_TRY(CheckNoSummaryRow());
    mark_ = options_.decimal ? *options_.decimal
                             : ARENA_TRY(FindDecimalMark(sheet_, layout_, roles_.data));

    Table table = CreateEmptyTable(rows);
    for (const uint32_t row : rows) {
      table.row_numbers.push_back(sheet_.row_number(row));
      for (size_t i = 0; i < table.names.size(); ++i) {
        const size_t value_row = pivot_ ? pivot_->GetValueRow(row, i) : row;
        const size_t column = roles_.data[pivot_ ? 0 : i];
        const double value = ReadValue(value_row, column);
        if (std::isnan(value)) return MakeCellError(value_row, column);
        table.values.push_back(value);
      }
    }
    if (!EndsInTotals(table)) return table;
    return Invalid("row {} is the sum of the rows above; delete it", table.row_numbers.back());
  }

 private:
  Status CheckNoSummaryRow() const {
    for (size_t row = layout_.begin; row < layout_.end; ++row) {
      if (!NamesSummary(sheet_.cell(row, 0))) continue;
      return Invalid("{}: {} marks a summary among the data; delete that row", sheet_.Place(row, 0),
                     Quote(sheet_.cell(row, 0)));
    }
    return {};
  }

  Result<Pivot> CreatePivot() {
    const size_t key_column =
        ARENA_TRY(FindColumns(sheet_, layout_, {&options_.pivot, 1}).In("pivot"))[0];
    std::erase(roles_.data, key_column);
    std::erase(roles_.ignored, key_column);
    std::erase_if(roles_.time, [&](const TimeColumn& time) { return time.column == key_column; });
    if (roles_.data.size() == 1) return Pivot::Create(sheet_, layout_, roles_, key_column);
    const std::array value_column = {roles_.data.empty() ? layout_.width - 1 : roles_.data.back()};
    return Invalid("pivot= needs one column of values, not {}; add {} to use {}",
                   roles_.data.size(), FormatColumnsOption(value_column),
                   Quote(GetColumnName(sheet_, layout_, value_column[0])));
  }

  Table CreateEmptyTable(std::span<const uint32_t> rows) const {
    const auto get_time = [&](uint32_t row) {
      const auto get_cell = [&](const TimeColumn& time) { return sheet_.cell(row, time.column); };
      return Printable(Join(roles_.time, " ", get_cell), kMaxNameBytes);
    };
    Table table = {
        .names = pivot_ ? pivot_->names : GetColumnNames(sheet_, layout_, roles_.data),
        .columns = roles_.data,
        .ignored_columns = GetColumnNames(sheet_, layout_, roles_.ignored),
        .first_time = get_time(rows.front()),
        .last_time = get_time(rows.back()),
        .skipped_row_count = (layout_.has_header() ? layout_.header_begin : layout_.begin) +
                             sheet_.rows() - layout_.end};
    if (layout_.end < sheet_.rows() && NamesSummary(sheet_.cell(layout_.end, 0)))
      table.summary_row = sheet_.cell(layout_.end, 0);
    table.values.reserve(std::min(rows.size() * table.names.size(), sheet_.cell_count()));
    table.row_numbers.reserve(rows.size());
    return table;
  }

  // NaN for an invalid cell. True and false are valid only in a column that starts with one.
  double ReadValue(size_t row, size_t column) const {
    const std::string_view cell = sheet_.cell(row, column);
    if (const double value = ParseCell(cell, mark_).value_or(NAN); kAnyMagnitude.Contains(value))
      return value;
    const std::optional<bool> flag = ParseBoolean(cell);
    if (!flag || !ParseBoolean(sheet_.cell(layout_.begin, column))) return NAN;
    return *flag ? 1 : 0;
  }

  bool IsReadable(size_t column) const {
    size_t row = layout_.begin;
    while (row < layout_.end && !std::isnan(ReadValue(row, column))) ++row;
    return row == layout_.end;
  }

  Error MakeCellError(size_t row, size_t column) const {
    const std::string_view cell = sheet_.cell(row, column);
    std::vector<size_t> other_columns = roles_.data;
    std::erase_if(other_columns, [&](size_t other) { return !IsReadable(other); });
    const bool may_be_header = row == layout_.begin && !layout_.has_header();
    return Invalid("{}: {}{}{}", sheet_.Place(row, column), DescribeInvalidCell(cell, mark_),
                   other_columns.empty() ? ""
                                         : ", or add " + FormatColumnsOption(other_columns) +
                                               " to ignore each such column",
                   may_be_header ? " (if this row names the columns, add header=yes)" : "");
  }

  const Sheet& sheet_;
  const Layout& layout_;
  const TableOptions& options_;
  ColumnRoles roles_;
  std::optional<Pivot> pivot_;
  DecimalMark mark_ = DecimalMark::kPoint;
};

}  // namespace

Result<Table> Table::Parse(std::string_view bytes, const TableOptions& options) {
  const FileText text = ARENA_TRY(FileText::Decode(bytes));
  const Sheet sheet =
      ARENA_TRY(Sheet::Parse(text, options.delimiter, /*detect_spaces=*/!options.guess));
  const Layout layout = ARENA_TRY(FindLayout(sheet, options));
  return TableReader(sheet, layout, options).Read();
}

std::string Table::Describe() const {
  std::string text = DescribeColumns(names, ignored_columns);
  if (!first_time.empty()) text += fmt::format("; time: {} to {}", first_time, last_time);
  if (!std::ranges::is_sorted(row_numbers)) text += "; rows reordered";
  if (skipped_row_count > 0)
    text += fmt::format("; rows skipped as titles, totals or notes: {}", skipped_row_count);
  return text;
}

}  // namespace arena
