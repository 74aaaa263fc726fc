#include "game/base/numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "game/base/text.h"
#include "game/base/vectorised.h"

namespace arena {
namespace {

template <class Number>
std::optional<Number> FromChars(std::string_view text) {
  Number value{};
  const auto [stop, problem] = std::from_chars(text.begin(), text.end(), value);
  if (problem != std::errc() || stop != text.end()) return std::nullopt;
  return value;
}

}  // namespace

ARENA_VECTORISED bool Interval::ContainsAll(std::span<const double> values) const {
  // All 64 bits wide, so that the compiler keeps the comparisons' masks as they are.
  int64_t inside = -1;
  for (const double value : values) inside &= -int64_t{value >= low} & -int64_t{value <= high};
  return inside != 0;
}

ARENA_VECTORISED void Sums::Add(std::span<const double> terms) {
  for (size_t i = 0; i < terms.size(); ++i) {
    double rounded = rounded_[i];
    Sum::Add(terms[i], rounded, lost_[i]);
    rounded_[i] = rounded;
  }
}

std::string FormatPoint(std::span<const double> point) {
  constexpr size_t kShown = 40;
  const auto show = [](double x) { return fmt::format("{:.6g}", x + 0.0); };  // Never "-0".
  return fmt::format("({}{})", Join(point.first(std::min(point.size(), kShown)), ", ", show),
                     point.size() > kShown ? ", …" : "");
}

std::optional<double> ParseNumber(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto value = FromChars<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<uint64_t> ParseCount(std::string_view text) {
  if (const auto exact = FromChars<uint64_t>(text)) return exact;
  const auto value = ParseNumber(text);
  if (!value || *value < 0 || *value > 0x1p53 || *value != std::floor(*value)) return std::nullopt;
  return static_cast<uint64_t>(*value);
}

}  // namespace arena
