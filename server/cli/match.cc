#include <future>

#include "client/entropy.h"
#include "client/lane_blocks.h"
#include "game/formats/file_summary.h"
#include "server/cli/bot_flags.h"
#include "server/cli/experiment_flags.h"
#include "server/cli/game_flags.h"
#include "server/cli/progress.h"
#include "server/transcript/recorder.h"

namespace arena {
namespace {

struct MatchFlags {
  BotFlags bots;
  GameFlags game;
  std::optional<std::string> threads;
};

struct Bots {
  LearnerFactory learner;
  AdversaryFactory adversary;
};

Result<Report> PlayHere(const MatchFacts& facts, const Bots& bots, const BlockOptions& blocks) {
  Progress progress(facts.game.rounds, "rounds");
  Instant start;
  RunOptions options = {.key = facts.key, .labels = facts.request.labels};
  options.on_round = [&](Round played) {
    if (played == 0) start = std::chrono::steady_clock::now();
    progress.Set(played);
  };
  Report report = facts.ReportOf(
      ARENA_TRY(RunMatchInBlocks(facts.game, bots.learner, bots.adversary, options, blocks)));
  report.seconds = Seconds(std::chrono::steady_clock::now() - start);
  report.ended_at = std::time(nullptr);
  return report;
}

Result<Report> PlayAndRecord(const MatchFacts& facts, const Bots& bots, BlockOptions blocks) {
  const std::string path = facts.id + ".transcript";
  ARENA_TRY(CheckDiskFor(facts.game, ".", /*promised=*/0));
  std::future<void> writing;
  // Where blocks share the cores, one more thread would only push them about.
  const bool shared = blocks.threads > 1 && facts.game.lanes > blocks.threads && !blocks.one_block;
  const auto in_order = [&](Task write) {
    if (shared) return write();
    if (writing.valid()) writing.get();
    writing = std::async(std::launch::async, std::move(write));
  };
  const auto record =
      ARENA_TRY(RecordTranscript(path, facts, Occupant::kLocal, Occupant::kLocal, in_order));
  blocks.lap = record->lap();
  blocks.on_lap = [&](std::vector<PackedRounds> lap) -> Status {
    record->AddLap(std::move(lap));
    ARENA_TRY(record->Ready(nullptr));
    return {};
  };
  Result<Report> played = PlayHere(facts, bots, blocks);
  if (!played.ok()) record->Discard();
  Report report = ARENA_TRY(std::move(played));
  for (const Forfeit& forfeit : report.outcome.forfeits) record->AddForfeit(forfeit);
  ARENA_TRY(record->Commit(report));
  fmt::print(stderr, "Recorded in {}\n", path);
  return report;
}

Status RunMatchCommand(const MatchFlags& flags) {
  GameRequest request = FillFrom(ARENA_TRY(flags.game.ToRequest()), {.seed = FreshSeed()});
  if (ARENA_TRY(flags.bots.Seats()).size() != 2) {
    return Invalid("fill both seats: give --learner SPEC and --adversary SPEC");
  }
  const auto learner = ARENA_TRY(flags.bots.Load<LearnerSide>(request));
  const auto adversary = ARENA_TRY(flags.bots.Load<AdversarySide>(request));
  const unsigned threads = ARENA_TRY(ReadThreads(flags.threads).In("--threads"));
  const MatchFacts facts = {.id = FreshMatchId(),
                            .game = ARENA_TRY(Game::From(request)),
                            .key = Key::FromSeed(*request.seed),
                            .request = request,
                            .learner = {.name = learner.spec},
                            .adversary = {.name = adversary.spec}};
  fmt::print(stderr, "{}", DescribeFiles(facts.game, request));
  const Bots bots = {learner.factory, adversary.factory};
  const BlockOptions blocks = {.threads = threads, .one_block = flags.bots.has_program()};
  const Report report = ARENA_TRY(facts.game.recorded ? PlayAndRecord(facts, bots, blocks)
                                                      : PlayHere(facts, bots, blocks));
  return flags.game.Conclude(report, {Seat::kLearner, Seat::kAdversary});
}

}  // namespace

void AddMatch(Command arena) {
  Command command = arena.Subcommand("match", "Play a match in this process");
  MatchFlags& flags = command.Runs(RunMatchCommand);
  flags.bots.DeclareSpecs(command);
  flags.bots.DeclareProgram(command);
  flags.bots.DeclareAdversaryCommand(command);
  flags.game.Declare(command);
  command.Option("--threads", "N", flags.threads,
                 "For house bots' lanes (default: one for each core)");
}

}  // namespace arena
