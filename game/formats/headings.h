// What the name of a column suggests. A name alone never decides whether a column is data.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace arena {

// The words of `text` in lower case, each between spaces: " adj close " for "adjClose".
std::string GetWords(std::string_view text);

// From the coarsest to the finest. kInstant is a counter or a Unix time, and needs no other column.
enum class TimeUnit { kYear, kQuarter, kMonth, kWeek, kDay, kHour, kMinute, kSecond, kInstant };

// For a heading such as `date`, `Year` or `t`.
std::optional<TimeUnit> GetTimeUnit(std::string_view heading);

// Whether the heading is one such as `id`, `#` or `student_id`.
bool NamesIdentifier(std::string_view heading);

// The fields of one asset's quote. Of those that are prices, a later one is the better choice.
enum class QuoteField { kVolume, kOpen, kHigh, kLow, kPrice, kClose, kAdjustedClose };

// For a heading such as `Adj Close`, `AAPL.Open` or `5. volume`.
std::optional<QuoteField> GetQuoteField(std::string_view heading);

}  // namespace arena
