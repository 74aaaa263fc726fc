#include "server/gauntlet/gauntlet.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "server/experiment/ends.h"
#include "server/experiment/sweep_file.h"
#include "server/gauntlet/tactic.h"

namespace arena {
namespace {

constexpr Round kStride = 10;  // Each horizon over the one before.
constexpr Round kLeastRounds = 1000;
constexpr size_t kLeastLanes = 8;
constexpr size_t kLanesPerSearchLane = 4;
// An attack may succeed on few lanes: `threshold` does on about one in eight against Tsallis-INF.
// A smaller sample often has no such lane, and then its standard error does not reveal that.
constexpr size_t kMinSearchLanes = 64;
// The exponent to extrapolate with where noise prevents a fit: the least that a worst case can
// have.
constexpr double kDefaultExponent = 0.5;
constexpr size_t kCarried = 6;
constexpr size_t kSemifinalists = 8;
constexpr size_t kFinalists = 3;

struct Horizons {
  Round brief = 0;
  Round longer = 0;
  Round full = 0;
};

struct Entrant {
  Tactic tactic;
  Challenge record;
};

double RegretOf(const Entrant& entrant) {
  return entrant.record.matches.back().outcome.mean_regret();
}
double ThreatOf(const Entrant& entrant) { return entrant.record.threat(); }

// What one more stride should multiply the regret by.
double StrideFactor(const Challenge& record) {
  const std::optional<Growth> growth = record.late_growth();
  return std::pow(kStride, growth ? std::clamp(growth->exponent, 0.0, 1.0) : kDefaultExponent);
}

// The lane count of steps 1 to 3. It is below kMinSearchLanes only if the game's limits require it.
size_t GetSearchLaneCount(const GameRequest& game) {
  size_t lane_count = std::max(*game.lanes / kLanesPerSearchLane, kMinSearchLanes);
  while (lane_count > *game.lanes && !Game::From(FillFrom({.lanes = lane_count}, game)).ok()) {
    lane_count = std::max<size_t>(lane_count / 2, *game.lanes);
  }
  return lane_count;
}

std::vector<Challenge> ByThreat(const std::vector<Entrant>& entrants) {
  std::vector<Challenge> records;
  records.reserve(entrants.size());
  for (const Entrant& entrant : entrants) records.push_back(entrant.record);
  std::ranges::stable_sort(records, std::greater(), &Challenge::threat);
  return records;
}

// Plays tactics against the learner, with one number of lanes and one family of seeds.
class Ring {
 public:
  Ring(Contender learner, GameRequest game, const PlayCells& play)
      : learner_(std::move(learner)), game_(std::move(game)), play_(play) {}

  // Why the adversary cannot play, if it cannot.
  Status Admit(const Tactic& tactic, Round rounds) const {
    const PreparedAdversary adversary = ARENA_TRY(HouseAdversary(tactic.At(rounds)));
    const GameRequest request = FillFrom({.rounds = rounds, .lanes = 1}, game_);
    ARENA_TRY(adversary.factory(ARENA_TRY(Game::From(request))));
    return {};
  }

  // Leaves out a tactic that its adversary refuses, or that comes to the same as an earlier one.
  Result<std::vector<Entrant>> Play(const std::vector<Tactic>& tactics,
                                    const std::vector<Round>& horizons) {
    std::vector<Entrant> entrants;
    std::vector<Cell> cells;
    std::set<std::string> seen;
    for (const Tactic& tactic : tactics) {
      const auto admitted = [&](Round rounds) { return Admit(tactic, rounds).ok(); };
      if (!std::ranges::all_of(horizons, admitted)) continue;
      if (!seen.insert(tactic.At(horizons.back()).ToString()).second) continue;
      entrants.push_back({.tactic = tactic});
      for (const Round rounds : horizons) cells.push_back(CellOf(tactic, rounds));
    }
    std::vector<CellResult> results = ARENA_TRY(play_(cells));
    for (size_t i = 0; i < results.size(); ++i) {
      if (!results[i].completed()) {
        return Invalid("{}\nTo see it again: {}", results[i].problem, cells[i].Command());
      }
      entrants[i / horizons.size()].record.matches.push_back(std::move(results[i]));
    }
    matches_ += cells.size();
    return entrants;
  }

  size_t matches() const { return matches_; }

 private:
  Cell CellOf(const Tactic& tactic, Round rounds) const {
    return {.game_label = game_.space->ToString(),
            .game = FillFrom({.rounds = rounds, .seed = HorizonSeed(*game_.seed, rounds)}, game_),
            .learner = learner_,
            .adversary = {.label = tactic.Label(), .spec = tactic.At(rounds)}};
  }

  Contender learner_;
  GameRequest game_;
  const PlayCells& play_;
  size_t matches_ = 0;
};

// The first tactic, unless a rival beats it by more than a standard error. Without that margin,
// luck would set numbers that do nothing.
Result<Entrant> Strongest(Ring& ring, const std::vector<Tactic>& tactics, Round rounds) {
  const std::vector<Entrant> played = ARENA_TRY(ring.Play(tactics, {rounds}));
  if (played.empty()) return Invalid("{} cannot play {} rounds", tactics[0].Label(), rounds);
  const Entrant& best = *std::ranges::max_element(played, {}, RegretOf);
  const double margin = best.record.matches.back().outcome.standard_error();
  return RegretOf(best) - margin > RegretOf(played[0]) ? best : played[0];
}

Result<Entrant> Tune(Ring& ring, Entrant entrant, Round rounds) {
  const std::vector<Param>& params = entrant.tactic.row->params;
  for (size_t i = 0; i < params.size(); ++i) {
    std::vector<Tactic> rivals = {entrant.tactic};
    for (const double value : ValuesToTry(params[i], rounds)) {
      rivals.emplace_back(entrant.tactic).numbers[i] = {.value = value, .rounds = rounds};
    }
    if (rivals.size() > 1) entrant = ARENA_TRY(Strongest(ring, rivals, rounds));
  }
  return entrant;
}

// Chooses how each tuned number follows the horizon, by what it does at a longer one.
Result<Tactic> Carry(Ring& ring, const Tactic& tuned, Horizons horizons) {
  Tactic carried = tuned;
  for (const auto& [i, number] : tuned.numbers) {
    std::vector<Tactic> rivals = {carried};
    for (const double power : {-1.0, -0.5, 0.5, 1.0}) {
      const ScaledNumber moving = {number.value, number.rounds, power};
      if (!tuned.row->params[i].range.Contains(moving.At(horizons.full))) continue;
      rivals.emplace_back(carried).numbers[i] = moving;
    }
    carried = ARENA_TRY(Strongest(ring, rivals, horizons.longer)).tactic;
  }
  return carried;
}

// Steps 2 and 3.
Result<std::vector<Entrant>> Search(Ring& ring, const std::vector<Entrant>& field,
                                    Horizons horizons) {
  // By the regret to expect at the full horizon, if each grows as it did untuned.
  std::multimap<double, Tactic, std::greater<>> tuned;
  for (const Entrant& entrant : field) {
    const Entrant best = ARENA_TRY(Tune(ring, entrant, horizons.brief));
    if (best.tactic.numbers.empty()) continue;
    tuned.emplace(RegretOf(best) * std::pow(StrideFactor(entrant.record), 2), best.tactic);
  }
  std::vector<Tactic> carried;
  for (const auto& [outlook, tactic] : tuned) {
    if (carried.size() < kCarried) carried.push_back(ARENA_TRY(Carry(ring, tactic, horizons)));
  }
  return ring.Play(carried, {horizons.brief, horizons.longer});
}

// Half of them for their regret so far, and the rest for their threat.
std::vector<Tactic> Shortlist(std::vector<Entrant> entrants, size_t count) {
  count = std::min(count, entrants.size());
  std::ranges::stable_sort(entrants, std::greater(), RegretOf);
  std::ranges::stable_sort(std::span(entrants).subspan(count / 2), std::greater(), ThreatOf);
  std::vector<Tactic> tactics(count);
  std::ranges::transform(std::span(entrants).first(count), tactics.begin(), &Entrant::tactic);
  return tactics;
}

}  // namespace

std::optional<Growth> Challenge::growth() const { return FitGrowth(EndsOf(matches)); }

std::optional<Growth> Challenge::late_growth() const {
  const std::vector<CurvePoint> ends = EndsOf(matches);
  return FitGrowth(std::span(ends).last(2));
}

double Challenge::threat() const {
  return matches.back().outcome.mean_regret() * StrideFactor(*this);
}

Result<Gauntlet> RunGauntlet(const Contender& learner, const GameRequest& game,
                             const PlayCells& play) {
  const Game rules = ARENA_TRY(Game::From(game));
  if (rules.rounds < kLeastRounds || rules.lanes < kLeastLanes) {
    return Invalid("a gauntlet needs at least {} rounds and {} lanes to measure growth",
                   kLeastRounds, kLeastLanes);
  }
  // Stated outright, so that no adversary brings a game of its own.
  const GameRequest same = FillFrom(game, {.space = rules.space_spec, .costs = rules.cost_specs});
  const Horizons horizons = {rules.rounds / kStride / kStride, rules.rounds / kStride,
                             rules.rounds};
  const auto [brief, longer, full] = horizons;
  const GameRequest search =
      FillFrom({.lanes = GetSearchLaneCount(same), .seed = ~*game.seed}, same);
  Ring trials(learner, search, play);

  Gauntlet gauntlet;
  std::vector<Tactic> tactics;
  for (const AdversaryRow& row : Adversaries()) {
    const std::vector<Tactic> ways = TacticsOf(row);
    tactics.insert(tactics.end(), ways.begin(), ways.end());
    if (const Status fit = trials.Admit(ways[0], brief); !fit.ok()) {
      gauntlet.absent.push_back({std::string(row.name), fit.error().message});
    }
  }
  std::vector<Entrant> entrants = ARENA_TRY(trials.Play(tactics, {brief, longer}));
  if (entrants.empty()) return Invalid("no house adversary can play this game");
  gauntlet.field = ByThreat(entrants);

  const std::vector<Entrant> found = ARENA_TRY(Search(trials, entrants, horizons));
  entrants.insert(entrants.end(), found.begin(), found.end());
  Ring semifinals(learner, FillFrom({.lanes = std::min(*search.lanes, *game.lanes)}, search), play);
  entrants = ARENA_TRY(semifinals.Play(Shortlist(entrants, kSemifinalists), {longer, full}));
  gauntlet.search_matches = trials.matches() + semifinals.matches();

  // The search picked its winners partly for their luck, so none of its draws is used again.
  Ring finals(learner, same, play);
  gauntlet.confirmed =
      ByThreat(ARENA_TRY(finals.Play(Shortlist(entrants, kFinalists), {brief, longer, full})));
  if (gauntlet.confirmed.empty()) return Invalid("no finalist can play {} rounds", full);
  return gauntlet;
}

}  // namespace arena
