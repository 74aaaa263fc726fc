#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "server/experiment/cell.h"

namespace arena {

// Has cells played elsewhere, and calls keep(index, result) for each, until that fails.
using Farm = std::function<Status(const std::vector<const Cell*>& cells,
                                  const std::function<Status(size_t, CellResult)>& keep)>;

struct RunnerOptions {
  unsigned threads = 0;                          // 0 is one for each core.
  std::optional<std::filesystem::path> journal;  // A folder that keeps completed cells.
  Farm farm;  // If it is given, it gets the cells that have no program.
  // Called from any thread, with the lane-rounds that have just been played, or found done.
  std::function<void(uint64_t lane_rounds)> on_progress;
};

// `threads`, or for 0 one for each core.
unsigned ThreadsOrCores(unsigned threads);

// The lane-rounds that on_progress will add up to.
uint64_t WorkOf(const std::vector<Cell>& cells);

// Plays one cell. A pair that cannot play is no error; being stopped is one.
Result<CellResult> PlayCell(const Cell& cell,
                            const std::function<void(uint64_t lane_rounds)>& on_played,
                            const std::stop_token& stop = {}, unsigned threads = 1);

// Plays the cells, and returns their results in the same order. They depend on the cells alone: not
// on the threads, nor on how often the run was broken off. A pair that cannot play is no error.
Result<std::vector<CellResult>> RunCells(const std::vector<Cell>& cells,
                                         const RunnerOptions& options);

}  // namespace arena
