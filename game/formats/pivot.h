// A table with one row for each time and asset, rearranged to one column for each asset.
#pragma once

#include <string>
#include <vector>

#include "game/formats/column_roles.h"

namespace arena {

// Rows are indices into the sheet.
struct Pivot {
  // `key_column` names the asset or arm of each row. Every time must have each of them once.
  static Result<Pivot> Create(const Sheet& sheet, const Layout& layout, const ColumnRoles& roles,
                              size_t key_column);

  // The row that holds the value of names[key_index], at the time of one of `time_rows`.
  uint32_t GetValueRow(uint32_t time_row, size_t key_index) const;

  std::vector<std::string> names;    // In the order of their first rows.
  std::vector<uint32_t> time_rows;   // The first row of each time, rising.
  std::vector<uint32_t> value_rows;  // For each of those, one for each name.
};

}  // namespace arena
