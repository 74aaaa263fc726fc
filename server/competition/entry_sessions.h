#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "game/clock.h"
#include "server/store/competition_store.h"

namespace arena {

// Decides each remote entry's EntryStatus. One thread at a time.
//
// A session lasts from a bot's first request until it falls silent or its phase closes. The entry
// is then excused if the server was at fault:
// - a bot that fell silent is excused if it has finished no match since the server's last fault;
// - a bot that the deadline cut off is excused by any fault or delay in the session, since each
// cost
//   it time, and by one just before the session, which it may have been waiting out.
// A bot that keeps asking and does not join the match that it is offered loses either excuse.
class EntrySessions {
 public:
  // The entry's bot has asked for a match. Begins a session unless there is one.
  void RecordContact(const EntryRecord& entry, Instant now);
  // These five ignore an entry that has no session.
  void RecordOffer(const std::string& entry_id, Instant now);
  void RecordClaim(const std::string& entry_id);
  void RecordFault(const std::string& entry_id);
  void RecordDelay(const std::string& entry_id);
  void RecordResult(const std::string& entry_id);
  // The server has held every bot up until `now`. After an outage, a bot may have given up.
  void RecordStall(Instant now);
  void RecordOutage(Instant now);

  // Ends the sessions that are over, but none of an entry for which `is_playing` returns true.
  void EndSessions(Instant now, const std::function<bool(const std::string& entry_id)>& is_playing,
                   const std::function<bool(const std::string& phase)>& is_past_deadline);

  // The statuses that have changed and are yet to be stored, by entry.
  const std::map<std::string, EntryStatus>& unstored_statuses() const { return unstored_statuses_; }
  void MarkStored(const std::string& entry_id, EntryStatus status);
  bool HasSession(const std::string& phase) const;

 private:
  struct Session {
    std::string phase;
    Instant last_contact;
    std::optional<Instant> unclaimed_since;  // The first offer of a match that it has yet to join.
    bool delayed = false;
    bool unrecovered = false;  // No match has finished since the last fault.
  };

  std::optional<Instant> last_stall_;
  std::map<std::string, Session> sessions_;  // By entry.
  std::map<std::string, EntryStatus> unstored_statuses_;
};

}  // namespace arena
