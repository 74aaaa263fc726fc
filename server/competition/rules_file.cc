// Rules::Read.
#include <algorithm>
#include <set>

#include "client/entropy.h"
#include "game/limits.h"
#include "game/ranking.h"
#include "server/competition/panel.h"
#include "server/competition/roster.h"
#include "server/competition/rules.h"
#include "server/config/game_entry.h"
#include "server/core/house.h"
#include "server/os/files.h"

namespace arena {
namespace {

template <class Read>
auto Optional(const Entry& table, std::string_view key, Read read)
    -> Result<std::optional<std::decay_t<decltype(*std::invoke(read, table))>>> {
  const Entry* entry = table.Find(key);
  if (entry == nullptr) return std::nullopt;
  return ARENA_TRY(std::invoke(read, *entry));
}

Result<Duration> ReadTime(const Entry& entry) {
  return ParseDuration(entry.text).In(entry.Place());
}

// Calls check(spec) for each bot of the list, and places its errors.
template <class Check>
Result<std::vector<Spec>> ReadBots(const Entry* list, Check check) {
  std::vector<Spec> specs;
  for (const Entry& item : list != nullptr ? list->Items() : std::span<const Entry>()) {
    for (const auto& [spec, varied] : ARENA_TRY(ReadSpecs(item))) {
      ARENA_TRY(check(spec).In(item.Place()));
      specs.push_back(spec);
    }
  }
  return specs;
}

template <class Side>
Result<std::vector<PanelMember>> ReadPanel(const Entry* list, const Game& game) {
  const auto specs = ARENA_TRY(
      ReadBots(list, [&](const Spec& spec) { return CheckPanelMember<Side>(spec, game); }));
  std::vector<PanelMember> panel;
  for (auto spec = specs.begin(); spec != specs.end(); ++spec) {
    const auto namesakes = std::ranges::count(specs.begin(), spec, spec->name, &Spec::name);
    panel.push_back(
        {namesakes == 0 ? spec->name : fmt::format("{} {}", spec->name, namesakes + 1), *spec});
  }
  if (panel.empty()) return panel;
  ARENA_TRY(Game::From(FillFrom({.lanes = game.lanes * panel.size()}, game.ToRequest()))
                .In(list->Place()));
  return panel;
}

Result<ContestGame> ReadContestGame(const Entry& table) {
  using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)
  ARENA_TRY(table.CheckKeys({"name", "space", "costs", "feedback", "oblivious", "rounds", "lanes",
                             "startup_time", "move_time", "bank", "return_time", "adversaries",
                             "learners"}));
  const auto variants = ARENA_TRY(ReadGameRules(table));
  if (variants.size() > 1)
    return Invalid("{}: a game has one space; write a [[games]] for each", table.Place());
  GameRequest request = variants[0].value;
  request.rounds = ARENA_TRY(Optional(table, "rounds", &Entry::Count));
  request.lanes = ARENA_TRY(Optional(table, "lanes", &Entry::Count));
  request.startup_time = ARENA_TRY(Optional(table, "startup_time", ReadTime));
  request.move_time = ARENA_TRY(Optional(table, "move_time", ReadTime));
  request.bank = ARENA_TRY(Optional(table, "bank", ReadTime));
  request.return_time = ARENA_TRY(Optional(table, "return_time", ReadTime));
  request = FillFrom(request, {.lanes = 16, .startup_time = 60s, .move_time = 1s, .bank = 60s});

  ContestGame contest;
  contest.name = ARENA_TRY(ARENA_TRY(table.Require("name"))->Text());
  contest.game = ARENA_TRY(RankedGame(request).In(table.Place()));
  if (contest.game.lanes < 2)
    return Invalid("{}: an interval needs at least 2 lanes", table.Place());
  contest.adversaries =
      ARENA_TRY(ReadPanel<AdversarySide>(table.Find("adversaries"), contest.game));
  contest.learners = ARENA_TRY(ReadPanel<LearnerSide>(table.Find("learners"), contest.game));
  if (contest.adversaries.empty() && contest.learners.empty()) {
    return Invalid("{}: the game needs a panel: `adversaries`, `learners` or both", table.Place());
  }
  return contest;
}

struct SealedLimit {
  std::string_view key;
  uint64_t Confinement::* value;
  uint64_t least;
  uint64_t most;
};

constexpr std::array<SealedLimit, 4> kSealedLimits = {{
    {"memory_mib", &Confinement::memory_mib, 16, 1 << 20},
    {"processes", &Confinement::processes, 8, 1 << 15},
    {"cpu_percent", &Confinement::cpu_percent, 1, 100'000},
    {"output_mib", &Confinement::output_mib, 1, 1 << 10},
}};

Result<std::optional<Confinement>> ReadConfinement(const Entry& table) {
  const bool sealed = ARENA_TRY(Optional(table, "sealed", &Entry::Flag)).value_or(false);
  Confinement confinement;
  for (const auto& [key, value, least, most] : kSealedLimits) {
    const Entry* entry = table.Find(key);
    if (entry == nullptr) continue;
    if (!sealed)
      return Invalid("{}: only a phase with `sealed = true` has this limit", entry->Place());
    const uint64_t count = confinement.*value = ARENA_TRY(entry->Count());
    if (count < least || count > most)
      return Invalid("{}: it must be from {} to {}", entry->Place(), least, most);
  }
  return sealed ? std::optional(confinement) : std::nullopt;
}

std::string FingerprintOf(const Phase& phase) {
  const auto spec_text = [](Spec spec) {
    // A host adds guess=yes to keep a frozen phase's file, so it cannot be part of what is frozen.
    std::erase_if(spec.settings,
                  [](const Spec::Setting& setting) { return setting.key == "guess"; });
    return spec.ToString() + (spec.file ? DigestHex(*spec.file) : "");
  };
  const auto member_text = [&](const PanelMember& member) { return spec_text(member.spec); };
  std::string text =
      fmt::format("{} {} {}", Name(phase.kind), phase.entries.value_or(0), phase.league);
  if (phase.sealed) {
    for (const SealedLimit& limit : kSealedLimits)
      text += fmt::format(" {}", *phase.sealed.*limit.value);
  }
  for (const auto& [name, game, adversaries, learners] : phase.games) {
    text +=
        fmt::format("\n{}|{}|{}|{} {} {} {}|{} {} {} {}|{}|{}", name, spec_text(game.space_spec),
                    Join(game.cost_specs, " ", spec_text), Name(game.feedback), game.oblivious,
                    game.rounds, game.lanes, game.time.startup.count(), game.time.move.count(),
                    game.time.bank.count(), game.time.absence.count(),
                    Join(adversaries, " ", member_text), Join(learners, " ", member_text));
  }
  return DigestHex(text);
}

Result<std::vector<ContestGame>> ChooseGames(const Entry& phase,
                                             const std::vector<ContestGame>& all) {
  const Entry* list = phase.Find("games");
  std::vector<ContestGame> games;
  if (list == nullptr) games = all;
  for (const Entry& item : list != nullptr ? list->Items() : std::span<const Entry>()) {
    games.push_back(
        *ARENA_TRY(FindRow(all, {.name = ARENA_TRY(item.Text())}, "game").In(item.Place())));
  }
  std::set<std::string> names;
  for (const ContestGame& game : games) {
    if (!names.insert(game.name).second)
      return Invalid("{}: two games are named {}", phase.Place(), Quote(game.name));
    if (game.learners.empty() != games[0].learners.empty() ||
        game.adversaries.empty() != games[0].adversaries.empty()) {
      return Invalid("{}: all games of a phase must have a panel for the same seats",
                     phase.Place());
    }
  }
  if (games.empty()) return Invalid("{}: the phase has no game", phase.Place());
  return games;
}

Result<PhaseKind> ReadKind(const Entry& entry) {
  for (const PhaseKind kind : {PhaseKind::kPractice, PhaseKind::kRanked, PhaseKind::kFinal}) {
    if (entry.text == Name(kind)) return kind;
  }
  return Invalid("{}: there is no kind {}; the choices are practice, ranked, final", entry.Place(),
                 Quote(entry.text));
}

Result<Phase> ReadPhase(const Entry& table, const std::vector<ContestGame>& games) {
  ARENA_TRY(table.CheckKeys({"kind", "name", "opens", "closes", "entries", "games", "hidden",
                             "league", "league_wait", "sealed", "memory_mib", "processes",
                             "cpu_percent", "output_mib"}));
  Phase phase;
  phase.kind = ARENA_TRY(ReadKind(*ARENA_TRY(table.Require("kind"))));
  phase.name =
      ARENA_TRY(Optional(table, "name", &Entry::Text)).value_or(std::string(Name(phase.kind)));
  phase.opens = ARENA_TRY(Optional(table, "opens", &Entry::Moment)).value_or(phase.opens);
  phase.closes = ARENA_TRY(Optional(table, "closes", &Entry::Moment)).value_or(phase.closes);
  phase.entries = ARENA_TRY(Optional(table, "entries", &Entry::Count));
  phase.league = ARENA_TRY(Optional(table, "league", &Entry::Flag)).value_or(false);
  phase.league_wait =
      ARENA_TRY(Optional(table, "league_wait", ReadTime)).value_or(phase.league_wait);
  phase.sealed = ARENA_TRY(ReadConfinement(table));
  const bool final = phase.kind == PhaseKind::kFinal;
  const std::optional<bool> hidden = ARENA_TRY(Optional(table, "hidden", &Entry::Flag));
  phase.hidden = hidden.value_or(final);
  phase.league_hidden = hidden.value_or(true);
  phase.games = ARENA_TRY(ChooseGames(table, games));

  if (final && (phase.entries.value_or(1) != 1 || !phase.hidden)) {
    return Invalid("{}: a final has one entry for each team, and is hidden", table.Place());
  }
  if (final) phase.entries = 1;
  if (phase.hidden) ARENA_TRY(table.Require("closes").In("a hidden phase must close"));
  if (phase.closes <= phase.opens)
    return Invalid("{}: it must close after it opens", table.Place());
  if (phase.league && !(phase.Takes(Seat::kLearner) && phase.Takes(Seat::kAdversary))) {
    return Invalid("{}: a league needs both `adversaries` and `learners` in its games",
                   table.Place());
  }
  phase.fingerprint = FingerprintOf(phase);
  return phase;
}

// A mark must be able to play every game that takes its seat.
template <class Side>
Result<std::vector<Spec>> ReadMarks(const Entry* list, const std::vector<ContestGame>& games) {
  return ReadBots(list, [&](const Spec& spec) -> Status {
    const auto factory = ARENA_TRY(House().Hire<Side>(spec));
    for (const ContestGame& contest : games) {
      if (!contest.PanelFor(Side::kSeat).empty())
        ARENA_TRY(factory(contest.game).In(Quote(contest.name)));
    }
    return {};
  });
}

Result<Rules> ReadRules(const Entry& file) {
  ARENA_TRY(
      file.CheckKeys({"name", "description", "roster", "team_column", "marks", "games", "phases"}));
  Rules rules;
  rules.name = ARENA_TRY(ARENA_TRY(file.Require("name"))->Text());
  rules.description = ARENA_TRY(Optional(file, "description", &Entry::Text)).value_or("");
  if (const Entry* roster = file.Find("roster")) {
    const std::string text = ARENA_TRY(ReadFile(ARENA_TRY(roster->Text())).In(roster->Place()));
    const auto team_column = ARENA_TRY(Optional(file, "team_column", &Entry::Text));
    rules.roster = ARENA_TRY(Roster::Parse(text, team_column).In(Quote(roster->text)));
  }
  std::vector<ContestGame> games;
  for (const Entry& table : ARENA_TRY(file.Require("games"))->Items())
    games.push_back(ARENA_TRY(ReadContestGame(table)));
  if (const Entry* marks = file.Find("marks")) {
    ARENA_TRY(marks->CheckKeys({"learners", "adversaries"}));
    rules.learner_marks = ARENA_TRY(ReadMarks<LearnerSide>(marks->Find("learners"), games));
    rules.adversary_marks = ARENA_TRY(ReadMarks<AdversarySide>(marks->Find("adversaries"), games));
  }
  for (const Entry& table : ARENA_TRY(file.Require("phases"))->Items()) {
    Phase phase = ARENA_TRY(ReadPhase(table, games));
    if (rules.FindPhase(phase.name) != nullptr) {
      return Invalid("{}: two phases are named {}; give one a `name`", table.Place(),
                     Quote(phase.name));
    }
    // A phase with no end of its own runs until the next one opens.
    if (!rules.phases.empty() && rules.phases.back().closes == INT64_MAX)
      rules.phases.back().closes = phase.opens;
    if (!rules.phases.empty() &&
        (phase.opens < rules.phases.back().closes || phase.opens <= rules.phases.back().opens)) {
      return Invalid("{}: it needs an `opens` after the phase before it", table.Place());
    }
    rules.phases.push_back(std::move(phase));
  }
  return rules;
}

}  // namespace

Result<Rules> Rules::Read(const std::string& path) {
  const Entry file = ARENA_TRY(Entry::ParseToml(ARENA_TRY(ReadFile(path))).In(Quote(path)));
  const WorkingFolder beside = ARENA_TRY(WorkingFolder::Beside(path));
  return ReadRules(file).In(Quote(path));
}

}  // namespace arena
