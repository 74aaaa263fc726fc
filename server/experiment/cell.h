// An experiment is a list of cells: matches in process, each with its lanes as repeats.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proto/messages.h"

namespace arena {

// A house bot, or else a program.
struct Contender {
  static Contender House(const Spec& spec) { return {.label = spec.ToString(), .spec = spec}; }

  std::string label;  // For tables and legends.
  std::optional<Spec> spec;
  std::vector<std::string> program;
  // If declared: the files and directories, beyond its arguments, that the program depends on.
  std::optional<std::vector<std::string>> sources;
};

struct Cell {
  std::string game_label;
  GameRequest game;  // With a seed. The adversary may fill what it leaves open.
  Contender learner;
  Contender adversary;

  bool has_program() const { return !learner.spec || !adversary.spec; }
  // The specs of its game and of its built-in bots. The pointers are into this object.
  std::vector<const Spec*> ListSpecs() const;
  // The `arena match` command that plays it again, quoted for a shell.
  std::string Command() const;
};

struct CellResult {
  // A completed cell as it is stored or sent, and back.
  Report ToReport() const { return {.game = game, .outcome = outcome}; }
  static CellResult From(const Cell& cell, const Report& report) {
    return {.cell = cell, .game = FillFrom(cell.game, report.game), .outcome = report.outcome};
  }

  bool completed() const { return problem.empty(); }

  Cell cell;
  std::string problem;  // Why the pair cannot play, or how a program forfeited.
  // These need completed().
  GameRequest game;  // With every setting filled in.
  Outcome outcome;
};

}  // namespace arena
