// The table of house adversaries. To add one, write its file and give it a row in adversaries.cc.
#pragma once

#include <string_view>
#include <vector>

#include "client/bot_estimate.h"
#include "client/needs.h"
#include "client/per_lane.h"
#include "game/base/params.h"

namespace arena {

// An adversary whose parameters are checked and whose data is read.
struct PreparedAdversary {
  AdversaryFactory factory;
  // What it supplies where the players leave the game open, such as a table's arms and rounds.
  GameRequest defaults;
};

struct AdversaryRow {
  std::string_view name;
  std::string_view summary;
  Needs needs;
  std::vector<Param> params;
  BotEstimator& estimate;
  // A row has one of these. Either way, the bot is built only for games that meet `needs`.
  Result<AdversaryPtr> (*make)(const Args&, const Game&) = nullptr;
  Result<PreparedAdversary> (*prepare)(const Args&) = nullptr;  // For one that brings its own game.
};

const std::vector<AdversaryRow>& Adversaries();

// Checks the name and the parameters, and reads any data, now; the factory checks the game.
Result<PreparedAdversary> HouseAdversary(const Spec& spec);

// The memory and the work of the adversary that HouseAdversary(spec) builds for `game`. Fails, as
// its factory does, if `game` does not meet the adversary's needs or the work is over the limit.
Result<BotEstimate> EstimateAdversary(const Spec& spec, const Game& game);

}  // namespace arena
