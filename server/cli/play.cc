#include "client/competition.h"
#include "client/entropy.h"
#include "game/limits.h"
#include "server/cli/bot_flags.h"
#include "server/cli/game_flags.h"
#include "server/cli/progress.h"
#include "server/cli/server_flags.h"
#include "server/os/files.h"
#include "server/report/json.h"
#include "server/report/text.h"

namespace arena {
namespace {

struct PlayFlags {
  ServerFlags server;
  BotFlags bots;
  std::optional<std::string> against;
  std::optional<std::string> room;
  std::optional<std::string> name;
  std::optional<std::string> bot_seed;
  bool ranked = false;
  bool resume = false;
  GameFlags game;
};

template <class Side>
Result<Report> PlayWithProgress(const typename Side::Factory& factory, PlayOptions options) {
  std::optional<Progress> progress;
  options.on_waiting = [&] {
    if (options.join.room.empty()) return;
    fmt::print(stderr, "Waiting in room {} for the {}\n", Quote(options.join.room),
               Name(Opposite(Side::kSeat)));
  };
  options.on_file_summary = [&](const std::string& summary) {
    fmt::print(stderr, "{}{}", summary, options.join.defaults.file_summary);
  };
  options.on_start = [&](const Game& game) { progress.emplace(game.rounds, "rounds"); };
  options.on_round = [&](Round played) { progress->Set(played); };
  options.on_forfeit = [&](const Forfeit& forfeit) {
    progress.reset();
    fmt::print(stderr, "Forfeited in round {}; waiting for the result\n", forfeit.round);
  };

  if constexpr (Side::kSeat == Seat::kLearner) {
    return PlayLearner(factory, options);
  } else {
    return PlayAdversary(factory, options);
  }
}

template <class Side>
Status PlayRanked(const PlayFlags& flags, const typename Side::Factory& factory,
                  PlayOptions options) {
  const EntryRequest entrant = {
      .seat = Side::kSeat, .bot = options.join.name, .resume = flags.resume};
  const auto play = [&](const JoinRequest& join) -> Result<Report> {
    options.join = join;
    Report report = ARENA_TRY(PlayWithProgress<Side>(factory, options));
    if (report.fixture && report.fixture->kind == FixtureKind::kQualifier) return report;
    fmt::print("{}\n", flags.game.json ? ReportJson(report) : ReportText(report));
    ARENA_TRY(FlushOutput());
    return report;
  };
  const auto say = [](const Step& step) {
    fmt::print(stderr, "{}\n", Printable(step.text, kMaxReasonBytes));
  };
  return PlayEntry({.server = options.server, .entrant = entrant, .on_step = say, .play = play});
}

template <class Side>
Status PlaySeat(const PlayFlags& flags) {
  PlayOptions options{.server = ARENA_TRY(flags.server.ToEndpoint())};
  if (flags.bot_seed) options.bot_seed = ARENA_TRY(ReadCount(*flags.bot_seed).In("--bot-seed"));
  if (!flags.ranked) {  // Each ranked match draws its own bot seed.
    options.join.game = ARENA_TRY(flags.game.ToRequest());
    if (!options.bot_seed) options.bot_seed = options.join.game.seed.value_or(FreshSeed());
  }
  options.join.defaults.seed = options.bot_seed;  // For Load only; the server must not get it.
  const LocalBot<Side> bot = ARENA_TRY(flags.bots.Load<Side>(options.join.defaults));
  options.join.defaults.seed.reset();
  // The bot's parameters and data stay on this machine.
  options.join.name = flags.name.value_or(bot.name);
  if (flags.ranked) return PlayRanked<Side>(flags, bot.factory, options);

  options.join.room = flags.room.value_or("");
  if (flags.against) options.join.against = ARENA_TRY(LoadSpec(*flags.against));
  return flags.game.Conclude(ARENA_TRY(PlayWithProgress<Side>(bot.factory, options)),
                             {Side::kSeat});
}

Status RunPlay(const PlayFlags& flags) {
  const std::vector<Seat> seats = ARENA_TRY(flags.bots.Seats());
  if (seats.size() != 1) {
    return Invalid(
        "take one seat: give --learner SPEC, --adversary SPEC, or --as SEAT and a program");
  }
  if (int{flags.against.has_value()} + int{flags.room.has_value()} + int{flags.ranked} != 1) {
    return Invalid("name one opponent: give --against SPEC, --room NAME or --ranked");
  }
  if (flags.ranked && flags.game != GameFlags{.json = flags.game.json}) {
    return Invalid("the competition sets the game, so --ranked takes no game flags");
  }
  if (flags.resume && !flags.ranked) return Invalid("--resume goes with --ranked");
  return seats[0] == Seat::kLearner ? PlaySeat<LearnerSide>(flags) : PlaySeat<AdversarySide>(flags);
}

}  // namespace

void AddPlay(Command arena) {
  Command command = arena.Subcommand("play", "Take one seat of a match on a server");
  PlayFlags& flags = command.Runs(RunPlay);
  flags.server.Declare(command);
  flags.bots.DeclareSpecs(command);
  flags.bots.DeclareProgram(command);
  command.Option("--against", "SPEC", flags.against, "The opponent: a house bot on the server");
  command.Option("--room", "NAME", flags.room, "The opponent: whoever joins this room");
  command.Flag("--ranked", flags.ranked,
               "Enter the server's competition, and play what it assigns");
  command.Flag("--resume", flags.resume, "With --ranked, go on with a finished entry's league");
  command.Option("--name", "NAME", flags.name, "This bot's name in the result");
  command.Option("--bot-seed", "S", flags.bot_seed,
                 "This bot's own seed (default: --seed, or drawn)");
  flags.game.Declare(command);
}

}  // namespace arena
