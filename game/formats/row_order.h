// The order in which the rows of a table are played.
#pragma once

#include <vector>

#include "game/formats/column_roles.h"

namespace arena {

// Puts `rows`, which are indices into the sheet, in the order of rising time. Without a time column
// they stay as they are. Asks for an option unless every reading of the times gives one order.
Status SortRows(const Sheet& sheet, const Layout& layout, const ColumnRoles& roles,
                const TableOptions& options, std::vector<uint32_t>& rows);

}  // namespace arena
