#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/competition/book.h"
#include "server/core/organiser.h"

namespace arena {

// Decides what each entry plays next, and keeps any slot from being played twice at once. It holds
// nothing that must outlive a restart. One thread at a time.
//
// An entry plays its qualifiers, then the panel, and then, in a league, each other team's entry
// that is asking for a match at the same time. So an absent or busy bot keeps nobody waiting.
class Schedule {
 public:
  // A claimed match whose result is not yet in the book. Its entries can claim no other.
  struct Attempt {
    std::string match_id;
    std::string phase;
    Slot slot;
    std::weak_ptr<const void> lease;
    bool withdrawn = false;  // Whether a seat, and not the server, kept it from being played.
  };

  Step Next(const Book& book, const Phase& phase, const EntryRecord& entry, Instant now);
  // The terms of the match that Next last offered, with fresh randomness. They lack the callbacks.
  Result<Arrangement> Claim(const Book& book, const Phase& phase, const EntryRecord& entry,
                            Instant now);

  void MarkWithdrawn(const std::string& match_id);
  // The attempts that are over. Whether each has a result is known only to the database.
  std::vector<Attempt> GetUnresolvedAttempts() const;
  void EndAttempt(const std::string& match_id);
  // Lets pairs that kept failing to meet try again.
  void ResetOffers() { offer_counts_.clear(); }

  bool HasAttempt(const std::string& entry_id) const;
  // The entries that have an attempt in `phase`.
  std::set<std::string> GetPlayingEntries(const Phase& phase) const;

 private:
  // Two entries that have been offered a league match.
  struct Meeting {
    Slot slot;
    const ContestGame* game;
    Instant offered;
    std::string room;
    std::string match_id;  // Empty until a seat has claimed it.
  };

  struct Presence {
    Instant asked;  // When it last asked for a league match, and got none.
    Instant idle_since;
    Instant next_qualifier;  // The earliest time for one, once they are throttled.
    std::string match_id;    // Of the last attempt that it claimed.
    std::shared_ptr<Meeting> meeting;
  };

  Step NextInLeague(const Book& book, const Phase& phase, const EntryRecord& entry, Instant now);
  bool Free(Presence& presence, Instant now);
  Result<Arrangement> BeginAttempt(const Phase& phase, const ContestGame& game, const Slot& slot);
  Result<Arrangement> ClaimMeeting(const Book& book, const Phase& phase, Presence& presence);

  std::map<std::string, Presence> presence_;  // By entry.
  std::map<std::string, Attempt> attempts_;   // By match.
  std::map<Slot, int> offer_counts_;  // Since the slot's last attempt that was not withdrawn.
};

}  // namespace arena
