// The hunt for a learner's weak spot. It knows nothing of the learner but the regret that it pays.
//
// With T the game's rounds:
//   1. Every house adversary that fits plays T/100 and T/10 rounds, once for each of its choices.
//   2. Each one's numbers are tuned at T/100, one at a time.
//   3. The strongest are carried to T/10, each number by the power of T that does most harm.
//   4. Of all these, the largest and the most threatening go on to T rounds.
//   5. The worst play all three horizons again, on fresh seeds.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "server/experiment/cell.h"
#include "server/experiment/growth.h"

namespace arena {

// One adversary's matches against the learner, shortest first.
struct Challenge {
  const std::string& adversary() const { return matches.back().cell.adversary.label; }
  std::optional<Growth> growth() const;
  // Between the last two horizons. In a short game a learner has hardly begun to learn, which
  // steepens the fit over them all.
  std::optional<Growth> late_growth() const;
  // The regret that its size and late growth point to at ten times its longest horizon. The
  // exponent is held to [0, 1], and is 1/2 where none can be fitted.
  double threat() const;

  std::vector<CellResult> matches;
};

struct Gauntlet {
  struct Absence {
    std::string adversary;
    std::string reason;
  };

  std::vector<Absence> absent;
  size_t search_matches = 0;
  // Both are sorted by threat, the greatest first, and neither is empty.
  std::vector<Challenge> field;      // Step 1.
  std::vector<Challenge> confirmed;  // Step 5.
};

using PlayCells = std::function<Result<std::vector<CellResult>>(const std::vector<Cell>&)>;

// `game` needs its rounds, lanes and seed. Steps 1 to 3 use a quarter of the lanes, but at least
// 64; step 4 uses as many, up to `game.lanes`. Fails if the learner refuses the game or forfeits.
Result<Gauntlet> RunGauntlet(const Contender& learner, const GameRequest& game,
                             const PlayCells& play);

}  // namespace arena
