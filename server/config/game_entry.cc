#include "server/config/game_entry.h"

#include <algorithm>

#include "game/base/text.h"
#include "game/formats/file_summary.h"
#include "game/game.h"
#include "server/limits.h"
#include "server/os/files.h"

namespace arena {
namespace {

using SpecVariants = std::vector<Variant<Spec>>;

// Each of `specs` with each value of one parameter.
Result<SpecVariants> Vary(const SpecVariants& specs, const Entry& parameter) {
  const std::span<const Entry> values = parameter.Items();
  if (values.empty()) return Invalid("{}: the list is empty", parameter.Place());
  if (specs.size() * values.size() > kMaxSweepCells) {
    return OverLimit("{}: the values make over {} combinations", parameter.Place(), kMaxSweepCells);
  }
  if (specs[0].value.Find(parameter.key) != nullptr) {
    return Invalid("{}: the spec sets this already", parameter.Place());
  }
  SpecVariants varied;
  for (const Variant<Spec>& spec : specs) {
    for (const Entry& value : values) {
      Variant<Spec>& next = varied.emplace_back(spec);
      next.value.settings.push_back({parameter.key, value.text});
      if (parameter.key == "file") {
        next.value.file =
            std::make_shared<std::string>(ARENA_TRY(ReadFile(value.text).In(value.Place())));
      }
      if (values.size() > 1) next.varied += fmt::format(" ({}={})", parameter.key, value.text);
    }
  }
  return varied;
}

Result<Spec> ReadOneSpec(const Entry& entry) {
  return LoadSpec(ARENA_TRY(entry.Text())).In(entry.Place());
}

}  // namespace

Result<SpecVariants> ReadSpecs(const Entry& entry, const std::vector<std::string_view>& others) {
  if (entry.kind != Entry::Kind::kTable) return SpecVariants{{ARENA_TRY(ReadOneSpec(entry))}};
  const Spec base = ARENA_TRY(ReadOneSpec(*ARENA_TRY(entry.Require("spec"))));
  SpecVariants specs = {{base}};
  for (const Entry& parameter : entry.children) {
    if (parameter.key == "spec" || std::ranges::count(others, parameter.key) > 0) continue;
    specs = ARENA_TRY(Vary(specs, parameter));
  }
  return specs;
}

Result<std::vector<Variant<GameRequest>>> ReadGameRules(const Entry& table) {
  GameRequest rules;
  if (const Entry* feedback = table.Find("feedback")) {
    rules.feedback = ARENA_TRY(ParseFeedback(ARENA_TRY(feedback->Text())).In(feedback->Place()));
  }
  if (const Entry* oblivious = table.Find("oblivious"))
    rules.oblivious = ARENA_TRY(oblivious->Flag());
  if (const Entry* costs = table.Find("costs")) {
    for (const Entry& family : costs->Items())
      rules.costs.push_back(ARENA_TRY(ReadOneSpec(family)));
    ARENA_TRY(Game::CheckOpen(rules).In(costs->Place()));
  }
  std::vector<Variant<GameRequest>> games;
  const Entry* space = table.Find("space");
  if (space == nullptr) return std::vector{Variant<GameRequest>{rules}};
  for (const auto& [spec, varied] : ARENA_TRY(ReadSpecs(*space))) {
    rules.space = spec;
    fmt::print(stderr, "{}", DescribeFiles(ARENA_TRY(Game::From(rules).In(space->Place())), rules));
    games.push_back({rules, varied});
  }
  return games;
}

}  // namespace arena
