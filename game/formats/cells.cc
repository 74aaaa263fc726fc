#include "game/formats/cells.h"

#include <algorithm>
#include <string>

#include "game/base/numbers.h"

namespace arena {
namespace {

bool SkipGroupMark(std::string_view& text, DecimalMark mark) {
  return SkipPrefix(text, mark == DecimalMark::kPoint ? "," : ".") || SkipPrefix(text, " ") ||
         SkipPrefix(text, "'") || SkipPrefix(text, "\u00a0") || SkipPrefix(text, "\u202f");
}

// A number among symbols, such as 5% or (1.5).
bool IsDecorated(std::string_view cell) {
  const size_t first = std::ranges::find_if(cell, IsDigit) - cell.begin();
  if (first == cell.size()) return false;
  const size_t end = cell.rend() - std::find_if(cell.rbegin(), cell.rend(), IsDigit);
  return std::ranges::none_of(cell.substr(0, first), IsLetter) &&
         std::ranges::none_of(cell.substr(end), IsLetter) &&
         ParseWithEitherMark(cell.substr(first, end - first));
}

}  // namespace

std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, IsDigit));
  text.remove_prefix(digits.size());
  return digits;
}

bool HasDateSeparator(std::string_view cell) {
  for (size_t i = 1; i + 1 < cell.size(); ++i) {
    const bool is_separator = cell[i] == '-' || cell[i] == '/' || cell[i] == ':';
    if (is_separator && IsDigit(cell[i - 1]) && IsDigit(cell[i + 1])) return true;
  }
  return false;
}

std::optional<bool> ParseBoolean(std::string_view cell) {
  static constexpr std::string_view kTrue[] = {"true", "yes"};
  static constexpr std::string_view kFalse[] = {"false", "no"};
  if (IsOneOf(cell, kTrue)) return true;
  return IsOneOf(cell, kFalse) ? std::optional(false) : std::nullopt;
}

std::optional<double> ParseWrittenNumber(std::string_view cell, DecimalMark mark) {
  std::string plain;
  if (SkipPrefix(cell, "-") || SkipPrefix(cell, "\u2212")) {
    plain = "-";
  } else {
    SkipPrefix(cell, "+");
  }
  if (!SkipPrefix(cell, "$") && !SkipPrefix(cell, "€")) SkipPrefix(cell, "£");
  const std::string_view lead = TakeDigits(cell);
  plain += lead;
  const bool may_group = !lead.empty() && lead.size() <= 3 && lead.front() != '0';
  while (may_group && SkipGroupMark(cell, mark)) {
    const std::string_view group = TakeDigits(cell);
    if (group.size() != 3) return std::nullopt;
    plain += group;
  }
  if (SkipPrefix(cell, mark == DecimalMark::kPoint ? "." : ",")) {
    plain += '.';
  } else if (!cell.empty() && ToLower(cell.front()) != 'e') {
    return std::nullopt;
  }
  return ParseNumber(plain.append(cell));
}

CellKind KindOf(std::string_view cell) {
  static constexpr std::string_view kMissing[] = {
      "na", "n/a",  "nan",   "null",     "inf",       "-inf",    "+inf",    "-",     "--",
      "?",  "#n/a", "#num!", "infinity", "-infinity", "#div/0!", "#value!", "#ref!", "#name?"};
  if (cell.empty()) return CellKind::kEmpty;
  if (HasDateSeparator(cell)) return CellKind::kText;
  if (ParseWithEitherMark(cell)) return CellKind::kNumber;
  return IsOneOf(cell, kMissing) || IsDecorated(cell) ? CellKind::kBrokenNumber : CellKind::kText;
}

bool IsOneOf(std::string_view cell, std::span<const std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return std::ranges::equal(cell, word, {}, ToLower); });
}

bool NamesSummary(std::string_view cell) {
  static constexpr std::string_view kWords[] = {"total", "totals",  "grand total", "subtotal",
                                                "sum",   "average", "mean"};
  if (cell.empty() || !IsLetter(cell.front())) return false;
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return IsOneOf(cell, kWords);
}

}  // namespace arena
