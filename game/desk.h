#pragma once

#include <deque>
#include <optional>
#include <utility>

#include "game/clock.h"
#include "game/game.h"
#include "game/outcome.h"

namespace arena {

// Who plays a seat.
enum class Occupant {
  kRemote,  // A bot that dialled in. It alone is timed.
  kLocal,   // The caller's own bot, in process.
  kHouse,   // The server's bot. Its fault is the server's, and so interrupts the match.
};

// The referee's side of one seat: its sealed moves in order, and its clock. A fault takes the place
// of the seat's next move, so it comes to light only when that round arrives.
template <class Move>
class Desk {
 public:
  Desk(const Game& game, Occupant occupant, Round first_round)
      : occupant_(occupant),
        clock_(game.time),
        absence_(game.time.absence),
        last_round_(game.rounds),
        window_(game.window()),
        next_(first_round) {}

  // Takes the content of `move`, and leaves a used buffer in its place. A move whose `shape` is
  // wrong is never kept, since it may be of any size.
  void Offer(Round round, Move& move, const Status& shape, Instant now) {
    Elapse(now);
    if (fault_) return;
    if (round > 0 && round < next_) {
      repeated_ = round;
    } else if (round != next_ || round > last_round_) {
      Fail({Breach::kWrongRound,
            fmt::format("it sent a move for round {}, but round {} was next", round, next_)});
    } else if (sealed_.size() == window_) {
      Fail({Breach::kWrongRound,
            fmt::format("it sent ahead by more than the window of {} rounds", window_)});
    } else if (!shape.ok()) {
      Fail({Breach::kIllegalMove, shape.error().message});
    } else {
      clock_.Stop(now);
      sealed_.push_back(std::exchange(move, std::move(spare_)));
      repeated_.reset();
      ++next_;
    }
  }

  // Only the first fault counts.
  void Fail(Fault fault) {
    if (!fault_) fault_ = std::move(fault);
  }

  void StartClock(Instant now) {
    if (occupant_ == Occupant::kRemote && !answered()) clock_.Start(now, next_ == 1);
  }

  // An absent seat's clock runs as usual, and it must also be back within the time for an absence.
  void SetPresent(bool present, Instant now) {
    Elapse(now);
    if (present) back_by_.reset();
    if (!present && !back_by_) back_by_ = now + absence_;
  }

  void Elapse(Instant now) {
    if (occupant_ != Occupant::kRemote) return;
    const std::optional<Instant> due = deadline();
    if (!due || now <= *due) return;
    if (due == back_by_) {
      return Fail({Breach::kLeft, fmt::format("its connection broke, and it was not back within {}",
                                              FormatDuration(absence_))});
    }
    Fail({Breach::kOutOfTime,
          "no move came before its time for the move and its bank ran out" +
              (repeated_ ? fmt::format("; it last sent round {} a second time", *repeated_) : "")});
  }

  std::optional<Instant> deadline() const {
    return fault_ ? std::nullopt : Earlier(clock_.deadline(), back_by_);
  }
  Occupant occupant() const { return occupant_; }
  Round next_round() const { return next_; }

  bool has_room() const { return fault_ || sealed_.size() < window_; }

  // Whether the current round has this seat's move or its fault.
  bool answered() const { return !sealed_.empty() || fault_; }
  // The current round's move, or null if fault() stands in its place. Both need answered().
  const Move* move() const { return sealed_.empty() ? nullptr : &sealed_.front(); }
  const Fault& fault() const { return *fault_; }

  // Ends the current round.
  void Pop() {
    spare_ = std::exchange(played_, std::move(sealed_.front()));
    sealed_.pop_front();
  }
  // The move that Pop last removed.
  const Move& played() const { return played_; }

 private:
  Occupant occupant_;
  SeatClock clock_;
  Duration absence_;
  std::optional<Instant> back_by_;
  Round last_round_;
  Round window_;
  Round next_;
  std::deque<Move> sealed_;
  std::optional<Fault> fault_;
  std::optional<Round> repeated_;
  Move played_;
  Move spare_;
};

}  // namespace arena
