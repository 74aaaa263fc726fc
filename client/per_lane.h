// Turns a one-lane bot into a batch bot.
#pragma once

#include <concepts>
#include <memory>
#include <vector>

#include "game/bots.h"

namespace arena {
namespace internal {

// The last takes the prototype itself, which may be large.
template <class Lane>
std::vector<Lane> CopiesOf(Lane prototype, size_t count) {
  std::vector<Lane> lanes;
  lanes.reserve(count);
  while (lanes.size() + 1 < count) lanes.push_back(prototype);
  lanes.push_back(std::move(prototype));
  return lanes;
}

// The lanes' exact type is known here, so the calls are qualified and compile to direct ones.
template <class Lane>
class LearnerLanes final : public BatchLearner {
 public:
  LearnerLanes(const Game& game, Lane prototype)
      : lanes_(CopiesOf(std::move(prototype), game.lanes)), shape_(game.space->shape()) {}

  void Start(std::span<Rng> rngs) override {
    for (size_t i = 0; i < lanes_.size(); ++i) lanes_[i].Lane::Start(rngs[i]);
  }

  void Act(Round round, std::span<Rng> rngs, Decisions& decisions) override {
    const size_t lanes = lanes_.size();
    size_t i = 0;
    // Arms are written in place, and need no lengths, for as long as the bot does return arms.
    if (shape_.kind == DecisionShape::Kind::kIndices && shape_.length == 1) {
      decisions.indices.resize(lanes);
      for (uint32_t* const arms = decisions.indices.data(); i < lanes; ++i) {
        const Decision decision = lanes_[i].Lane::Act(round, rngs[i]);
        if (const DecisionView view = decision.view(); view.indices.size() == 1) {
          arms[i] = view.index();
          continue;
        }
        decisions.indices.resize(i);
        decisions.lengths.assign(i++, 1);
        decisions.Add(decision);
        break;
      }
    }
    for (; i < lanes; ++i) decisions.Add(lanes_[i].Lane::Act(round, rngs[i]));
    lengths_ = decisions.lengths;
  }

  void Observe(const Observation& observation) override {
    const size_t lanes = lanes_.size();
    const size_t width = observation.costs.size() / lanes;
    const size_t dimension = observation.gradients.size() / lanes;
    std::span<const double> parts = observation.parts;
    for (size_t i = 0; i < lanes; ++i) {
      const size_t own_parts = parts.empty() ? 0 : (lengths_.empty() ? 1 : lengths_[i]);
      lanes_[i].Lane::Observe({.round = observation.round,
                               .loss = observation.losses[i],
                               .cost = LaneOf(observation.costs, i, width),
                               .parts = parts.first(own_parts),
                               .gradient = LaneOf(observation.gradients, i, dimension)});
      parts = parts.subspan(own_parts);
    }
  }

 private:
  std::vector<Lane> lanes_;
  DecisionShape shape_;
  std::vector<uint32_t> lengths_;  // Of the last move.
};

template <class Lane>
class AdversaryLanes final : public BatchAdversary {
 public:
  AdversaryLanes(const Game& game, Lane prototype)
      : lanes_(CopiesOf(std::move(prototype), game.lanes)) {}

  void Start(std::span<Rng> rngs) override {
    for (size_t i = 0; i < lanes_.size(); ++i) lanes_[i].Lane::Start(rngs[i]);
  }

  void Act(Round round, std::span<Rng> rngs, Costs& costs) override {
    const size_t width = costs.size() / lanes_.size();
    for (size_t i = 0; i < lanes_.size(); ++i) {
      lanes_[i].Lane::Act(round, rngs[i], LaneOf(costs, i, width));
    }
  }

  void Observe(const Reveal& reveal) override {
    reveal.decisions.ForEach(lanes_.size(), [this](size_t i, DecisionView decision) {
      lanes_[i].Lane::Observe(decision);
    });
  }

 private:
  std::vector<Lane> lanes_;
};

}  // namespace internal

// A batch bot that plays a copy of `prototype` on each of the game's lanes.
template <std::derived_from<Learner> Lane>
LearnerPtr PerLane(const Game& game, Lane prototype) {
  return std::make_unique<internal::LearnerLanes<Lane>>(game, std::move(prototype));
}

template <std::derived_from<Adversary> Lane>
AdversaryPtr PerLane(const Game& game, Lane prototype) {
  return std::make_unique<internal::AdversaryLanes<Lane>>(game, std::move(prototype));
}

// The factory of any bot class, one-lane or batch, that is built from a Game or from nothing.
template <class Bot>
auto FactoryOf() {
  return [](const Game& game) {
    const auto build = [&] {
      if constexpr (std::constructible_from<Bot, const Game&>) {
        return std::make_unique<Bot>(game);
      } else {
        return std::make_unique<Bot>();
      }
    };
    if constexpr (std::derived_from<Bot, Learner> || std::derived_from<Bot, Adversary>) {
      return PerLane(game, *build());
    } else {
      return build();
    }
  };
}

}  // namespace arena
