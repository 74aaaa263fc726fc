// The table of house learners. To add one, write its file and give it a row in learners.cc.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "client/bot_estimate.h"
#include "client/needs.h"
#include "client/per_lane.h"
#include "game/base/params.h"

namespace arena {

// Against which adversaries a learner's guarantee bounds its expected regret.
enum class Holds {
  kNever,      // It has no guarantee.
  kOblivious,  // Against those that ignore its decisions.
  kAdaptive,   // Against all.
};

struct LearnerRow {
  std::string_view name;
  std::string_view summary;
  std::string_view source;
  std::string_view guarantee;  // For T rounds, n arms or d dimensions, and losses in [0, 1].
  // The guarantee's value, as a multiple of the width of the game's loss range; nothing where its
  // conditions fail. It sees the game that `make` sees, and no number tuned by hand.
  std::optional<double> (*bound)(const Args&, const Game&) = nullptr;
  Holds holds = Holds::kNever;
  Needs needs;
  std::vector<Param> params;
  BotEstimator& estimate;  // It sees the game that `make` sees.
  // Called only for games that meet `needs`. With needs.arms it always sees arms: on another
  // space, one for each decision.
  Result<LearnerPtr> (*make)(const Args&, const Game&) = nullptr;
  // In place of `make`, for one that is slow to start and does not have needs.arms. The factory
  // gets this game with any number of rounds, so doubling does the slow part once.
  Result<LearnerFactory> (*prepare)(const Args&, const Game&) = nullptr;
};

const std::vector<LearnerRow>& Learners();

// Checks the name and the parameters now; the factory checks the game.
Result<LearnerFactory> HouseLearner(const Spec& spec);

// The memory and the work of the learner that HouseLearner(spec) builds for `game`. Fails, as that
// factory does, if `game` does not meet the learner's needs or the work is over the limit.
Result<BotEstimate> EstimateLearner(const Spec& spec, const Game& game);

// What is proved of a house learner's expected regret at the end of `game`, in the game's units. It
// may exceed the trivial bound. Nothing unless the guarantee has known constants and covers this
// case: the theory's tuning, no doubling, exact losses, and an adversary of this kind.
std::optional<double> ProvenBound(const Spec& spec, const Game& game, bool adaptive);

}  // namespace arena
