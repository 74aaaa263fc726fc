#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <string>

#include "server/competition/competition.h"

namespace arena {

class Access;

// The host's commands: changes to teams and their invites, and voiding matches. Thread-safe. Its
// methods block. What it is given must outlive it.
class Administration {
 public:
  // Ends a team's streams, rooms and matches, with an error for its bots.
  using EndSessions = std::function<void(const std::string& team, const Error& reason)>;

  Administration(Competition& competition, Access& access, std::filesystem::path invite_directory,
                 EndSessions end_sessions)
      : competition_(competition),
        access_(access),
        invite_directory_(std::move(invite_directory)),
        end_sessions_(std::move(end_sessions)) {}

  Competition& competition() { return competition_; }

  // Adds the roster's new teams and writes their invites, and removes the teams that have left the
  // roster. Needs Access::Announce.
  Status ApplyRoster();
  // Does and logs what a host asks. Returns the team's new invite for `add`, and otherwise "".
  Result<std::string> ApplyAct(HostAct act);

 private:
  Result<std::string> AddTeam(const HostAct& act, bool exists);

  Competition& competition_;
  Access& access_;
  const std::filesystem::path invite_directory_;
  const EndSessions end_sessions_;
  std::mutex mutex_;  // Held from checking an act until it is stored.
};

}  // namespace arena
