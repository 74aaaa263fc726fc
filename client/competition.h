// Entering a competition, and hosting one.
#pragma once

#include <functional>
#include <istream>
#include <string>

#include "client/remote.h"

namespace arena {

struct EntryOptions {
  Endpoint server;
  EntryRequest entrant;
  std::function<void(const Step&)> on_step;  // When the step changes, and before a retry.
  // Plays one match with this Join, by PlayLearner or PlayAdversary.
  std::function<Result<Report>(const JoinRequest&)> play;
};

// Plays what the server assigns until the entry is done. After a restart or a stall of the server,
// and after a match that it refused for capacity, interrupted or could not store, it asks again.
// Fails if the bot does not qualify, which costs no entry. A later forfeit counts, and the entry
// goes on.
Status PlayEntry(const EntryOptions& options);

// Needs an admin's invite. competition.proto lists the verbs.
Result<std::string> HostCompetition(const Endpoint& server, const HostAct& act);

struct SealRequest {
  std::string team;
  Seat seat = Seat::kLearner;
  std::string bot;
  std::string image;  // Its digest.
  std::string phase;  // By default, the first sealed one that has not closed.
};

// Needs an admin's invite. Uploads an archive that holds no tag, and returns a line for the host.
Result<std::string> SealEntry(const Endpoint& server, const SealRequest& entry,
                              std::istream& archive);

}  // namespace arena
