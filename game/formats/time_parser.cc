#include "game/formats/time_parser.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <optional>
#include <string>
#include <utility>

#include "game/formats/cells.h"
#include "game/formats/headings.h"

namespace arena {
namespace {

constexpr int kMinYear = 1000;
constexpr int kMaxYear = 9999;
constexpr double kSecondsPerDay = 86'400;
// strptime reads 69 as 1969 and 68 as 2068, so a longer span may have the wrong centuries.
constexpr double kMaxTwoDigitYearSpan = 50 * 366 * kSecondsPerDay;

struct DateFormat {
  std::string_view pattern;  // For strptime. A space stands for any of the separators.
  std::string_view field_order;
};

// A quarter is read as a month, and a week as a day of the year, which keeps their order.
constexpr DateFormat kDateFormats[] = {{"%Y %m %d"},
                                       {"%d %m %Y", "dmy"},
                                       {"%m %d %Y", "mdy"},
                                       {"%y %m %d", "ymd"},
                                       {"%d %m %y", "dmy"},
                                       {"%m %d %y", "mdy"},
                                       {"%d %b %Y"},
                                       {"%d %b %y", "dmy"},
                                       {"%y %b %d", "ymd"},
                                       {"%b %d %Y"},
                                       {"%Y %b %d"},
                                       {"%a %d %b %Y"},
                                       {"%a %b %d %Y"},
                                       {"%Y %m"},
                                       {"%m %Y"},
                                       {"%b %Y"},
                                       {"%b %y"},
                                       {"%Y %b"},
                                       {"%YM%m"},
                                       {"%Y Q%m"},
                                       {"Q%m %Y"},
                                       {"%Y W%j"},
                                       {"%d %b", "dmy"},
                                       {"%b %d", "mdy"},
                                       {"%d%b%Y"},
                                       {"%d%b%y"},
                                       {"%b"},
                                       {""}};
// Without separators, strptime would also take fields of one digit, so these need a fixed length.
constexpr DateFormat kCompactFormats[] = {{"%Y%m%d", "ymd"}, {"%d%m%Y", "dmy"}, {"%m%d%Y", "mdy"}};

bool IsDateSeparator(char c) { return c == '-' || c == '/' || c == '.' || c == ',' || c == ' '; }

// Removes a number of one or two digits from the start of `text`.
std::optional<int> TakeClockField(std::string_view& text) {
  if (text.empty() || !IsDigit(text[0])) return std::nullopt;
  const bool two_digits = text.size() > 1 && IsDigit(text[1]);
  const int value = two_digits ? 10 * (text[0] - '0') + (text[1] - '0') : text[0] - '0';
  text.remove_prefix(two_digits ? 2 : 1);
  return value;
}

// Seconds from midnight UTC, for text such as "9:30", "09:30:00.25Z" or "4:00 PM -05:00".
std::optional<double> ParseClockTime(std::string_view text) {
  const std::optional<int> hour = TakeClockField(text);
  const std::optional<int> minute = SkipPrefix(text, ":") ? TakeClockField(text) : std::nullopt;
  const std::optional<int> second = SkipPrefix(text, ":") ? TakeClockField(text) : 0;
  if (!hour || !minute || !second || *hour > 24 || *minute > 59 || *second > 60)
    return std::nullopt;
  double time = 3600 * *hour + 60 * *minute + *second;
  if (SkipPrefix(text, ".") || SkipPrefix(text, ",")) {
    for (double unit = 0.1; !text.empty() && IsDigit(text[0]); unit /= 10, text.remove_prefix(1))
      time += unit * (text[0] - '0');
  }
  if (text.empty()) return time;

  SkipPrefix(text, " ");
  const bool pm = SkipPrefix(text, "PM") || SkipPrefix(text, "pm");
  if (pm || SkipPrefix(text, "AM") || SkipPrefix(text, "am")) {
    time += 12 * 3600 * (int{pm} - int{*hour == 12});
    SkipPrefix(text, " ");
  }
  if (!SkipPrefix(text, "Z") && !SkipPrefix(text, "UTC")) SkipPrefix(text, "GMT");
  if (const bool east = SkipPrefix(text, "+"); east || SkipPrefix(text, "-")) {
    const int offset_hours = TakeClockField(text).value_or(0);
    SkipPrefix(text, ":");
    time -= (east ? 1 : -1) * (3600 * offset_hours + 60 * TakeClockField(text).value_or(0));
  }
  return text.empty() ? std::optional(time) : std::nullopt;
}

// Parses dates with one pattern of kDateFormats.
class DateParser {
 public:
  explicit DateParser(std::string_view pattern)
      : pattern_(pattern),
        field_count_(pattern.find_first_of("QW") == std::string_view::npos
                         ? std::optional(ReplaceSeparators(pattern))
                         : std::nullopt) {}

  // Seconds since 1970. A pattern without a year gives a day of 2000.
  std::optional<double> Parse(std::string_view text) {
    if (text.size() >= buffer_.size()) return std::nullopt;
    // strptime lets a space match no character, and would read "2024 12" as "%Y %m %d".
    if (const size_t count = ReplaceSeparators(text); count != field_count_.value_or(count))
      return std::nullopt;
    std::tm fields = {.tm_mday = 1, .tm_year = 100};
    const char* const end = strptime(buffer_.data(), pattern_.c_str(), &fields);
    const int year = 1900 + fields.tm_year;
    if (end != buffer_.data() + text.size() || year < kMinYear || year > kMaxYear)
      return std::nullopt;
    const std::chrono::year_month_day date =
        std::chrono::year(year) / (fields.tm_mon + 1) / fields.tm_mday;
    if (!date.ok()) return std::nullopt;
    return kSecondsPerDay * std::chrono::sys_days(date).time_since_epoch().count();
  }

 private:
  // Copies `text` to buffer_ with a space for each separator, and returns the number of its fields.
  size_t ReplaceSeparators(std::string_view text) {
    size_t count = 0;
    char previous = ' ';
    for (size_t i = 0; i < text.size(); previous = buffer_[i++]) {
      buffer_[i] = IsDateSeparator(text[i]) ? ' ' : text[i];
      count += previous == ' ' && buffer_[i] != ' ';
    }
    buffer_[text.size()] = '\0';
    return count;
  }

  std::array<char, 64> buffer_{};
  const std::string pattern_;
  const std::optional<size_t>
      field_count_;  // Absent for a quarter or a week, which may lack a separator.
};

// The index at which a time of day starts, or the size of `cell` if it has none.
size_t FindClockTime(std::string_view cell) {
  size_t start = std::ranges::find(cell, ':') - cell.begin();
  if (start == cell.size()) return start;
  while (start > 0 && IsDigit(cell[start - 1])) --start;
  return start;
}

// Such as " EST" after a time of day, or else "". A zone that every row shares changes no order.
std::string_view GetZoneSuffix(std::string_view cell) {
  const std::string_view suffix = cell.substr(std::min(cell.rfind(' '), cell.size()));
  const bool is_zone = suffix.size() > 3 && FindClockTime(cell) < cell.size() &&
                       std::ranges::all_of(suffix.substr(1), IsLetter);
  return is_zone ? suffix : "";
}

// The rows from `first_index` to the next run's share one date, which is then parsed once.
struct DateRun {
  std::string_view date;
  size_t first_index;
};

std::optional<TimeReading> ReadWithFormat(const DateFormat& format, std::span<const DateRun> runs,
                                          const std::vector<double>& clock_times) {
  DateParser parser(format.pattern);
  std::vector<double> dates;
  for (const DateRun& run : runs) {
    const std::optional<double> date = parser.Parse(run.date);
    if (!date) return std::nullopt;
    dates.push_back(*date);
  }
  const auto [first_date, last_date] = std::ranges::minmax(dates);
  const bool two_digit_year = format.pattern.find("%y") != std::string_view::npos;
  if (two_digit_year && last_date - first_date > kMaxTwoDigitYearSpan) return std::nullopt;

  TimeReading reading = {.field_order = format.field_order,
                         .cyclic = format.pattern.find_first_of("yY") == std::string_view::npos,
                         .times = clock_times};
  for (size_t i = 0; i < runs.size(); ++i) {
    const size_t end = i + 1 < runs.size() ? runs[i + 1].first_index : clock_times.size();
    // Counted from the first date, so that a double keeps fractions of a microsecond.
    for (size_t j = runs[i].first_index; j < end; ++j) reading.times[j] += dates[i] - first_date;
  }
  return reading;
}

}  // namespace

bool ResemblesTime(std::string_view cell) {
  if (HasDateSeparator(cell)) return true;
  // A year, as in "Q1 2024" or "12 mai 2024".
  for (std::string_view rest = cell; !rest.empty();) {
    const std::string_view digits = TakeDigits(rest);
    if (digits.size() == 4 && (digits.starts_with("19") || digits.starts_with("20"))) return true;
    if (digits.empty()) rest.remove_prefix(1);
  }
  // One of these words alone may be a person's or a stock's name.
  constexpr std::string_view kWords[] = {" q ", " fy ", " week ", " wk ", " day ", " mai "};
  const std::string words = GetWords(cell);
  const auto has_word = [&](std::string_view word) {
    return words.find(word) != std::string::npos;
  };
  const auto fits = [&](const DateFormat& format) {
    return DateParser(format.pattern).Parse(cell).has_value();
  };
  return std::ranges::any_of(cell, IsDigit) &&
         (std::ranges::any_of(kWords, has_word) || std::ranges::any_of(kDateFormats, fits));
}

bool RisesAsIsoText(const Sheet& sheet, std::span<const uint32_t> rows, size_t column) {
  constexpr std::string_view kNotation = "0000-00-00T00:00:00.000000000";
  const auto fits = [](char c, char expected) {
    return expected == '0' ? IsDigit(c) : c == expected || (c == ' ' && expected == 'T');
  };
  const std::string_view first = sheet.cell(rows.front(), column);
  if (!std::ranges::equal(first, kNotation.substr(0, first.size()), fits)) return false;
  std::string_view previous;
  for (const uint32_t row : rows) {
    const std::string_view cell = sheet.cell(row, column);
    if (cell.size() != first.size() || cell <= std::exchange(previous, cell)) return false;
  }
  return !ParseTimes(sheet, std::array{rows.front(), rows.back()}, column).empty();
}

std::vector<TimeReading> ParseTimes(const Sheet& sheet, std::span<const uint32_t> rows,
                                    size_t column) {
  const std::string_view zone = GetZoneSuffix(sheet.cell(rows.front(), column));
  std::vector<DateRun> runs;
  std::vector<double> clock_times(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    std::string_view cell = sheet.cell(rows[i], column);
    if (cell.empty()) return {};
    if (cell.ends_with(zone)) cell.remove_suffix(zone.size());
    std::string_view date = cell.substr(0, FindClockTime(cell));
    if (date.size() < cell.size()) {
      const std::optional<double> clock_time = ParseClockTime(cell.substr(date.size()));
      if (!clock_time) return {};
      clock_times[i] = *clock_time;
      while (!date.empty() && (date.back() == 'T' || IsDateSeparator(date.back())))
        date.remove_suffix(1);
    }
    if (runs.empty() || runs.back().date != date) runs.push_back({date, i});
  }
  const bool compact = std::ranges::all_of(runs, [](const DateRun& run) {
    return run.date.size() == kCompactDateLength && std::ranges::all_of(run.date, IsDigit);
  });
  std::vector<TimeReading> readings;
  for (const DateFormat& format :
       compact ? std::span<const DateFormat>(kCompactFormats) : kDateFormats) {
    if (auto reading = ReadWithFormat(format, runs, clock_times))
      readings.push_back(*std::move(reading));
  }
  return readings;
}

}  // namespace arena
