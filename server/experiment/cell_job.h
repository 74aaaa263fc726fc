// Cells as jobs of the database's queue.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

#include "server/experiment/runner.h"
#include "server/store/database.h"

namespace arena {

// It holds the release, since another release may play a seed differently.
std::string CellJobKind();

// For a worker. Returns the job's outcome.
Result<std::string> PlayCellJob(const std::string& task, Database& database,
                                const std::stop_token& stop);

// Has workers play cells. `folder` remembers the batch, so a run that is broken off finds its jobs
// again, and they go on meanwhile. `database` must outlive the farm.
Farm QueueFarm(Database& database, const std::filesystem::path& folder);

}  // namespace arena
