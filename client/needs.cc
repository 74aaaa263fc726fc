#include "client/needs.h"

#include <algorithm>
#include <vector>

#include "game/base/text.h"
#include "game/spaces/convex_body.h"
#include "game/spaces/indicator_space.h"
#include "game/spaces/route_space.h"

namespace arena {
namespace {

struct Requirement {
  bool Needs::* wanted;
  std::string_view label;
  bool (*met)(const Game&);
  std::string_view refusal;
  bool when = true;  // The value of the flag that asks for this.
};

template <class Kind>
bool SpaceIs(const Game& game) {
  return game.space->As<Kind>() != nullptr;
}

bool IsFinite(const Game& game) { return game.space->shape().kind != DecisionShape::Kind::kPoint; }

constexpr Requirement kRequirements[] = {
    {&Needs::arms, "arms", [](const Game& game) { return game.space_spec.name == "arms"; },
     "it plays on arms alone"},
    {&Needs::listable, "arms, or any space with few enough decisions to list", IsFinite,
     "it needs an arm for each decision, and this space is continuous"},
    {&Needs::finite, "routes, or any space with few enough decisions to list", IsFinite,
     "it needs a weight for each decision, and this space is continuous"},
    {&Needs::parts, "arms, subsets and routes", SpaceIs<IndicatorSpace>,
     "it plays on arms, subsets and routes alone"},
    {&Needs::routes, "routes", SpaceIs<RouteSpace>, "it plays on grid and paths alone"},
    {&Needs::body, "ball, box, simplex and polytope", SpaceIs<ConvexBody>,
     "it plays on a ball, box, simplex or polytope alone"},
    {&Needs::ball, "ball", [](const Game& game) { return game.space_spec.name == "ball"; },
     "it plays on the ball alone"},
    {&Needs::signed_costs, "no cyclic network",
     [](const Game& game) { return game.space->signed_costs(); },
     "it needs an oracle for signed costs, which a network with cycles lacks; add routes=forward "
     "to the space"},
    {&Needs::any_costs, "linear costs", [](const Game& game) { return game.costs->is_linear(); },
     "it plays linear costs alone; `arena list` shows the bots that play convex ones", false},
    {&Needs::convex_costs, "convex costs",
     [](const Game& game) { return !game.costs->is_linear(); },
     "it plays convex costs alone; name a family with --costs"},
    {&Needs::full_feedback, "full feedback",
     [](const Game& game) { return game.feedback == FeedbackKind::kFull; },
     "it must see whole costs; use --feedback full"},
    {&Needs::part_feedback, "semi-bandit or full feedback",
     [](const Game& game) {
       return game.feedback == FeedbackKind::kSemiBandit || game.feedback == FeedbackKind::kFull;
     },
     "it must see the costs of its own parts; use --feedback semi-bandit"},
    {&Needs::adaptive, "adaptive games", [](const Game& game) { return !game.oblivious; },
     "it reacts to the learner's decisions; leave out --oblivious"},
};

}  // namespace

Status Needs::Check(const Game& game) const {
  for (const Requirement& requirement : kRequirements) {
    if (this->*requirement.wanted == requirement.when && !requirement.met(game))
      return Invalid("{}", requirement.refusal);
  }
  if (!family.empty() && std::ranges::count(game.cost_specs, family, &Spec::name) == 0) {
    return Invalid("it plays {0} costs; use --costs {0}", family);
  }
  return {};
}

std::string Needs::Describe() const {
  std::vector<std::string_view> labels;
  for (const Requirement& requirement : kRequirements) {
    if (this->*requirement.wanted == requirement.when) labels.push_back(requirement.label);
  }
  const std::string costs = fmt::format("{} costs", family);
  if (!family.empty()) labels.push_back(costs);
  return labels.empty() ? "every game" : Join(labels, "; ");
}

std::string FormatBotErrorContext(std::string_view name) {
  return fmt::format("{} cannot play this game", name);
}

}  // namespace arena
