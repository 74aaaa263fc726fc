// Standings, computed from a book alone.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/competition/book.h"

namespace arena {

// An entry's mean against one opponent in one game.
struct BoardCell {
  std::string game;
  std::string opponent;  // A panel member's name or, in a league, a team's.
  double mean = 0;
  std::string match;
};

struct BoardRow {
  std::string team;   // Empty for a mark.
  std::string shown;  // The team's name on the boards, or the mark's spec.
  std::string bot;
  size_t entries = 0;  // How many the team has made.
  // A row with matches still to play has no score, and comes last. A mark has a score, and no rank.
  std::optional<double> score;
  Interval interval;
  std::optional<Rank> rank;
  double plain_mean = 0;
  size_t forfeits = 0;
  std::vector<BoardCell> cells;
};

struct Board {
  std::string phase;
  Seat seat = Seat::kLearner;
  bool league = false;
  bool closed = false;         // Whether its phase has.
  std::vector<BoardRow> rows;  // The best first.
};

// The phase's boards: against the panel, and then any league's. Once it is `closed`, a panel match
// that a team did not play counts as forfeited, unless the server was at fault.
std::vector<Board> BoardsOf(const Book& book, const Phase& phase, bool closed);

// A row for each entry of each board.
std::string BoardsCsv(const std::vector<Board>& boards);

}  // namespace arena
