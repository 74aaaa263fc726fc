// Dates and times of day as numbers, in every way that a column can be read.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "game/formats/sheet.h"

namespace arena {

inline constexpr size_t kCompactDateLength = 8;  // Of a date without separators.

// One interpretation of all the cells of a column.
struct TimeReading {
  std::string_view field_order;  // "ymd", "dmy" or "mdy"; empty if the text leaves no doubt.
  bool cyclic = false;        // Whether its values recur, as do times of day and names of months.
  std::vector<double> times;  // For each row. A later time is a greater number.
};

// Whether the cell has the form of a date or a time, whether or not it can be parsed.
bool ResemblesTime(std::string_view cell);

// Whether `column` rises strictly in ISO 8601's notation without an offset, which sorts as text. It
// is quicker than ParseTimes.
bool RisesAsIsoText(const Sheet& sheet, std::span<const uint32_t> rows, size_t column);

// Each reading that fits `column` in all of `rows`.
std::vector<TimeReading> ParseTimes(const Sheet& sheet, std::span<const uint32_t> rows,
                                    size_t column);

}  // namespace arena
