// Reading a server's ended matches. An error from `take` ends the call, and is returned.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "client/endpoint.h"
#include "proto/bot_log.h"
#include "proto/messages.h"

namespace arena {

// The newest first: at most `limit` of them, or all for 0.
Status ListResults(const Endpoint& server, uint64_t limit,
                   const std::function<Status(const Report&)>& take);

// The transcript's bytes, piece by piece.
Status ExportTranscript(const Endpoint& server, const std::string& id,
                        const std::function<Status(std::string_view)>& take);

// The logs of the caller's sealed bots in a match.
Result<std::vector<BotLog>> ReadBotLogs(const Endpoint& server, const std::string& id);

}  // namespace arena
