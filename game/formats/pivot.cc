#include "game/formats/pivot.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "game/base/text.h"
#include "game/limits.h"

namespace arena {

Result<Pivot> Pivot::Create(const Sheet& sheet, const Layout& layout, const ColumnRoles& roles,
                            size_t key_column) {
  if (roles.time.empty()) return Invalid("pivot= needs a column that looks like time");
  Pivot pivot;
  std::unordered_map<std::string, uint32_t> time_indices;
  std::unordered_map<std::string_view, uint32_t> key_indices;
  std::vector<std::tuple<uint32_t, uint32_t, uint32_t>> cells;  // Time index, key index and row.
  for (size_t row = layout.begin; row < layout.end; ++row) {
    const auto get_cell = [&](const TimeColumn& time) { return sheet.cell(row, time.column); };
    const auto [time, is_new_time] =
        time_indices.try_emplace(Join(roles.time, " ", get_cell), time_indices.size());
    const auto [key, is_new_key] =
        key_indices.try_emplace(sheet.cell(row, key_column), key_indices.size());
    if (is_new_time) pivot.time_rows.push_back(row);
    if (is_new_key) pivot.names.push_back(Printable(key->first, kMaxNameBytes - 8));
    cells.emplace_back(time->second, key->second, row);
  }
  ARENA_TRY(CheckColumnCount(pivot.names.size()));

  std::ranges::sort(cells);
  for (size_t i = 0; i < std::max(cells.size(), pivot.time_rows.size() * pivot.names.size()); ++i) {
    const std::pair<size_t, size_t> expected = {i / pivot.names.size(), i % pivot.names.size()};
    if (i < cells.size()) {
      const auto [time_index, key_index, row] = cells[i];
      const std::pair<size_t, size_t> found = {time_index, key_index};
      pivot.value_rows.push_back(row);
      if (found == expected) continue;
      if (found < expected) {
        return Invalid("rows {} and {} both give {} at one time; delete one",
                       sheet.row_number(pivot.value_rows[i - 1]), sheet.row_number(row),
                       Quote(pivot.names[key_index]));
      }
    }
    return Invalid("no row gives {} at the time {}; add one, or delete the other rows of that time",
                   Quote(pivot.names[expected.second]),
                   Quote(sheet.cell(pivot.time_rows[expected.first], roles.time[0].column)));
  }
  return pivot;
}

uint32_t Pivot::GetValueRow(uint32_t time_row, size_t key_index) const {
  const size_t time_index = std::ranges::lower_bound(time_rows, time_row) - time_rows.begin();
  return value_rows[time_index * names.size() + key_index];
}

}  // namespace arena
