// The limits of games, bots and requests. server/limits.h has the rest, and docs/limits.md explains
// them all.
#pragma once

#include <chrono>
#include <cstddef>

#include "game/base/numbers.h"
#include "game/base/result.h"

namespace arena {

// Games.
inline constexpr size_t kMaxDimension = 1'000'000;  // Arms, links or coordinates.
inline constexpr size_t kMaxLanes = 65'536;
inline constexpr Round kMaxRounds = 1'000'000'000;
inline constexpr size_t kMaxNumbersPerRound = size_t{1} << 23;  // Lanes times the width of a cost.
inline constexpr double kMaxMagnitude = 1e100;  // Keeps every total and its square finite.
inline constexpr Interval kAnyMagnitude = {-kMaxMagnitude, kMaxMagnitude};
inline constexpr double kPointTolerance = 1e-9;  // How far outside S a point may lie, plus 2⁻²⁰‖x‖.
inline constexpr std::chrono::hours kMaxClockTime{24 * 30};

// Polytopes.
inline constexpr size_t kMaxPolytopeDimension = 100;
inline constexpr size_t kMaxPolytopeCoefficients = 50'000;  // Constraints times coordinates.
inline constexpr double kMaxPolytopeReach = 1e5;    // Further out, rounding nears kPointTolerance.
inline constexpr double kMinPolytopeRadius = 1e-7;  // Of the largest ball inside.
inline constexpr double kMaxVertexSearch = 1e8;     // Multiplications, to list the vertices.

// Convex costs.
inline constexpr size_t kMaxConvexDimension = 1000;
inline constexpr size_t kMaxConvexWidth = 65'536;     // Numbers in one cost.
inline constexpr Interval kCostBounds = {1e-9, 1e9};  // C.
inline constexpr double kRangeTolerance = 1e-9;  // How far past ±C a cost may go, as a share of C.
inline constexpr double kMaxTermSize = 1000;     // Times C, so that huge terms cannot cancel.
inline constexpr double kMinWealthShare = 1e-9;  // Of its row's size, for a logarithm's argument.
inline constexpr size_t kMaxCertifiedVertices = 1024;  // With more, a certificate does without.
// The best fixed point of convex costs.
inline constexpr size_t kMaxHistoryBytes = size_t{2} << 30;  // Of one match.
inline constexpr double kMaxSolverWork = 2e10;               // Products in one step on every lane.
inline constexpr int kMaxSolverPasses = 400;                 // Over the history, from one start.
inline constexpr double kGapAim = 1e-7;                      // In total.
inline constexpr double kGapPerRound = 1e-7;  // Times C: the most that should remain.

// House learners.
inline constexpr size_t kMaxListedDecisions = 10'000;    // For an arm learner on another space.
inline constexpr size_t kMaxListingSteps = 20'000'000;   // Links tried or stored, to list routes.
inline constexpr size_t kMaxBasisDimension = 1000;       // For one that keeps a dense basis.
inline constexpr size_t kMaxDesignWork = 1'000'000'000;  // Products, in choosing how to explore.
inline constexpr double kMaxBotWork = 2e10;  // Products, to start or in one round of all lanes.
inline constexpr size_t kMaxResamples = 1'000'000;      // Oracle calls in a round of fpl-gr.
inline constexpr Interval kNoiseRates = {1e-20, 1e20};  // The ε of a perturbed leader.
inline constexpr Interval kCostShapes = {1e-30, 1e30};  // A stated slope or curvature, over C.
inline constexpr double kMaxStepInRadii = 1e6;          // Of ogd, before it projects.

// Sending ahead: as many rounds as fit in kWindowBytes, within these bounds.
inline constexpr size_t kWindowBytes = size_t{2} << 20;
inline constexpr Round kMinWindow = 2;
inline constexpr Round kMaxWindow = 1024;

// Requests.
inline constexpr size_t kMaxSpecBytes = 16'384;
inline constexpr size_t kMaxNameBytes = 200;     // Of a room, a bot or an arm.
inline constexpr size_t kMinSecretBytes = 16;    // Of a seat.
inline constexpr size_t kMaxReasonBytes = 1000;  // Of a bot that declines a game.
inline constexpr size_t kMaxCostFamilies = 16;
inline constexpr size_t kMaxFileBytes = size_t{64} << 20;
inline constexpr size_t kMaxMessageBytes = kMaxFileBytes + (size_t{8} << 20);
inline constexpr size_t kMaxMessageFields = kMaxDimension + 1000;  // A packed array is one.

inline Status CheckFileSize(size_t bytes) {
  if (bytes <= kMaxFileBytes) return {};
  return OverLimit("a file of {} bytes is over the limit of {} MiB; use fewer rows or columns",
                   bytes, kMaxFileBytes >> 20);
}

inline Status CheckColumnCount(size_t columns) {
  if (columns <= kMaxDimension) return {};
  return OverLimit("{} columns are over the limit of {}; use fewer", columns, kMaxDimension);
}

// Refuses a game on which a house bot would seem to hang. `job` is such as "a round"; `fewer` names
// what to use fewer of.
inline Status CheckBotWork(double products, std::string_view job, std::string_view fewer) {
  if (products <= kMaxBotWork) return {};
  return OverLimit("{} would take {:.3g} products, over the limit of {:.3g}; use fewer {}", job,
                   products, kMaxBotWork, fewer);
}

}  // namespace arena
