#include "server/cli/progress.h"

#include <unistd.h>

#include "game/clock.h"
#include "server/os/sleep.h"
#include "server/report/text.h"

namespace arena {
namespace {

constexpr std::chrono::milliseconds kRedrawPeriod{100};
constexpr size_t kBarCells = 24;

void DrawBar(uint64_t done, uint64_t total, const char* unit, double seconds) {
  const double share = static_cast<double>(done) / static_cast<double>(total);
  const std::string left =
      done == 0 ? "" : fmt::format(", {:.0f} s left", seconds * (1 - share) / share);
  fmt::print(stderr, "\r\033[K[{:<{}}] {} of {} {}{}",
             std::string(static_cast<size_t>(share * kBarCells), '#'), kBarCells, Grouped(done),
             Grouped(total), unit, left);
}

}  // namespace

Progress::Progress(uint64_t total, const char* unit) {
  if (isatty(STDERR_FILENO) == 0) return;
  painter_ = std::jthread([this, total, unit](const std::stop_token& stop) {
    const Instant start = std::chrono::steady_clock::now();
    while (Sleep(kRedrawPeriod, stop)) {
      DrawBar(done_, total, unit, Seconds(std::chrono::steady_clock::now() - start));
    }
    fmt::print(stderr, "\r\033[K");
  });
}

}  // namespace arena
