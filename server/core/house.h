#pragma once

#include <functional>

#include "adversaries/adversaries.h"
#include "client/learners/learners.h"

namespace arena {

// The bots that a server offers. A program that embeds the server may add its own.
struct House {
  std::function<Result<LearnerFactory>(const Spec&)> learner = HouseLearner;
  std::function<Result<PreparedAdversary>(const Spec&)> adversary = HouseAdversary;

  // The factory that `spec` names. Whatever game the bot brings fills the gaps of `request`.
  template <class Side>
  Result<typename Side::Factory> Hire(const Spec& spec, GameRequest& request) const {
    if constexpr (Side::kSeat == Seat::kLearner) {
      return learner(spec);
    } else {
      const PreparedAdversary prepared = ARENA_TRY(adversary(spec));
      request = FillFrom(std::move(request), prepared.defaults);
      return prepared.factory;
    }
  }
  // The same, for a game that is settled already.
  template <class Side>
  Result<typename Side::Factory> Hire(const Spec& spec) const {
    GameRequest brought;
    return Hire<Side>(spec, brought);
  }
};

}  // namespace arena
