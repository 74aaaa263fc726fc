#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>

#include "game/base/result.h"
#include "game/clock.h"

namespace arena {

struct WorkerOptions {
  std::string database;  // A PostgreSQL URL, or a folder for SQLite.
  size_t slots = 1;      // How many matches it plays at once.
  Duration lease = std::chrono::seconds(30);
  std::filesystem::path seats;  // The launcher's folder.
};

// Takes whole matches from the database's queue, and plays them: cells of sweeps always, and sealed
// matches while Docker answers. Destroying it hands its matches back to the queue.
class Worker {
 public:
  static Result<std::unique_ptr<Worker>> Start(const WorkerOptions& options);
  virtual ~Worker() = default;
};

}  // namespace arena
