#include "server/experiment/sweep_file.h"

#include <filesystem>
#include <set>

#include "server/config/entry.h"
#include "server/config/game_entry.h"
#include "server/core/house.h"
#include "server/limits.h"

namespace arena {
namespace {

struct LabelledGame {
  std::string label;
  GameRequest request;
};

Result<std::vector<std::string>> ReadSources(const Entry& list) {
  std::vector<std::string> sources;
  for (const Entry& item : list.Items()) {
    const std::string& path = sources.emplace_back(ARENA_TRY(item.Text()));
    if (std::error_code error; !std::filesystem::exists(path, error)) {
      return Invalid("{}: there is no file or directory {}", item.Place(), Quote(path));
    }
  }
  return sources;
}

// `entry` is a spec, a table with a `spec` and values for its parameters, or one with a `command`.
template <class Side>
Result<std::vector<Contender>> ReadContender(const Entry& entry) {
  const Entry* name = entry.Find("name");
  if (const Entry* command = entry.Find("command")) {
    ARENA_TRY(entry.CheckKeys({"name", "command", "sources"}));
    if (command->kind != Entry::Kind::kList || command->children.empty()) {
      return Invalid(R"({}: this must be a list of words, as in ["python3", "bot.py"])",
                     command->Place());
    }
    Contender program;
    for (const Entry& word : command->children) program.program.push_back(ARENA_TRY(word.Text()));
    if (const Entry* sources = entry.Find("sources")) {
      program.sources = ARENA_TRY(ReadSources(*sources));
    }
    program.label = name != nullptr ? ARENA_TRY(name->Text()) : Join(program.program, " ");
    return std::vector{program};
  }
  std::vector<Contender> bots;
  for (const auto& [spec, varied] : ARENA_TRY(ReadSpecs(entry, {"name"}))) {
    GameRequest brought;
    ARENA_TRY(House().Hire<Side>(spec, brought).In(entry.Place()));
    fmt::print(stderr, "{}", brought.file_summary);
    bots.push_back(Contender::House(spec));
    if (name != nullptr) bots.back().label = ARENA_TRY(name->Text()) + varied;
  }
  return bots;
}

template <class Labelled>
Status CheckLabels(const std::vector<Labelled>& items, const Entry& list) {
  if (items.empty()) return Invalid("{}: the list is empty", list.Place());
  std::set<std::string> seen;
  for (const Labelled& item : items) {
    if (seen.insert(item.label).second) continue;
    return Invalid("{}: {} comes twice; give each a name of its own", list.Place(),
                   Quote(item.label));
  }
  return {};
}

template <class Side>
Result<std::vector<Contender>> ReadContenders(const Entry& file, std::string_view key) {
  const Entry& list = *ARENA_TRY(file.Require(key));
  std::vector<Contender> all;
  for (const Entry& item : list.Items()) {
    for (Contender& bot : ARENA_TRY(ReadContender<Side>(item))) all.push_back(std::move(bot));
  }
  ARENA_TRY(CheckLabels(all, list));
  return all;
}

std::string LabelOf(const GameRequest& game) {
  std::vector<std::string> words;
  if (game.space) words.push_back(game.space->ToString());
  for (const Spec& family : game.costs) words.push_back(family.ToString());
  if (game.feedback) words.push_back(fmt::format("{} feedback", Name(*game.feedback)));
  if (game.oblivious.value_or(false)) words.emplace_back("oblivious");
  return words.empty() ? "default game" : Join(words, ", ");
}

Result<std::vector<LabelledGame>> ReadGames(const Entry& file) {
  const Entry* list = file.Find("games");
  if (list == nullptr) return std::vector{LabelledGame{.label = LabelOf({})}};
  std::vector<LabelledGame> games;
  for (const Entry& entry : list->Items()) {
    ARENA_TRY(entry.CheckKeys({"name", "space", "costs", "feedback", "oblivious"}));
    const Entry* name = entry.Find("name");
    for (const auto& [request, varied] : ARENA_TRY(ReadGameRules(entry))) {
      games.push_back(
          {name != nullptr ? ARENA_TRY(name->Text()) + varied : LabelOf(request), request});
    }
  }
  ARENA_TRY(CheckLabels(games, *list));
  return games;
}

// The rounds, lanes and seed of each horizon.
Result<std::vector<GameRequest>> ReadHorizons(const Entry& file, uint64_t seed) {
  constexpr size_t kDefaultLanes = 32;
  GameRequest common = {.lanes = kDefaultLanes};
  if (const Entry* lanes = file.Find("lanes")) {
    common.lanes = ARENA_TRY(lanes->Count());
    ARENA_TRY(Game::CheckOpen(common).In(lanes->Place()));
  }
  const Entry& list = *ARENA_TRY(file.Require("rounds"));
  std::set<Round> lengths;
  for (const Entry& item : list.Items()) lengths.insert(ARENA_TRY(item.Count()));
  if (lengths.empty()) return Invalid("{}: the list is empty", list.Place());
  std::vector<GameRequest> horizons;
  for (const Round rounds : lengths) {
    horizons.push_back(FillFrom({.rounds = rounds, .seed = HorizonSeed(seed, rounds)}, common));
    ARENA_TRY(Game::CheckOpen(horizons.back()).In(list.Place()));
  }
  return horizons;
}

}  // namespace

Result<Sweep> ReadSweep(std::string_view toml) {
  const Entry file = ARENA_TRY(Entry::ParseToml(toml));
  ARENA_TRY(
      file.CheckKeys({"title", "seed", "lanes", "rounds", "learners", "adversaries", "games"}));
  Sweep sweep = {.title = "Sweep"};
  if (const Entry* title = file.Find("title")) sweep.title = ARENA_TRY(title->Text());
  if (const Entry* seed = file.Find("seed")) sweep.seed = ARENA_TRY(seed->Count());
  const auto games = ARENA_TRY(ReadGames(file));
  const auto learners = ARENA_TRY(ReadContenders<LearnerSide>(file, "learners"));
  const auto adversaries = ARENA_TRY(ReadContenders<AdversarySide>(file, "adversaries"));
  const auto horizons = ARENA_TRY(ReadHorizons(file, sweep.seed));

  const double cells = 1.0 * games.size() * learners.size() * adversaries.size() * horizons.size();
  if (cells > kMaxSweepCells) {
    return OverLimit("the grid has {:.0f} cells, over the limit of {}; split it", cells,
                     kMaxSweepCells);
  }
  for (const LabelledGame& game : games) {
    for (const Contender& adversary : adversaries) {
      for (const Contender& learner : learners) {
        for (const GameRequest& horizon : horizons) {
          sweep.cells.push_back({game.label, FillFrom(game.request, horizon), learner, adversary});
        }
      }
    }
  }
  return sweep;
}

uint64_t HorizonSeed(uint64_t seed, Round rounds) {
  return Rng(Key::FromSeed(seed), Role::kReferee, rounds).Bits64();
}

std::string_view ExampleSweep() {
  return R"(# Run with: arena sweep this.toml --out results
# Every learner meets every adversary, in every game and at every horizon.
title = "Exp3 and its kin"
seed = 1
lanes = 32                 # Repeats of each match.
rounds = [1e3, 1e4, 1e5]   # Each is a match of its own, with the learners tuned to it.

# `arena list` shows the house bots and their parameters.
learners = [
  "exp3ix",
  "tsallis-inf",
  "exp3:form=loss",
  { spec = "exp3", gamma = [0.01, 0.1] },   # A list tries each value.
  # { name = "mine", command = ["python3", "bot.py"] },   # Paths start at this file's directory.
  # With sources = ["bot.py", "lib"] as well, its results are reused until those files change.
]
adversaries = ["bernoulli", "best-response", "punish-last"]

[[games]]
name = "10 arms"
space = "arms:n=10"        # Or, for several: { spec = "arms", n = [2, 10] }
feedback = "bandit"        # Or "full", "semi-bandit" or "one-bit".
# costs = ["linear"]
# oblivious = true
)";
}

}  // namespace arena
