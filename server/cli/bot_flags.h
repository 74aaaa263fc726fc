#pragma once

#include <optional>
#include <string>
#include <vector>

#include "game/bots.h"
#include "server/cli/command.h"

namespace arena {

// A bot that runs on this machine.
template <class Side>
struct LocalBot {
  typename Side::Factory factory;
  std::string name;  // Without its parameters, which are private.
  std::string spec;  // With them.
};

// The flags that choose the bots on this machine: house bots by their specs, and programs.
struct BotFlags {
  void DeclareSpecs(Command command);
  void DeclareProgram(Command command);
  // For a match that may have a program in each seat.
  void DeclareAdversaryCommand(Command command);

  // The seats that the flags fill.
  Result<std::vector<Seat>> Seats() const;
  // Needs Side among Seats(). Whatever game the bot brings fills the gaps of `request`.
  // `request.seed`, if set, is a program's bot seed.
  template <class Side>
  Result<LocalBot<Side>> Load(GameRequest& request) const;

  bool has_program() const { return as || adversary_command; }

  std::optional<std::string> learner;
  std::optional<std::string> adversary;
  std::optional<std::string> as;
  std::vector<std::string> program;
  std::optional<std::string> adversary_command;
};

}  // namespace arena
