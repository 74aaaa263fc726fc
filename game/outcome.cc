#include "game/outcome.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "game/base/text.h"

namespace arena {

std::string Forfeit::Message() const {
  const std::string lanes = fault.lane ? fmt::format("lane {}", *fault.lane) : "all lanes";
  return fmt::format("the {} forfeits in round {}, {} ({}): {}", Name(seat), round, lanes,
                     Name(fault.breach), fault.detail);
}

const Forfeit* Outcome::ForfeitOf(Seat seat) const {
  const auto found = std::ranges::find(forfeits, seat, &Forfeit::seat);
  return found == forfeits.end() ? nullptr : &*found;
}

Result<Seat> ReadSeat(std::string_view name) {
  for (const Seat seat : {Seat::kLearner, Seat::kAdversary}) {
    if (name == Name(seat)) return seat;
  }
  return Invalid("{} is no seat; give learner or adversary", Quote(name));
}

Error Declined(Seat seat, std::string_view reason) {
  return Invalid("the {} declined the game: {}", Name(seat), reason);
}

std::string_view Name(Seat seat) { return seat == Seat::kLearner ? "learner" : "adversary"; }

std::string_view Name(Breach breach) {
  constexpr std::array kNames = {"illegal move", "wrong round", "out of time", "left"};
  return kNames[static_cast<size_t>(breach)];
}

std::string_view Name(Ending ending) {
  constexpr std::array kNames = {"completed", "learner_forfeit", "adversary_forfeit",
                                 "both_forfeit", "interrupted"};
  return kNames[static_cast<size_t>(ending)];
}

}  // namespace arena
