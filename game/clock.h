// Time is data here: whoever drives the referee reads a clock and passes the reading in.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "game/base/result.h"

namespace arena {

using Duration = std::chrono::nanoseconds;
using Instant = std::chrono::time_point<std::chrono::steady_clock, Duration>;

// The earlier of two moments, either of which may be never.
inline std::optional<Instant> Earlier(std::optional<Instant> a, std::optional<Instant> b) {
  return !a || (b && *b < *a) ? b : a;
}

// The defaults are for practice: long enough to sit in a debugger.
struct TimeControl {
  Duration startup = std::chrono::minutes(10);  // Added to the first move's time.
  Duration move = std::chrono::minutes(10);
  Duration bank = std::chrono::hours(1);        // Pays for moves that run over, until it is empty.
  Duration absence = std::chrono::seconds(30);  // To come back after a broken connection.
};

// One seat's clock.
class SeatClock {
 public:
  explicit SeatClock(TimeControl control) : control_(control) {}

  // Starts timing a move, unless one is being timed.
  void Start(Instant now, bool first_move);
  // Stops timing, and charges any overrun to the bank.
  void Stop(Instant now);
  // The last moment at which the move being timed is in time.
  std::optional<Instant> deadline() const {
    if (!bank_pays_from_) return std::nullopt;
    return *bank_pays_from_ + control_.bank;
  }

 private:
  TimeControl control_;
  std::optional<Instant> bank_pays_from_;
};

// Reads "250ms", "1.5s", "10m" or "2h". A bare number is seconds.
Result<Duration> ParseDuration(std::string_view text);
std::string FormatDuration(Duration duration);

inline double Seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }
// Refuses what is negative, not finite or over kMaxClockTime.
Result<Duration> FromSeconds(double seconds);

}  // namespace arena
