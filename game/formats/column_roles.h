// Which columns of a table are data, and which give the time. Columns are indices into the sheet.
#pragma once

#include <vector>

#include "game/formats/headings.h"
#include "game/formats/layout.h"

namespace arena {

struct TimeColumn {
  size_t column = 0;
  TimeUnit unit = TimeUnit::kInstant;
  bool certain = false;  // Whether it cannot be data. Only such a column may reorder the rows.
  bool rises = false;    // Whether its numbers are already known to rise strictly.
};

struct ColumnRoles {
  std::vector<size_t> data;     // Never empty.
  std::vector<size_t> ignored;  // The others, but for those with neither a name nor a cell.
  std::vector<TimeColumn> time;
};

// Unless `options.columns` lists the data, asks for it where a column could be either data or not.
Result<ColumnRoles> FindColumnRoles(const Sheet& sheet, const Layout& layout,
                                    const TableOptions& options);

}  // namespace arena
