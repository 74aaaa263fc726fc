#include "client/run_match.h"
#include "server/cli/bot_flags.h"
#include "server/cli/game_flags.h"
#include "server/core/house.h"
#include "server/os/files.h"

namespace arena {
namespace {

using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)

struct CheckFlags {
  BotFlags bot;
  GameFlags game;
};

struct Trial {
  std::string title;
  GameRequest game;
  bool required = false;  // Otherwise a failure means only that the bot does not play such games.
};

enum class Verdict { kPassed, kDeclined, kFailed };

GameRequest On(std::string_view space) { return {.space = Spec::Parse(space).Take()}; }

// The user's own game, or else arms and a tour of the other kinds.
std::vector<Trial> TrialsFor(const GameRequest& stated) {
  const GameRequest base = FillFrom(stated, On("arms:n=5"));
  const auto with = [&](const GameRequest& changes) { return FillFrom(changes, base); };
  std::vector<Trial> trials = {
      {"starts and moves", with({.rounds = 3, .lanes = 1}), true},
      {"lasts a long match", FillFrom(base, {.rounds = 1000}), true},
      {"plays several lanes", with({.rounds = 50, .lanes = 4}), true},
  };
  if (stated.space) return trials;
  const auto tour = [&](std::string title, const GameRequest& game) {
    trials.push_back({std::move(title), FillFrom(game, with({.rounds = 50}))});
  };
  tour("full feedback", {.feedback = FeedbackKind::kFull});
  tour("one-bit feedback", {.feedback = FeedbackKind::kOneBit});
  tour("an oblivious adversary", {.oblivious = true});
  tour("costs outside [0, 1]", On("arms:n=5,low=-3,high=-1"));
  tour("subsets", FillFrom(On("subsets:n=6,k=2"), {.feedback = FeedbackKind::kSemiBandit}));
  tour("routes", On("grid:rows=3,cols=3"));
  tour("a ball", On("ball:d=3"));
  tour("convex costs", FillFrom(On("ball:d=2"), {.costs = {{.name = "quadratic"}}}));
  return trials;
}

template <class Side>
Result<typename Side::Factory> BotFor(const BotFlags& flags, const Game& game, uint64_t seed) {
  GameRequest request = {.seed = seed};
  if (flags.as == Name(Side::kSeat)) return ARENA_TRY(flags.Load<Side>(request)).factory;
  return House().Hire<Side>(game.StandIn(Side::kSeat), request);
}

// Plays the trial against the stand-in, which can play any game, and prints a line on it.
Result<Verdict> Try(const Trial& trial, const BotFlags& flags) {
  // So short a time for each move makes the bank a budget for the whole trial.
  const GameRequest clocks = {.startup_time = 5s, .move_time = 10ms, .bank = 5s};
  const Game game = ARENA_TRY(Game::From(FillFrom(trial.game, clocks)));
  const uint64_t seed = trial.game.seed.value_or(1);
  const LearnerFactory learner = ARENA_TRY(BotFor<LearnerSide>(flags, game, seed));
  const AdversaryFactory adversary = ARENA_TRY(BotFor<AdversarySide>(flags, game, seed));
  Instant first_round;
  Instant last_round;
  const auto on_round = [&](Round played) {
    last_round = std::chrono::steady_clock::now();
    if (played == 1) first_round = last_round;
  };
  const Result<Outcome> outcome =
      RunMatch(game, learner, adversary, {.seed = seed, .on_round = on_round});
  if (!outcome.ok() && outcome.error().code == ErrorCode::kUnavailable) return outcome.error();

  const auto say = [&](std::string_view mark, const std::string& detail) {
    fmt::print("{:8}  {:24}  {}\n", mark, trial.title, detail);
    return FlushOutput();
  };
  if (!outcome.ok()) {
    ARENA_TRY(say("declined", outcome.error().message));
    return Verdict::kDeclined;
  }
  if (!outcome->forfeits.empty()) {
    ARENA_TRY(say(trial.required ? "FAILED" : "cannot", outcome->forfeits[0].Message()));
    return Verdict::kFailed;
  }
  const double each = Seconds(last_round - first_round) / std::max<Round>(1, game.rounds - 1);
  ARENA_TRY(say("ok", fmt::format("{} rounds on {}, {:.2g} ms each", game.rounds,
                                  game.space_spec.ToString(), 1e3 * each)));
  return Verdict::kPassed;
}

Status RunCheck(const CheckFlags& flags) {
  if (ARENA_TRY(flags.bot.Seats()).empty())
    return Invalid("name the program: --as learner -- ./my-bot");
  int passed = 0;
  int unplayable = 0;
  for (const Trial& trial : TrialsFor(ARENA_TRY(flags.game.ToRequest()))) {
    const Verdict verdict = ARENA_TRY(Try(trial, flags.bot));
    if (verdict == Verdict::kFailed && trial.required)
      return Invalid("the bot failed: fix the fault above");
    passed += verdict == Verdict::kPassed ? 1 : 0;
    unplayable += verdict == Verdict::kFailed ? 1 : 0;
  }
  if (passed == 0)
    return Invalid("the bot declined every game; name one that it plays, with --space");
  fmt::print("\nThe bot is ready.\n");
  if (unplayable > 0) {
    fmt::print(
        "It would forfeit the games marked 'cannot'. To refuse them instead, answer round 1 with\n"
        "{{\"decline\": \"why\"}}, or in Python raise CannotPlay in start().\n");
  }
  return FlushOutput();
}

}  // namespace

void AddCheck(Command arena) {
  Command command =
      arena.Subcommand("check", "Play a program through practice games, and say what to fix");
  CheckFlags& flags = command.Runs(RunCheck);
  flags.bot.DeclareProgram(command);
  flags.game.DeclareRules(command);
}

}  // namespace arena
