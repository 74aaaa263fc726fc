#pragma once

#include "game/ranking.h"
#include "server/competition/rules.h"
#include "tests/support/matches.h"

namespace arena::testing {

inline constexpr std::chrono::seconds kSampleMoveTime{1};

// One hidden phase of two small games with no bank, which closes at `closes` seconds.
inline Rules MakeSampleRules(int64_t closes, bool league) {
  Phase phase = {.name = "graded",
                 .kind = PhaseKind::kRanked,
                 .closes = closes,
                 .entries = 2,
                 .hidden = true,
                 .league = league,
                 .league_wait = std::chrono::seconds(20),
                 .fingerprint = "sample"};
  for (const char* name : {"first", "second"}) {
    phase.games.push_back({.name = name,
                           .game = Must(RankedGame({.space = SpecOf("arms:n=2"),
                                                    .rounds = 3,
                                                    .lanes = 2,
                                                    .startup_time = Duration(),
                                                    .move_time = kSampleMoveTime,
                                                    .bank = Duration(),
                                                    .return_time = kSampleMoveTime})),
                           .adversaries = {{"bernoulli", SpecOf("bernoulli")}},
                           .learners = {{"uniform", SpecOf("uniform")}}});
  }
  return {.name = "Sample", .phases = {phase}};
}

}  // namespace arena::testing
