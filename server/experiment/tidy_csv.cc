#include "server/experiment/tidy_csv.h"

#include <array>

#include "server/experiment/cell_bound.h"
#include "server/experiment/pairs.h"
#include "server/os/files.h"
#include "server/report/csv.h"

namespace arena {
namespace {

// In the order of writing. results.csv is last, so its presence marks a finished experiment.
constexpr std::array kCsvNames = {"lanes.csv", "curves.csv", "growth.csv", "skipped.csv",
                                  "results.csv"};
constexpr const char* kPairHeader = "game,learner,adversary,";

std::string PairColumns(const Cell& cell) {
  return fmt::format("{},{},{}", CsvText(cell.game_label), CsvText(cell.learner.label),
                     CsvText(cell.adversary.label));
}

std::string GrowthCsv(const std::vector<CellResult>& results) {
  std::string csv = std::string(kPairHeader) + "exponent,margin,scale\n";
  for (const PairCells& pair : ByPair(results)) {
    if (const std::optional<Growth> growth = GrowthOf(pair)) {
      csv += fmt::format("{},{},{},{}\n", PairColumns(pair.front()->cell), growth->exponent,
                         growth->margin, growth->scale);
    }
  }
  return csv;
}

}  // namespace

Status WriteTidyCsv(const std::vector<CellResult>& results, const std::filesystem::path& folder) {
  const std::string key = std::string(kPairHeader) + "rounds,";
  std::string cells = key + "lanes,mean_regret,stderr,bound,command\n";
  std::string lanes = key + "lane,loss,best_loss,regret,gap\n";
  std::string curves = key + "round,mean_regret,stderr\n";
  std::string skipped = key + "reason\n";
  for (const CellResult& result : results) {
    const auto& [cell, problem, game, outcome] = result;
    const std::string start = fmt::format("{},{},", PairColumns(cell), HorizonOf(result));
    if (!problem.empty()) {
      skipped += start + CsvText(problem) + "\n";
      continue;
    }
    const std::optional<CellBound> bound = BoundOf(result);
    cells += fmt::format("{}{},{},{},{},{}\n", start, outcome.lanes.size(), outcome.mean_regret(),
                         outcome.standard_error(),
                         bound && !bound->vacuous ? fmt::format("{}", bound->regret) : "",
                         CsvText(cell.Command()));
    for (size_t i = 0; i < outcome.lanes.size(); ++i) {
      const LaneOutcome& lane = outcome.lanes[i];
      lanes += fmt::format("{}{},{},{},{},{}\n", start, i, lane.loss, lane.best_loss, lane.regret(),
                           lane.gap);
    }
    for (const auto& [round, regret, error] : outcome.curve) {
      curves += fmt::format("{}{},{},{}\n", start, round, regret, error);
    }
  }
  const std::string growth = GrowthCsv(results);
  const std::array<std::string_view, kCsvNames.size()> contents = {lanes, curves, growth, skipped,
                                                                   cells};
  for (size_t i = 0; i < kCsvNames.size(); ++i) {
    ARENA_TRY(WriteFile(folder / kCsvNames[i], contents[i]));
  }
  return {};
}

std::vector<OutputTarget> ListTidyCsvOutputs() {
  std::vector<OutputTarget> targets;
  targets.reserve(kCsvNames.size());
  for (const char* name : kCsvNames) targets.push_back({name, {kPairHeader}});
  return targets;
}

}  // namespace arena
