#include "server/cli/bot_flags.h"

#include "game/limits.h"
#include "server/core/house.h"
#include "server/os/files.h"
#include "server/stdio/program_bot.h"

namespace arena {

void BotFlags::DeclareSpecs(Command command) {
  command.Option("--learner", "SPEC", learner, "See `arena list learners`");
  command.Option("--adversary", "SPEC", adversary, "See `arena list adversaries`");
}

void BotFlags::DeclareProgram(Command command) {
  command.Option("--as", "SEAT", as, "The program's seat: learner or adversary");
  command.Repeated("program", "WORD", program, "After --, a program that speaks JSON lines");
}

void BotFlags::DeclareAdversaryCommand(Command command) {
  command.Option("--adversary-command", "COMMAND", adversary_command,
                 "A program for the adversary's seat, as one shell command");
}

Result<std::vector<Seat>> BotFlags::Seats() const {
  if (as.has_value() == program.empty()) {
    return Invalid("a program needs both its seat and its command: --as learner ... -- ./my-bot");
  }
  std::vector<Seat> seats;
  for (const Seat seat : {Seat::kLearner, Seat::kAdversary}) {
    const bool by_spec = (seat == Seat::kLearner ? learner : adversary).has_value();
    if (by_spec && as == Name(seat)) return Invalid("--as and --{} fill the same seat", Name(seat));
    if (by_spec || as == Name(seat)) seats.push_back(seat);
  }
  if (adversary_command) {
    if (!seats.empty() && seats.back() == Seat::kAdversary) {
      return Invalid("--adversary-command and {} fill the same seat",
                     adversary ? "--adversary" : "--as");
    }
    seats.push_back(Seat::kAdversary);
  }
  if (as) ARENA_TRY(ReadSeat(*as).In("--as"));
  return seats;
}

template <class Side>
Result<LocalBot<Side>> BotFlags::Load(GameRequest& request) const {
  if (as == Name(Side::kSeat)) {
    // In `python3 bots/mine.py`, the script names the bot better than its interpreter does.
    const bool script = program.size() > 1 && program[1].find('.') != std::string::npos;
    return LocalBot<Side>{ProgramBot<Side>(program, request.seed),
                          std::filesystem::path(program[script ? 1 : 0]).filename(),
                          Printable(Join(program, " "), kMaxSpecBytes)};
  }
  if (Side::kSeat == Seat::kAdversary && adversary_command) {
    // With `exec`, signals reach the program and not its shell.
    const std::string name = Printable(*adversary_command, kMaxSpecBytes);
    return LocalBot<Side>{
        ProgramBot<Side>({"/bin/sh", "-c", "exec " + *adversary_command}, request.seed), name,
        name};
  }
  const std::string& text = Side::kSeat == Seat::kLearner ? *learner : *adversary;
  const Spec spec = ARENA_TRY(LoadSpec(text));
  return LocalBot<Side>{ARENA_TRY(House().Hire<Side>(spec, request)), spec.name,
                        Printable(text, kMaxSpecBytes)};
}

template Result<LocalBot<LearnerSide>> BotFlags::Load(GameRequest&) const;
template Result<LocalBot<AdversarySide>> BotFlags::Load(GameRequest&) const;

}  // namespace arena
