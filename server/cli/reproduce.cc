#include "server/papers/reproduce.h"

#include <algorithm>

#include "server/cli/experiment_flags.h"
#include "server/cli/game_flags.h"
#include "server/experiment/output_check.h"
#include "server/experiment/tidy_csv.h"
#include "server/os/files.h"
#include "server/report/csv.h"
#include "server/report/text.h"

namespace arena {
namespace {

constexpr const char* kClaimsCsvName = "claims.csv";
constexpr const char* kClaimsCsvHeader = "claim,measurement,verdict,note\n";

struct ReproduceFlags {
  ExperimentFlags experiment;
  std::string seed = "1";
  bool quick = false;
};

std::string FindingsCsv(const std::vector<Finding>& findings) {
  std::string csv = kClaimsCsvHeader;
  for (const auto& [claim, measurement, verdict, note] : findings) {
    csv += fmt::format("{},{},{},{}\n", CsvText(claim), CsvText(measurement), CsvText(verdict),
                       CsvText(note));
  }
  return csv;
}

std::string FindingsText(const std::vector<Finding>& findings) {
  std::string text;
  for (const auto& [claim, measurement, verdict, note] : findings) {
    text += fmt::format("{:8} {}\n{:8} {}\n{:8} {}\n", verdict, claim, "", measurement, "", note);
  }
  return text;
}

Status RunReproduce(const ReproduceFlags& flags) {
  if (!flags.experiment.out) return Invalid("give --out DIR, for the report and its data");
  const std::filesystem::path out = *flags.experiment.out;
  const Reproduction run = {.quick = flags.quick,
                            .seed = ARENA_TRY(ReadCount(flags.seed).In("--seed"))};
  ARENA_TRY(CheckExperimentOutputs(out, /*inputs=*/{}, {{kClaimsCsvName, {kClaimsCsvHeader}}}));
  const std::vector<CellResult> results = ARENA_TRY(flags.experiment.Run(run.Cells()));
  const std::vector<Finding> findings = ARENA_TRY(run.Findings(results));

  ARENA_TRY(WriteTidyCsv(results, out));
  ARENA_TRY(WriteFile(out / kClaimsCsvName, FindingsCsv(findings)));
  const std::string command =
      fmt::format("arena reproduce --out DIR --seed {}{}", run.seed, run.quick ? " --quick" : "");
  ARENA_TRY(
      WriteHtmlReport({"The two papers, reproduced", command, run.seed, findings}, results, out));
  fmt::print("{}\nEach regret is at T = {}, and each ± is a 95% interval.\n",
             FindingsText(findings), Grouped(results.back().outcome.rounds_played()));
  ARENA_TRY(FlushOutput());
  const auto refuted = std::ranges::count_if(findings, Refutes);
  return refuted == 0 ? Status() : Invalid("{} of {} claims failed", refuted, findings.size());
}

}  // namespace

void AddReproduce(Command arena) {
  Command command = arena.Subcommand("reproduce", "Test the claims of the two founding papers");
  ReproduceFlags& flags = command.Runs(RunReproduce);
  flags.experiment.Declare(command);
  command.Flag("--quick", flags.quick, "Stop at 100,000 rounds, with fewer lanes");
  command.Option("--seed", "S", flags.seed, "Another seed gives an independent run");
}

}  // namespace arena
