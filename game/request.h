#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "game/base/numbers.h"
#include "game/base/spec.h"
#include "game/clock.h"

namespace arena {

enum class FeedbackKind { kBandit, kFull, kSemiBandit, kOneBit };

std::string_view Name(FeedbackKind feedback);
Result<FeedbackKind> ParseFeedback(std::string_view name);

// What one party asks of a match. Whatever it leaves out is open, down to single keys of a spec.
struct GameRequest {
  std::optional<Spec> space;
  std::vector<Spec> costs;
  std::optional<FeedbackKind> feedback;
  std::optional<bool> oblivious;
  std::optional<Round> rounds;
  std::optional<size_t> lanes;
  std::optional<Duration> startup_time;
  std::optional<Duration> move_time;
  std::optional<Duration> bank;
  std::optional<Duration> return_time;
  std::optional<bool> record;

  // These are no part of the public game: no bot learns them before the result.
  std::optional<uint64_t> seed;
  std::vector<std::string> labels;  // Names of the space's coordinates, such as a table's columns.
  std::string file_summary;         // What a built-in adversary has read. It is never stored.
};

// All that either request states, whichever comes first. Fails where they state different things.
Result<GameRequest> Merge(GameRequest a, const GameRequest& b);

// `request`, with what it leaves open taken from `defaults`.
GameRequest FillFrom(GameRequest request, const GameRequest& defaults);

}  // namespace arena
