#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "server/cli/command.h"
#include "server/experiment/runner.h"

namespace arena {

// The flags of every command that runs many matches.
struct ExperimentFlags {
  void Declare(Command command);
  // Plays the cells with a progress bar. Given a folder, it goes on from what is done there.
  Result<std::vector<CellResult>> Run(const std::vector<Cell>& cells, Farm farm = nullptr) const;

  std::optional<std::string> out;
  std::optional<std::string> threads;
};

// A count of threads. Nothing, or 0, is one for each core.
Result<unsigned> ReadThreads(const std::optional<std::string>& flag);

}  // namespace arena
