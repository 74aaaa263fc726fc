// The lines that pass between `arena` and a program. docs/any-language.md describes them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "game/bots.h"

namespace arena::json_lines {

// Each of these is one line, with its newline.
std::string Start(const Game& game, Seat seat, uint32_t seed, std::optional<uint64_t> bot_seed);
std::string Act(Round round);
std::string Observe(const Game& game, const Observation& observation, const Decisions& played);
std::string Observe(const Game& game, const Reveal& reveal);

// These check that an answer has the form of a move, and leave its legality to the referee.
// A program that declines the game gives kDenied, with its reason.
Status ReadMove(std::string_view line, const Game& game, Decisions& decisions);
Status ReadMove(std::string_view line, const Game& game, Costs& costs);

}  // namespace arena::json_lines
