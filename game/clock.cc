#include "game/clock.h"

#include <algorithm>
#include <array>

#include "game/base/text.h"
#include "game/limits.h"

namespace arena {

void SeatClock::Start(Instant now, bool first_move) {
  if (bank_pays_from_) return;
  bank_pays_from_ = now + control_.move + (first_move ? control_.startup : Duration::zero());
}

void SeatClock::Stop(Instant now) {
  if (bank_pays_from_ && now > *bank_pays_from_) control_.bank -= now - *bank_pays_from_;
  bank_pays_from_.reset();
}

Result<Duration> ParseDuration(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 6> kUnits = {
      {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"", 1}}};
  for (const auto& [unit, seconds] : kUnits) {
    if (!text.ends_with(unit)) continue;
    const auto count = ParseNumber(Trim(text.substr(0, text.size() - unit.size())));
    if (count) return FromSeconds(*count * seconds);
  }
  return Invalid("{} is not a time such as 250ms, 1.5s, 10m or 2h", Quote(text));
}

std::string FormatDuration(Duration duration) { return fmt::format("{:g}s", Seconds(duration)); }

Result<Duration> FromSeconds(double seconds) {
  if (!Interval{0, Seconds(kMaxClockTime)}.Contains(seconds)) {
    return Invalid("a time must be from 0 to {} hours, not {} seconds", kMaxClockTime.count(),
                   seconds);
  }
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

}  // namespace arena
