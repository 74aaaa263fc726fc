#include "game/formats/layout.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "game/base/text.h"
#include "game/formats/headings.h"
#include "game/limits.h"

namespace arena {
namespace {

constexpr size_t kSampleRows = 101;

bool HasDigit(std::string_view cell) { return cell.find_first_of("0123456789") != cell.npos; }

// Titles are at the top and notes at the bottom, so the rows from the middle on show how wide the
// data is and which columns hold numbers. The rows near the top are then judged against that.
class LayoutFinder {
 public:
  LayoutFinder(const Sheet& sheet, const TableOptions& options)
      : sheet_(sheet), options_(options), end_(sheet.rows()) {}

  Result<Layout> Find() {
    DropFooter();
    ARENA_TRY(Sample());
    Layout layout = {.begin = FirstRowOfData(), .end = end_, .width = width_};
    ARENA_TRY(FindHeader(layout));
    if (layout.begin >= layout.end) return Invalid("there are no rows of numbers below the header");
    if (layout.has_header()) {
      layout.width = sheet_.width(layout.header_end - 1);
      layout.header_shift = HasUnnamedRowLabels(layout) ? 1 : 0;
      layout.width += layout.header_shift;
    }
    ARENA_TRY(CheckWidths(layout));
    return layout;
  }

 private:
  CellKind Kind(size_t row, size_t column) const { return KindOf(sheet_.cell(row, column)); }

  // How many of the columns of numbers hold a cell of this kind.
  size_t Count(size_t row, CellKind kind) const {
    const auto in_row = std::ranges::lower_bound(numeric_, sheet_.width(row));
    return std::count_if(numeric_.begin(), in_row, [&](size_t c) { return Kind(row, c) == kind; });
  }

  // Among words, a cell such as NA is a name too.
  bool IsWords(size_t row) const {
    return Count(row, CellKind::kNumber) == 0 &&
           (Count(row, CellKind::kBrokenNumber) == 0 || Count(row, CellKind::kText) > 0);
  }

  bool FollowsGap(size_t row) const {
    return sheet_.row_number(row) > sheet_.row_number(row - 1) + 1;
  }

  // Drops notes, which are lone cells of text below a blank row or a Markdown fence, and then rows
  // such as "Total".
  void DropFooter() {
    for (size_t row = end_ - 1; row > 0; --row) {
      if (sheet_.width(row) > 1 || Kind(row, 0) != CellKind::kText) break;
      if (FollowsGap(row) || sheet_.cell(row, 0) == "```") end_ = row;
    }
    while (end_ > 1 && NamesSummary(sheet_.cell(end_ - 1, 0))) {
      // A label that repeats is a name, such as the ticker SUM.
      if (!options_.guess && sheet_.cell(end_ - 1, 0) == sheet_.cell(end_ - 2, 0)) break;
      --end_;
    }
  }

  Status Sample() {
    const size_t begin = end_ / 2;
    const size_t end = std::min(end_, begin + kSampleRows);
    std::vector<size_t> widths;
    for (size_t row = begin; row < end; ++row) widths.push_back(sheet_.width(row));
    std::ranges::sort(widths);
    width_ = widths[widths.size() / 2];
    ARENA_TRY(CheckColumnCount(width_));
    for (size_t column = 0; column < width_; ++column) {
      size_t numbers = 0;
      size_t texts = 0;
      for (size_t row = begin; row < end && 2 * numbers < end - begin; ++row) {
        const CellKind kind = Kind(row, column);
        numbers += kind == CellKind::kNumber || kind == CellKind::kBrokenNumber;
        texts += kind == CellKind::kText;
      }
      if (numbers > 0 && numbers >= texts) numeric_.push_back(column);
    }
    if (!numeric_.empty()) return {};
    return Invalid(
        "no column holds numbers ({} is {}); write plain numbers, parted by commas, semicolons, "
        "tabs or spaces",
        sheet_.Place(end_ - 1, sheet_.width(end_ - 1) - 1),
        Quote(sheet_.cell(end_ - 1, sheet_.width(end_ - 1) - 1)));
  }

  // The data starts below the last full row of words that precedes a full row of numbers. So a
  // title may hold a number, while a faulty first row of data is still data, and is reported.
  size_t FirstRowOfData() const {
    size_t first = end_;
    for (size_t row = 0; row < end_; ++row) {
      if (!IsWords(row)) {
        first = std::min(first, row);
        if (row >= end_ / 2 || Count(row, CellKind::kNumber) == numeric_.size()) break;
      } else if (Kind(row, numeric_.back()) != CellKind::kEmpty) {
        first = row + 1;
      }
    }
    return first;
  }

  bool IsWideEnoughForHeader(size_t row) const {
    return sheet_.width(row) >= std::min<size_t>(width_, 2);
  }

  // The first of the full rows of words that end with `last_row`.
  size_t FindTopHeaderRow(size_t last_row) const {
    size_t row = last_row;
    while (row > 0 && width_ > 1 && !FollowsGap(row) && IsWords(row - 1) &&
           Count(row - 1, CellKind::kEmpty) == 0 &&
           sheet_.width(row - 1) >= sheet_.width(last_row)) {
      --row;
    }
    return row;
  }

  // Moves `layout.begin` down if the first row of numbers is the header.
  Status FindHeader(Layout& layout) const {
    const size_t first = layout.begin;
    if (first > 0 && IsWideEnoughForHeader(first - 1)) {
      layout.header_begin = FindTopHeaderRow(first - 1);
      layout.header_end = first;
      const size_t row_count = first - layout.header_begin;
      if (row_count == 1) return {};
      // Below several rows of names, pandas writes the name of the index in a row of its own.
      const bool has_index_name =
          first < end_ && sheet_.width(first) == 1 && !HasDigit(sheet_.cell(first, 0));
      layout.begin += has_index_name ? 1 : 0;
      if (has_index_name || options_.header == row_count) return {};
      return Invalid(
          "{}: {} is not a number, and the row above is a header too; add header={} if these {} "
          "rows name "
          "the columns, or put a blank row below a title",
          sheet_.Place(first - 1, numeric_.front()),
          Quote(sheet_.cell(first - 1, numeric_.front())), row_count, row_count);
    }
    const size_t row_count =
        options_.header ? *options_.header : size_t{ARENA_TRY(NumbersAreNames(first))};
    if (row_count == 0) return options_.header ? Status() : CheckNotOneColumn(first);
    layout.header_begin = first;
    layout.begin = layout.header_end = first + row_count;
    return {};
  }

  // R's write.table gives the column of row names no cell in the header.
  bool HasUnnamedRowLabels(const Layout& layout) const {
    const bool is_label =
        Kind(layout.begin, 0) == CellKind::kText || sheet_.cell(layout.begin, 0) == "1";
    return is_label && layout.width + 1 == width_ && sheet_.width(layout.begin) == width_ &&
           (sheet_.delimiter() == ' ' || sheet_.delimiter() == '\t');
  }

  // The row's numbers, if all are whole.
  std::optional<std::vector<double>> WholeNumbers(size_t row) const {
    std::vector<double> numbers;
    for (const size_t column : numeric_) {
      const auto number = ParseNumber(sheet_.cell(row, column));
      if (!number || *number != std::floor(*number)) return std::nullopt;
      numbers.push_back(*number);
    }
    return numbers;
  }

  // Such as 0,1,2, or 10,50,100 above fractions.
  bool LooksLikeNumbering(size_t row) const {
    const auto numbers = WholeNumbers(row);
    if (!numbers || numbers->size() < 2) return false;
    if (std::ranges::adjacent_find(*numbers, std::greater_equal()) != numbers->end()) return false;
    const bool consecutive = numbers->back() - numbers->front() + 1 == numbers->size();
    return (consecutive && numbers->size() > 2) ||
           (!WholeNumbers(row + 1) && Count(row + 1, CellKind::kNumber) == numeric_.size());
  }

  // The most digits that any of the row's numbers has after its decimal mark.
  size_t CountDecimals(size_t row) const {
    size_t max_count = 0;
    for (const size_t column : numeric_) {
      const std::string_view cell = sheet_.cell(row, column);
      const size_t mark = cell.find_last_of(".,");
      if (mark != cell.npos) max_count = std::max(max_count, cell.size() - mark - 1);
    }
    return max_count;
  }

  // Whether the cell is further from the numbers in rows (row, end) than they are from each other.
  bool IsOutlier(size_t row, size_t end, size_t column) const {
    Interval range = {INFINITY, -INFINITY};
    for (size_t below = row + 1; below < end; ++below) {
      if (const auto value = ParseWithEitherMark(sheet_.cell(below, column)))
        range = range.Including(*value);
    }
    const double value = ParseWithEitherMark(sheet_.cell(row, column)).value_or(range.low);
    return value < range.low - range.width() || value > range.high + range.width();
  }

  // Whether the row's numbers are distinct, as names are, and unlike those of every row below.
  bool DiffersFromRowsBelow(size_t row) const {
    constexpr size_t kMinComparedRows = 8;
    std::set<std::string_view> cells;
    for (const size_t column : numeric_) {
      if (!cells.insert(sheet_.cell(row, column)).second) return false;
    }
    const size_t end = std::min(end_, row + kSampleRows);
    const size_t decimal_count = CountDecimals(row);
    bool is_rounder = true;
    for (size_t below = row + 1; below < end && is_rounder; ++below)
      is_rounder = CountDecimals(below) > decimal_count;
    if (end - row <= kMinComparedRows)
      return is_rounder && decimal_count == 0 && numeric_.size() > 1;
    const auto is_outlier = [&](size_t column) { return IsOutlier(row, end, column); };
    return is_rounder || (decimal_count == 0 &&
                          2 * std::ranges::count_if(numeric_, is_outlier) > std::ssize(numeric_));
  }

  // Whether a first row that holds numbers is the header.
  Result<bool> NumbersAreNames(size_t row) const {
    if (row + 1 == end_) return false;
    const CellKind corner = Kind(row, 0);
    const std::string_view below = sheet_.cell(row + 1, 0);
    const bool unnumbered = corner == CellKind::kEmpty || corner == CellKind::kText;
    // As in "round,1,2" above "1,…" and "2,…", or ",0,1" above a column of names.
    const bool above_count = row + 2 < end_ && (below == "0" || below == "1") &&
                             ParseNumber(sheet_.cell(row + 2, 0)) == *ParseNumber(below) + 1;
    if (corner == CellKind::kEmpty && Kind(row + 1, 0) == CellKind::kText) return true;
    if (unnumbered && above_count && !WholeNumbers(row + 1)) return true;
    const bool odd_corner = unnumbered && HasDigit(below) && !HasDigit(sheet_.cell(row, 0));
    const std::string_view corner_text = sheet_.cell(row, 0);
    if (odd_corner && (GetTimeUnit(corner_text) || NamesIdentifier(corner_text))) return true;
    if (!odd_corner && !LooksLikeNumbering(row) && (options_.guess || !DiffersFromRowsBelow(row)))
      return false;
    const std::string cause = corner == CellKind::kEmpty
                                  ? "the cell is empty"
                                  : "the row starts with " + Quote(sheet_.cell(row, 0));
    return Invalid(
        "{}: {}, and this could be data or the columns' names; add header=yes or header=no",
        sheet_.Place(row, 0), cause);
  }

  // "loss" above "0,25" is either a title above two columns or a name above one.
  Status CheckNotOneColumn(size_t row) const {
    if (row == 0 || FollowsGap(row) || sheet_.delimiter() != ',' || width_ != 2) return {};
    if (numeric_.size() != 2 || !WholeNumbers(row)) return {};
    return Invalid(
        "row {}: the comma could part two columns or be a decimal comma; add header=no for two "
        "columns, or delimiter=semicolon for one",
        sheet_.row_number(row));
  }

  Status CheckWidths(const Layout& layout) const {
    ARENA_TRY(CheckColumnCount(layout.width));
    for (size_t row = layout.begin; row < layout.end; ++row) {
      const size_t last = sheet_.width(row) - 1;
      if (last < layout.width) continue;
      return Invalid(
          "{}: {} lies beyond the {} columns of {}; name every column, and quote a cell that holds "
          "the delimiter",
          sheet_.Place(row, last), Quote(sheet_.cell(row, last)), layout.width,
          layout.has_header() ? "the header" : "the other rows");
    }
    return {};
  }

  const Sheet& sheet_;
  const TableOptions& options_;
  size_t end_;
  size_t width_ = 0;
  std::vector<size_t> numeric_;  // The columns of numbers, in order.
};

}  // namespace

Result<Layout> FindLayout(const Sheet& sheet, const TableOptions& options) {
  return LayoutFinder(sheet, options).Find();
}

std::string GetHeading(const Sheet& sheet, const Layout& layout, size_t column) {
  if (column < layout.header_shift) return "";
  if (layout.header_end < layout.begin && layout.has_header() && column == 0)
    return std::string(sheet.cell(layout.header_end, 0));  // The name of a pandas index.
  std::string heading;
  for (size_t row = layout.header_begin; row < layout.header_end; ++row) {
    const std::string_view cell = sheet.cell(row, column - layout.header_shift);
    heading.append(heading.empty() || cell.empty() ? "" : " ").append(cell);
  }
  return heading;
}

}  // namespace arena
