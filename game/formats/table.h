// A table of numbers, as people save it. docs/tables.md gives the rules.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "game/base/result.h"
#include "game/formats/layout.h"

namespace arena {

// At least one row and one column of numbers, none beyond kMaxMagnitude.
struct Table {
  // Where the file can be read in more than one way, the error gives the option that decides.
  static Result<Table> Parse(std::string_view bytes, const TableOptions& options = {});

  size_t rows() const { return values.size() / names.size(); }
  std::span<const double> row(size_t index) const {
    return std::span(values).subspan(index * names.size(), names.size());
  }

  // The columns used and ignored, the times, and the rows skipped, on one line.
  std::string Describe() const;

  std::vector<std::string> names;     // Printable; "column 2" where the file gives none.
  std::vector<double> values;         // Row by row, in the order of play.
  std::vector<uint32_t> row_numbers;  // Of each row in the file, for messages.
  std::vector<size_t> columns;        // The indices in the file of those that were read.
  std::vector<std::string> ignored_columns;
  std::string first_time;  // As the file writes them. Empty if it has no time column.
  std::string last_time;
  size_t skipped_row_count = 0;  // Titles, totals and notes.
  std::string summary_row;       // The name of a skipped row below the data, such as "Total".
};

// The first number that reads only one way, such as 0,5 or 1.25, decides for all of `columns`.
Result<DecimalMark> FindDecimalMark(const Sheet& sheet, const Layout& layout,
                                    std::span<const size_t> columns);

}  // namespace arena
