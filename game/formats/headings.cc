#include "game/formats/headings.h"

#include <algorithm>
#include <string>
#include <utility>

#include "game/formats/cells.h"

namespace arena {

std::string GetWords(std::string_view text) {
  std::string words = " ";
  char previous = ' ';
  for (const char c : text) {
    const bool starts_camel_case_word = ToLower(c) != c && previous >= 'a' && previous <= 'z';
    if ((!IsLetter(c) || starts_camel_case_word) && words.back() != ' ') words += ' ';
    if (IsLetter(c)) words += ToLower(c);
    previous = c;
  }
  return words.back() == ' ' ? words : words + ' ';
}

std::optional<TimeUnit> GetTimeUnit(std::string_view heading) {
  using enum TimeUnit;
  static constexpr std::pair<std::string_view, TimeUnit> kUnits[] = {
      {"year", kYear},         {"quarter", kQuarter},   {"month", kMonth},
      {"week", kWeek},         {"day", kDay},           {"date", kDay},
      {"hour", kHour},         {"minute", kMinute},     {"second", kSecond},
      {"datetime", kInstant},  {"episode", kInstant},   {"epoch", kInstant},
      {"iteration", kInstant}, {"period", kInstant},    {"round", kInstant},
      {"slot", kInstant},      {"step", kInstant},      {"t", kInstant},
      {"time", kInstant},      {"time slot", kInstant}, {"timestamp", kInstant},
      {"timestep", kInstant},  {"trial", kInstant},     {"ts", kInstant},
      {"unix", kInstant}};
  if (heading.starts_with("# ")) heading.remove_prefix(2);  // As numpy's savetxt writes it.
  if (heading.starts_with('<') && heading.ends_with('>'))
    heading = heading.substr(1, heading.size() - 2);
  for (const auto& [word, unit] : kUnits) {
    if (IsOneOf(heading, {&word, 1})) return unit;
  }
  return std::nullopt;
}

bool NamesIdentifier(std::string_view heading) {
  static constexpr std::string_view kWords[] = {"#",   "index", "n",        "no.",
                                                "obs", "row",   "rownames", "unnamed: 0"};
  return IsOneOf(heading, kWords) || GetWords(heading).ends_with(" id ");
}

std::optional<QuoteField> GetQuoteField(std::string_view heading) {
  using enum QuoteField;
  static constexpr std::pair<std::string_view, QuoteField> kFields[] = {
      {" volume ", kVolume},
      {" vol ", kVolume},
      {" adj close ", kAdjustedClose},
      {" adjclose ", kAdjustedClose},
      {" adjusted ", kAdjustedClose},
      {" close ", kClose},
      {" open ", kOpen},
      {" high ", kHigh},
      {" low ", kLow},
      {" price ", kPrice}};
  const std::string words = GetWords(heading);
  for (const auto& [word, field] : kFields) {
    if (words.find(word) != std::string::npos) return field;
  }
  return std::nullopt;
}

}  // namespace arena
