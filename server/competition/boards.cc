#include "server/competition/boards.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "server/report/csv.h"

namespace arena {
namespace {

constexpr double kScoreSteps = 1e9;  // In a unit.

// A row, with the resamples that ranking it needs.
struct Scored {
  BoardRow row;
  std::vector<Estimate> games;
};

class BoardBuilder {
 public:
  BoardBuilder(const Book& book, const Phase& phase, Seat seat)
      : book_(book), phase_(phase), seat_(seat) {
    for (const EntryRecord* entry : book.EntriesOf(phase, seat))
      entries_[entry->team] += book.Qualified(phase, *entry) ? 1 : 0;
  }

  Board AgainstPanel(bool closed) {
    std::vector<Scored> all;
    for (const EntryRecord* entry : book_.StandingEntries(phase_, seat_)) {
      Scored& scored = all.emplace_back(Blank(*entry));
      for (const ContestGame& game : phase_.games) {
        const Slot slot = Slot::Solo(FixtureKind::kPanel, game, *entry);
        if (const PlayedPtr match = book_.Find(slot)) {
          scored.games.push_back(
              WorstOf(Enter(*match, match->fixture().members, scored.row), seat_));
        } else if (closed && !entry->is_mark() && !book_.Excused(slot) &&
                   entry->status != EntryStatus::kExcused) {
          scored.games.push_back({.value = AbsentScore(game.game, seat_)});
          scored.row.cells.push_back({game.name, "not played", scored.games.back().value});
          ++scored.row.forfeits;
        }
      }
    }
    if (closed) AddExcusedQualifiers(all);
    return Finish(std::move(all), /*league=*/false);
  }

  // To be ranked, an entry must have met half of the other teams' entries in each game. Those
  // that never met anyone are left out, or enough absentees would leave everybody unranked.
  Board League() {
    std::set<std::string_view> present;
    for (const auto& [slot, match] : book_.played()) {
      if (slot.kind == FixtureKind::kLeague)
        present.insert({slot.learner_entry, slot.adversary_entry});
    }
    std::vector<const EntryRecord*> field = book_.StandingEntries(phase_, Opposite(seat_));
    std::erase_if(field, [&](const EntryRecord* rival) { return !present.contains(rival->id); });
    std::vector<Scored> all;
    for (const EntryRecord* entry : book_.StandingEntries(phase_, seat_)) {
      if (entry->is_mark()) continue;
      Scored& scored = all.emplace_back(Blank(*entry));
      for (const ContestGame& game : phase_.games) {
        std::vector<const Estimate*> means;
        size_t rivals = 0;
        for (const EntryRecord* rival : field) {
          if (rival->team == entry->team) continue;
          ++rivals;
          if (const PlayedPtr match = book_.Find(Slot::Between(game, *entry, *rival))) {
            means.push_back(Enter(*match, {rival->team}, scored.row)[0]);
          }
        }
        if (!means.empty() && 2 * means.size() >= rivals)
          scored.games.push_back(MeanOfWorstHalf(means, seat_));
      }
    }
    return Finish(std::move(all), /*league=*/true);
  }

 private:
  // A team that the server kept from qualifying must not look like one that never entered.
  void AddExcusedQualifiers(std::vector<Scored>& all) {
    std::set<std::string> listed_teams;
    for (const Scored& scored : all) listed_teams.insert(scored.row.team);
    for (const EntryRecord* entry : book_.EntriesOf(phase_, seat_)) {
      if (entry->status == EntryStatus::kExcused &&
          book_.TeamOf(entry->team).CheckEligible().ok() &&
          listed_teams.insert(entry->team).second) {
        all.push_back(Blank(*entry));
      }
    }
  }

  Scored Blank(const EntryRecord& entry) {
    return {.row = {.team = entry.team,
                    .shown = entry.is_mark() ? entry.bot : book_.TeamOf(entry.team).shown,
                    .bot = entry.bot,
                    .entries = entry.is_mark() ? 0 : entries_[entry.team]}};
  }

  // Notes a match in the row, and returns its means.
  std::vector<const Estimate*> Enter(const Played& match, const std::vector<std::string>& opponents,
                                     BoardRow& row) const {
    std::vector<const Estimate*> means;
    for (const Estimate& mean : match.MeansOf(seat_)) {
      row.cells.push_back({match.fixture().game, opponents[means.size()], mean.value, match.id()});
      means.push_back(&mean);
    }
    row.forfeits += match.forfeited(seat_) ? 1 : 0;
    return means;
  }

  Board Finish(std::vector<Scored> all, bool league) const {
    std::vector<Estimate> scores;
    std::vector<BoardRow*> ranked;
    for (auto& [row, games] : all) {
      if (games.size() < phase_.games.size()) continue;
      Estimate score = MeanOf(games);
      // Equal regrets, spread differently over the lanes, must not be parted by rounding error.
      score.value = std::round(score.value * kScoreSteps) / kScoreSteps;
      row.score = score.value;
      row.interval = score.interval();
      for (const BoardCell& cell : row.cells) row.plain_mean += cell.mean / row.cells.size();
      if (row.team.empty()) continue;
      scores.push_back(score);
      ranked.push_back(&row);
    }
    const std::vector<Rank> ranks = RankEntries(scores, seat_);
    for (size_t i = 0; i < ranks.size(); ++i) ranked[i]->rank = ranks[i];

    Board board = {.phase = phase_.name, .seat = seat_, .league = league};
    for (Scored& scored : all) board.rows.push_back(std::move(scored.row));
    const double sign = seat_ == Seat::kLearner ? 1 : -1;
    std::ranges::stable_sort(board.rows, {}, [&](const BoardRow& row) {
      return std::pair(!row.score, sign * row.score.value_or(0));
    });
    return board;
  }

  const Book& book_;
  const Phase& phase_;
  Seat seat_;
  std::map<std::string, size_t> entries_;
};

}  // namespace

std::vector<Board> BoardsOf(const Book& book, const Phase& phase, bool closed) {
  std::vector<Board> boards;
  for (const bool league : {false, true}) {
    for (const Seat seat : {Seat::kLearner, Seat::kAdversary}) {
      if (!phase.Takes(seat) || (league && !phase.league)) continue;
      BoardBuilder builder(book, phase, seat);
      boards.push_back(league ? builder.League() : builder.AgainstPanel(closed));
      boards.back().closed = closed;
    }
  }
  return boards;
}

std::string BoardsCsv(const std::vector<Board>& boards) {
  std::string csv =
      "phase,board,seat,team,name,bot,state,rank,rank_best,rank_worst,score,score_low,score_high,"
      "plain_mean,forfeits,entries,phase_state\n";
  for (const Board& board : boards) {
    for (const BoardRow& row : board.rows) {
      const std::string rank =
          row.rank ? fmt::format("{},{},{}", row.rank->place, row.rank->best, row.rank->worst)
                   : ",,";
      const std::string score = row.score ? fmt::format("{},{},{},{}", *row.score, row.interval.low,
                                                        row.interval.high, row.plain_mean)
                                          : ",,,";
      csv += fmt::format("{},{},{},{},{},{},{},{},{},{},{},{}\n", CsvText(board.phase),
                         board.league ? "league" : "panel", Name(board.seat), CsvText(row.team),
                         CsvText(row.shown), CsvText(row.bot),
                         row.team.empty() ? "mark" : (row.score ? "ranked" : "incomplete"), rank,
                         score, row.forfeits, row.entries, board.closed ? "closed" : "open");
    }
  }
  return csv;
}

}  // namespace arena
