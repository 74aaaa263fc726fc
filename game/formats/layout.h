// Where a table of numbers lies in a sheet.
#pragma once

#include <string>

#include "game/formats/sheet.h"
#include "game/formats/table_options.h"

namespace arena {

// Rows are indices into the sheet. Titles lie above the header, and totals and notes from `end` on.
struct Layout {
  size_t header_begin = 0;  // The names are in rows [header_begin, header_end), if there are any.
  size_t header_end = 0;
  size_t header_shift = 0;  // 1 if the header has no cell above the first column, as R writes it.
  size_t begin = 0;         // The data is in rows [begin, end), of which there is at least one.
  size_t end = 0;
  size_t width = 0;  // No row of data is wider.

  size_t rows() const { return end - begin; }
  bool has_header() const { return header_end > header_begin; }
};

// Asks for `options.header` where a row could be either names or data.
Result<Layout> FindLayout(const Sheet& sheet, const TableOptions& options);

// The column's cells of the header, joined by spaces. Empty if it has none.
std::string GetHeading(const Sheet& sheet, const Layout& layout, size_t column);

}  // namespace arena
