#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "game/base/result.h"
#include "server/experiment/cell.h"
#include "server/os/overwrite_check.h"

namespace arena {

// A claim, beside what was measured. All of it is plain text.
struct Finding {
  std::string claim;
  std::string measurement;  // With its interval.
  std::string verdict;      // A word or two, such as "holds" or "vacuous".
  std::string note;
};

struct ReportHeading {
  std::string title;
  std::string configuration;  // The file or the command that gives these results again.
  uint64_t seed = 0;
  std::vector<Finding> findings;  // A table at the top, unless empty.
};

// Writes report.html in `folder`: one file that needs no network. Equal arguments give equal bytes.
// Cells with the same three labels are one pair at several horizons.
Status WriteHtmlReport(const ReportHeading& heading, const std::vector<CellResult>& results,
                       const std::filesystem::path& folder);

// The file that WriteHtmlReport writes, relative to its directory.
OutputTarget GetHtmlReportOutput();

}  // namespace arena
