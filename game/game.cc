#include "game/game.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "game/costs/families.h"
#include "game/game_estimate.h"
#include "game/limits.h"
#include "game/recorded_game.h"
#include "game/spaces/indicator_space.h"
#include "game/spaces/spaces.h"

namespace arena {
namespace {

Status CheckCount(std::string_view what, uint64_t count, uint64_t most) {
  if (count == 0) return Invalid("{} must be at least 1", what);
  if (count <= most) return {};
  return OverLimit("{} {} are over the limit of {}; play several matches", count, what, most);
}

template <class Row>
Status CheckOpenSpec(const std::vector<Row>& table, const Spec& spec, std::string_view noun) {
  std::vector<Param> params = ARENA_TRY(FindRow(table, spec, noun))->params;
  for (Param& param : params) param.required = false;
  ARENA_TRY(Args::Bind(spec, params));
  return {};
}

Status CheckHistorySize(const Game& game) {
  const double bytes = game.costs->history_bytes(game.lanes, game.rounds);
  if (bytes > kMaxHistoryBytes) {
    return OverLimit(
        "{} lanes of {} rounds would keep {:.0f} MiB of costs to find the best point, over the "
        "limit of {} MiB; use fewer lanes or rounds",
        game.lanes, game.rounds, std::ceil(bytes / (1 << 20)), kMaxHistoryBytes >> 20);
  }
  return {};
}

Status CheckSolverWork(const Game& game) {
  const double work = EstimateSolverWork(game);
  if (work <= kMaxSolverWork) return {};
  return OverLimit(
      "finding the best point would take {:.3g} products a step, over the limit of {:.3g}; use "
      "fewer lanes, rounds or coordinates",
      work, kMaxSolverWork);
}

// Regret is the difference of two totals, each rounded to a double of up to rounds × magnitude.
Status CheckPrecision(std::string_view quantity, double magnitude, double spread, Round rounds) {
  constexpr double kMaxErrorPerSpread = 1e-3;
  const double round_error = magnitude * std::numeric_limits<double>::epsilon();
  if (spread == 0 || rounds * round_error <= kMaxErrorPerSpread * spread) return {};
  return Invalid(
      "{0} reach {1} but differ by at most {2}, so over {3} rounds the rounding error of the "
      "regret "
      "could be {4:.3g}, over the limit of {5} times that difference; subtract the common offset "
      "from the costs or the coordinates, or play fewer rounds",
      quantity, magnitude, spread, rounds, rounds * round_error, kMaxErrorPerSpread);
}

// Convex costs have no offset, as they lie in [-C, C]. With a spread of 0, the regret is exactly 0.
Status CheckRegretPrecision(const Game& game) {
  const double spread = game.costs->spread();
  if (!game.costs->is_linear() || spread == 0) return {};
  // The costs are checked too, as their offset can cancel in a loss but not in their totals.
  for (const Interval& bounds : game.space->cost_set().bounds) {
    ARENA_TRY(CheckPrecision("costs", bounds.magnitude(), bounds.width(), game.rounds));
  }
  return CheckPrecision("losses", game.loss_range().magnitude(), spread, game.rounds);
}

}  // namespace

Status Game::CheckOpen(const GameRequest& request) {
  if (request.rounds) ARENA_TRY(CheckCount("rounds", *request.rounds, kMaxRounds));
  if (request.lanes) ARENA_TRY(CheckCount("lanes", *request.lanes, kMaxLanes));
  if (request.space) ARENA_TRY(CheckOpenSpec(Spaces(), *request.space, "space"));
  for (const Spec& spec : request.costs) {
    ARENA_TRY(CheckOpenSpec(CostFamilies(), spec, "cost family"));
  }
  return {};
}

Result<Game> CreateRecordedGame(const GameRequest& request) {
  ARENA_TRY(Game::CheckOpen(request));
  Game game;
  game.feedback = request.feedback.value_or(game.feedback);
  game.oblivious = request.oblivious.value_or(game.oblivious);
  game.recorded = request.record.value_or(game.recorded);
  game.rounds = request.rounds.value_or(game.rounds);
  game.lanes = request.lanes.value_or(game.lanes);
  game.time = {.startup = request.startup_time.value_or(game.time.startup),
               .move = request.move_time.value_or(game.time.move),
               .bank = request.bank.value_or(game.time.bank),
               .absence = request.return_time.value_or(game.time.absence)};

  const Spec space = request.space.value_or(Spec{.name = "arms"});
  const SpaceRow* row = ARENA_TRY(FindRow(Spaces(), space, "space"));
  const Args args = ARENA_TRY(Args::Bind(space, row->params));
  game.space_spec = args.spec();
  game.space = ARENA_TRY(row->make(args).In(row->name));

  if (game.feedback == FeedbackKind::kSemiBandit && game.space->As<IndicatorSpace>() == nullptr) {
    return Invalid(
        "semi-bandit feedback needs decisions made of parts, such as arms, subsets or routes; {} "
        "has none",
        row->name);
  }

  game.cost_specs = request.costs;
  if (game.cost_specs.empty()) game.cost_specs.push_back({.name = "linear"});
  game.costs = ARENA_TRY(MakeCostFamily(game.cost_specs, game.space));

  if (game.lanes * game.width() > kMaxNumbersPerRound) {
    return OverLimit(
        "{} lanes of {} costs make {} numbers a round, over the limit of {}; use at most {} lanes",
        game.lanes, game.width(), game.lanes * game.width(), kMaxNumbersPerRound,
        kMaxNumbersPerRound / game.width());
  }
  ARENA_TRY(CheckHistorySize(game));
  return game;
}

Result<Game> Game::From(const GameRequest& request) {
  Game game = ARENA_TRY(CreateRecordedGame(request));
  ARENA_TRY(CheckRegretPrecision(game));
  ARENA_TRY(CheckSolverWork(game));
  return game;
}

GameRequest Game::ToRequest() const {
  return {.space = space_spec,
          .costs = cost_specs,
          .feedback = feedback,
          .oblivious = oblivious,
          .rounds = rounds,
          .lanes = lanes,
          .startup_time = time.startup,
          .move_time = time.move,
          .bank = time.bank,
          .return_time = time.absence,
          .record = recorded};
}

Spec Game::StandIn(Seat seat) const {
  if (seat == Seat::kLearner) return {.name = "uniform"};
  return {.name = costs->is_linear() ? "coin-flips" : "random-convex"};
}

Round Game::window() const {
  return std::clamp<Round>(kWindowBytes / (lanes * width() * sizeof(double)), kMinWindow,
                           kMaxWindow);
}

}  // namespace arena
