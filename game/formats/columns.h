// Columns as users name them. Columns are indices into the sheet.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "game/formats/layout.h"

namespace arena {

// The header's name for it, or else "column 2".
std::string GetColumnName(const Sheet& sheet, const Layout& layout, size_t column);
std::vector<std::string> GetColumnNames(const Sheet& sheet, const Layout& layout,
                                        std::span<const size_t> columns);

// "columns used: a, b; ignored: c", with a count in place of the middle of a long list.
std::string DescribeColumns(std::span<const std::string> used,
                            std::span<const std::string> ignored);

// The columns that `names` gives: each is a name in the header, a position from 1, or a range of
// positions such as 2-9.
Result<std::vector<size_t>> FindColumns(const Sheet& sheet, const Layout& layout,
                                        std::span<const std::string> names);

// The option that selects `columns`, such as "columns=2+4-9".
std::string FormatColumnsOption(std::span<const size_t> columns);

}  // namespace arena
