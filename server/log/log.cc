#include "server/log/log.h"

#include <thread>

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>
#include <spdlog/async.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "game/base/text.h"
#include "server/limits.h"

namespace arena {
namespace {

class LineFormatter final : public spdlog::formatter {
 public:
  explicit LineFormatter(bool json) : json_(json) {}

  void format(const spdlog::details::log_msg& entry, spdlog::memory_buf_t& out) override {
    const auto milliseconds = entry.time.time_since_epoch() / std::chrono::milliseconds(1);
    const std::string time = fmt::format(
        "{:%FT%T}.{:03}Z", fmt::gmtime(std::time_t{milliseconds / 1000}), milliseconds % 1000);
    const std::string level = fmt::to_string(spdlog::level::to_string_view(entry.level));
    const std::string match = fmt::to_string(entry.logger_name);
    const std::string message =
        Printable({entry.payload.data(), entry.payload.size()}, kMaxLogMessageBytes);
    if (json_) {
      nlohmann::json line = {{"time", time}, {"level", level}, {"message", message}};
      if (!match.empty()) line["match"] = match;
      fmt::format_to(std::back_inserter(out), "{}\n", line.dump());
    } else {
      fmt::format_to(std::back_inserter(out), "{} {} {}{}\n", time, level,
                     match.empty() ? "" : "match " + match + ": ", message);
    }
  }

  std::unique_ptr<formatter> clone() const override {
    return std::make_unique<LineFormatter>(json_);
  }

 private:
  bool json_;
};

}  // namespace

Status StartLog(const LogOptions& options) {
  if (options.format != "text" && options.format != "json") {
    return Invalid("there is no log format {}; the choices are text and json",
                   Quote(options.format));
  }
  const spdlog::level::level_enum level = spdlog::level::from_str(options.level);
  if (level == spdlog::level::off && options.level != "off") {
    return Invalid("there is no log level {}; the choices are debug, info, warning, error and off",
                   Quote(options.level));
  }
  spdlog::init_thread_pool(kMaxUnwrittenLogLines, 1);
  const auto logger = std::make_shared<spdlog::async_logger>(
      "", std::make_shared<spdlog::sinks::stderr_sink_mt>(), spdlog::thread_pool(),
      spdlog::async_overflow_policy::overrun_oldest);
  logger->set_formatter(std::make_unique<LineFormatter>(options.format == "json"));
  logger->set_level(level);
  spdlog::set_default_logger(logger);
  return {};
}

// The flush queues behind every line, so once it has left the queue they are all written.
bool FlushLog(std::chrono::seconds patience) {
  spdlog::default_logger_raw()->flush();
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (spdlog::thread_pool()->queue_size() > 0) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

size_t DroppedLogLines() {
  const auto writer = spdlog::thread_pool();
  return writer ? writer->overrun_counter() : 0;
}

}  // namespace arena
