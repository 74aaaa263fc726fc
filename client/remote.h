// Playing on a server.
#pragma once

#include <functional>

#include "client/endpoint.h"
#include "game/bots.h"
#include "proto/messages.h"

namespace arena {

struct PlayOptions {
  Endpoint server;
  JoinRequest join;
  // Seeds the bot itself. The default is join.game.seed, or else a fresh one. It is in the report.
  std::optional<uint64_t> bot_seed;

  std::function<void()> on_waiting;
  std::function<void(const Game&)> on_start;
  std::function<void(Round played)> on_round;
  std::function<void(const Forfeit&)> on_forfeit;  // This seat's own. The report comes later.
  // Before `on_start`: a line for each file of the match that the server has read, or "".
  std::function<void(const std::string&)> on_file_summary;
};

// Begins the error message of a competition match whose server stayed unreachable.
inline constexpr std::string_view kResultUnknown =
    "the match may have counted, so check `arena results`";

// Each plays one match, and calls the bot and the callbacks on this thread. It reconnects if the
// connection breaks, even while the bot computes. A forfeit is in the report; an error is a
// refusal, or a server that cannot be reached. An exception from the bot gives the match up, and
// passes through.
Result<Report> PlayLearner(const LearnerFactory& factory, const PlayOptions& options);
Result<Report> PlayAdversary(const AdversaryFactory& factory, const PlayOptions& options);

}  // namespace arena
