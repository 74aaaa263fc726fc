#pragma once

#include <filesystem>
#include <vector>

#include "server/experiment/cell.h"
#include "server/os/overwrite_check.h"

namespace arena {

// The files that `cell` names: those of its specs, its programs' arguments and their sources.
std::vector<std::filesystem::path> ListInputs(const Cell& cell);

// Applies CheckOverwrite to the CSV files and the report in `directory`, and to `other_outputs`,
// whose paths are relative to it.
Status CheckExperimentOutputs(const std::filesystem::path& directory,
                              const std::vector<std::filesystem::path>& inputs,
                              std::vector<OutputTarget> other_outputs = {});

}  // namespace arena
