#include <algorithm>
#include <set>

#include "game/base/text.h"
#include "server/cli/experiment_flags.h"
#include "server/experiment/cell_job.h"
#include "server/experiment/html_report.h"
#include "server/experiment/output_check.h"
#include "server/experiment/sweep_file.h"
#include "server/experiment/tidy_csv.h"
#include "server/log/log.h"
#include "server/os/files.h"
#include "server/report/text.h"

namespace arena {
namespace {

struct SweepFlags {
  std::optional<std::string> file;
  ExperimentFlags experiment;
  std::optional<std::string> database;
  bool example = false;
};

// Each pair at its longest horizon, or why it could not play.
std::string SummaryOf(const std::vector<CellResult>& results) {
  std::vector<std::vector<std::string>> rows = {
      {"game", "adversary", "learner", "rounds", "regret"}};
  for (const auto& [cell, problem, game, outcome] : results) {
    std::vector<std::string> row = {cell.game_label, cell.adversary.label, cell.learner.label};
    const bool same_pair = std::equal(row.begin(), row.end(), rows.back().begin());
    if (same_pair && !problem.empty() && rows.back()[4] == problem) continue;
    row.push_back(Grouped(cell.game.rounds.value_or(0)));
    row.push_back(problem.empty() ? fmt::format("{:.6g} ± {:.2g}", outcome.mean_regret(),
                                                outcome.standard_error())
                                  : problem);
    if (same_pair && problem.empty()) rows.pop_back();
    rows.push_back(std::move(row));
  }
  return TextTable(rows, "lllrl");
}

// The working directory must be that of `sweep_file`.
Status CheckSweepOutputs(const Sweep& sweep, const std::filesystem::path& sweep_file,
                         const std::filesystem::path& output_directory) {
  std::set<std::filesystem::path> inputs = {sweep_file.filename()};
  for (const Cell& cell : sweep.cells) {
    for (std::filesystem::path& input : ListInputs(cell)) inputs.insert(std::move(input));
  }
  return CheckExperimentOutputs(output_directory, {inputs.begin(), inputs.end()});
}

Status RunSweep(const SweepFlags& flags) {
  if (flags.example) {
    fmt::print("{}", ExampleSweep());
    return FlushOutput();
  }
  if (!flags.file || !flags.experiment.out)
    return Invalid("give FILE and --out DIR; --example prints a file to start from");
  const std::string toml = ARENA_TRY(ReadFile(*flags.file));
  ExperimentFlags experiment = flags.experiment;
  experiment.out = std::filesystem::absolute(*experiment.out);
  std::unique_ptr<Database> database;
  if (flags.database) {
    ARENA_TRY(StartLog({}));
    database = ARENA_TRY(Database::Join(*flags.database));
  }
  const WorkingFolder beside = ARENA_TRY(WorkingFolder::Beside(*flags.file));

  const Sweep sweep = ARENA_TRY(ReadSweep(toml).In(Quote(*flags.file)));
  ARENA_TRY(CheckSweepOutputs(sweep, *flags.file, *experiment.out));
  if (database)
    fmt::print(stderr, "The house bots' cells wait for `arena worker` on that database\n");
  const std::vector<CellResult> results = ARENA_TRY(
      experiment.Run(sweep.cells, database ? QueueFarm(*database, *experiment.out) : nullptr));
  ARENA_TRY(WriteTidyCsv(results, *experiment.out));
  ARENA_TRY(WriteHtmlReport({.title = sweep.title, .configuration = toml, .seed = sweep.seed},
                            results, *experiment.out));
  fmt::print("{}", SummaryOf(results));
  ARENA_TRY(FlushOutput());
  return std::ranges::any_of(results, &CellResult::completed) ? Status()
                                                              : Invalid("no pair could play");
}

}  // namespace

void AddSweep(Command arena) {
  Command command =
      arena.Subcommand("sweep", "Play a grid of games, bots and horizons, and report on it");
  SweepFlags& flags = command.Runs(RunSweep);
  command.Option("file", "FILE", flags.file, "The grid, in TOML");
  flags.experiment.Declare(command);
  command.Option("--database", "URL", flags.database,
                 "Leave the playing to the workers of postgresql://USER@HOST/NAME, or of a folder");
  command.Flag("--example", flags.example, "Print a commented file to start from");
}

}  // namespace arena
