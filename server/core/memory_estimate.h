// The bytes that a match is charged, estimated before its bots and its referee are built.
// tests/e2e/random_requests.py compares the estimate with the peak memory of a server.
#pragma once

#include <span>
#include <string>

#include "game/game.h"
#include "proto/messages.h"

namespace arena {

// The files and labels that a request holds.
double AttachedBytes(const JoinRequest& join);

// The built-in bots of a match. They all play `seat`, each on an equal share of the lanes: one bot,
// or the members of a panel. With no `specs` both seats are remote, and `seat` is ignored.
struct BuiltinBots {
  Seat seat = Seat::kAdversary;
  std::span<const Spec> specs;
};

// The peak memory of a match: its space, referee, streams, transcript, result and built-in bots,
// or the stand-ins if both seats are remote. Fails if a built-in bot or a stand-in cannot play
// `game`, or if its work or that of validating a remote adversary's costs is over the limit.
// A spec that names no row of the tables is an embedding program's own bot, and adds nothing.
Result<double> EstimateMatchBytes(const Game& game, std::span<const std::string> labels,
                                  const BuiltinBots& bots);

// An upper estimate of the size of the match's serialized v1::Result.
double EstimateResultBytes(const Game& game, std::span<const std::string> labels);

}  // namespace arena
