#include "server/experiment/cell.h"

#include <algorithm>

#include "game/base/text.h"

namespace arena {
namespace {

std::string ShellWord(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("-_=:,.+/").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace

std::vector<const Spec*> Cell::ListSpecs() const {
  std::vector<const Spec*> specs;
  for (const std::optional<Spec>* spec : {&game.space, &learner.spec, &adversary.spec}) {
    if (*spec) specs.push_back(&**spec);
  }
  for (const Spec& family : game.costs) specs.push_back(&family);
  return specs;
}

std::string Cell::Command() const {
  std::vector<std::string> words = {"arena", "match"};
  const auto add = [&](const char* flag, const std::string& value) {
    words.insert(words.end(), {flag, value});
  };
  learner.spec ? add("--learner", learner.spec->ToString()) : add("--as", "learner");
  if (adversary.spec) {
    add("--adversary", adversary.spec->ToString());
  } else if (learner.spec) {
    add("--as", "adversary");
  } else {
    add("--adversary-command", Join(adversary.program, " ", ShellWord));
  }
  if (game.space) add("--space", game.space->ToString());
  for (const Spec& family : game.costs) add("--costs", family.ToString());
  if (game.feedback) add("--feedback", std::string(Name(*game.feedback)));
  if (game.oblivious.value_or(false)) words.emplace_back("--oblivious");
  if (game.rounds) add("--rounds", std::to_string(*game.rounds));
  if (game.lanes) add("--lanes", std::to_string(*game.lanes));
  if (game.seed) add("--seed", std::to_string(*game.seed));
  if (has_program()) {
    const Contender& bot = learner.spec ? adversary : learner;
    words.emplace_back("--");
    words.insert(words.end(), bot.program.begin(), bot.program.end());
  }
  return Join(words, " ", ShellWord);
}

}  // namespace arena
