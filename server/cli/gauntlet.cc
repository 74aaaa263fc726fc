#include "server/gauntlet/gauntlet.h"

#include "game/base/text.h"
#include "game/formats/file_summary.h"
#include "server/cli/bot_flags.h"
#include "server/cli/experiment_flags.h"
#include "server/cli/game_flags.h"
#include "server/experiment/html_report.h"
#include "server/experiment/output_check.h"
#include "server/experiment/tidy_csv.h"
#include "server/gauntlet/summary.h"
#include "server/os/files.h"

namespace arena {
namespace {

constexpr const char* kGauntletJsonName = "gauntlet.json";

struct GauntletFlags {
  BotFlags bot;
  GameFlags game = {.rounds = "100000", .lanes = "256", .seed = "1"};
  ExperimentFlags experiment;
};

// The learner, once it is known to exist and to accept the game.
Result<Contender> ChallengedLearner(const BotFlags& flags, GameRequest game) {
  if (ARENA_TRY(flags.Seats()) != std::vector{Seat::kLearner}) {
    return Invalid("give the learner: --learner SPEC, or --as learner -- ./my-bot");
  }
  const auto bot = ARENA_TRY(flags.Load<LearnerSide>(game));
  if (!flags.learner) return Contender{.label = bot.name, .program = flags.program};
  const Game rules = ARENA_TRY(Game::From(game));
  fmt::print(stderr, "{}", DescribeFiles(rules, game));
  ARENA_TRY(bot.factory(rules));
  return Contender::House(ARENA_TRY(LoadSpec(*flags.learner)));
}

Status WriteConfirmed(const Gauntlet& gauntlet, uint64_t seed, const std::filesystem::path& out) {
  std::vector<CellResult> results;
  for (const Challenge& challenge : gauntlet.confirmed) {
    results.insert(results.end(), challenge.matches.begin(), challenge.matches.end());
  }
  ARENA_TRY(WriteTidyCsv(results, out));
  ARENA_TRY(WriteFile(out / kGauntletJsonName, GauntletJson(gauntlet) + "\n"));
  const auto command = [](const CellResult& result) { return result.cell.Command(); };
  return WriteHtmlReport({.title = "The worst cases found for " + results[0].cell.learner.label,
                          .configuration = Join(results, "\n", command),
                          .seed = seed},
                         results, out);
}

Status RunGauntletCommand(const GauntletFlags& flags) {
  const GameRequest game = ARENA_TRY(flags.game.ToRequest());
  const Contender learner = ARENA_TRY(ChallengedLearner(flags.bot, game));
  if (flags.experiment.out) {
    ARENA_TRY(CheckExperimentOutputs(*flags.experiment.out,
                                     ListInputs({.game = game, .learner = learner}),
                                     {{kGauntletJsonName, {R"({"confirmed":)"}}}));
  }
  const Gauntlet gauntlet = ARENA_TRY(RunGauntlet(
      learner, game, [&](const std::vector<Cell>& cells) { return flags.experiment.Run(cells); }));
  if (flags.experiment.out) ARENA_TRY(WriteConfirmed(gauntlet, *game.seed, *flags.experiment.out));
  fmt::print("{}", flags.game.json ? GauntletJson(gauntlet) + "\n" : GauntletText(gauntlet));
  return FlushOutput();
}

}  // namespace

void AddGauntlet(Command arena) {
  Command command =
      arena.Subcommand("gauntlet", "Hunt for the adversary that hurts a learner most");
  GauntletFlags& flags = command.Runs(RunGauntletCommand);
  command.Option("--learner", "SPEC", flags.bot.learner, "See `arena list learners`");
  flags.bot.DeclareProgram(command);
  flags.game.DeclareRules(command);
  flags.experiment.Declare(command);
  command.Flag("--json", flags.game.json, "Print the findings as one JSON object");
}

}  // namespace arena
