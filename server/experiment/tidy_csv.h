#pragma once

#include <filesystem>
#include <vector>

#include "game/base/result.h"
#include "server/experiment/cell.h"
#include "server/os/overwrite_check.h"

namespace arena {

// Writes results.csv, lanes.csv, curves.csv, growth.csv and skipped.csv in `folder`.
// docs/experiments.md lists their columns.
Status WriteTidyCsv(const std::vector<CellResult>& results, const std::filesystem::path& folder);

// The files that WriteTidyCsv writes, relative to its directory.
std::vector<OutputTarget> ListTidyCsvOutputs();

}  // namespace arena
