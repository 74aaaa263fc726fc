// What the text of one cell says.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>
#include <string_view>

namespace arena {

enum class DecimalMark { kPoint, kComma };

inline bool IsDigit(char c) { return c >= '0' && c <= '9'; }
inline char ToLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
inline bool IsLetter(char c) { return ToLower(c) >= 'a' && ToLower(c) <= 'z'; }

// Removes `prefix` from the start of `text`, and returns whether it was there.
inline bool SkipPrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Removes the digits from the start of `text`, and returns them.
std::string_view TakeDigits(std::string_view& text);

// As in 2020-01-31, 1/31 or 9:30. No kind of number has such a separator between two digits.
bool HasDateSeparator(std::string_view cell);

// ParseCell, for any cell.
std::optional<double> ParseWrittenNumber(std::string_view cell, DecimalMark mark);

// A finite number, whose thousands may be set off by the other mark, a space or an apostrophe. A
// currency sign may lead it.
// Inline for the usual cell, as to return an optional from a call takes longer than to parse.
inline std::optional<double> ParseCell(std::string_view cell, DecimalMark mark) {
  std::array<char, 32> swapped;
  std::string_view plain = cell;
  if (mark == DecimalMark::kComma) {
    const auto swap_marks = [](char c) { return c == ',' ? '.' : (c == '.' ? ',' : c); };
    if (cell.size() > swapped.size()) return ParseWrittenNumber(cell, mark);
    plain = {swapped.data(), std::ranges::transform(cell, swapped.data(), swap_marks).out};
  }
  double value = 0;
  const auto [stop, problem] = std::from_chars(plain.begin(), plain.end(), value);
  if (problem == std::errc() && stop == plain.end() && std::isfinite(value)) return value;
  return ParseWrittenNumber(cell, mark);
}

inline std::optional<double> ParseWithEitherMark(std::string_view cell) {
  const std::optional<double> value = ParseCell(cell, DecimalMark::kPoint);
  return value ? value : ParseCell(cell, DecimalMark::kComma);
}

// True, false, yes or no, in any case.
std::optional<bool> ParseBoolean(std::string_view cell);

enum class CellKind {
  kEmpty,
  kNumber,        // With one decimal mark or the other.
  kBrokenNumber,  // It stands for a number and is none: NA, #DIV/0!, 5%.
  kText,
};

CellKind KindOf(std::string_view cell);

// Whether the cell is one of `words`, which are in lower case, in any case.
bool IsOneOf(std::string_view cell, std::span<const std::string_view> words);

// Whether the cell names a row or a column that sums up the others.
bool NamesSummary(std::string_view cell);

}  // namespace arena
