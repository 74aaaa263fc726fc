#include "server/competition/entry_sessions.h"

#include <algorithm>

#include "server/limits.h"

namespace arena {

// An entry that is stored as active without a session was playing when the server last stopped.
void EntrySessions::RecordContact(const EntryRecord& entry, Instant now) {
  const auto [session, is_new] = sessions_.try_emplace(entry.id, Session{entry.phase});
  session->second.last_contact = now;
  if (!is_new) return;
  session->second.delayed = last_stall_ && now - *last_stall_ < kEntrySessionTimeout;
  EntryStatus& status = unstored_statuses_.try_emplace(entry.id, entry.status).first->second;
  if (std::exchange(status, EntryStatus::kActive) != EntryStatus::kIdle) RecordFault(entry.id);
}

void EntrySessions::RecordOffer(const std::string& entry_id, Instant now) {
  const auto found = sessions_.find(entry_id);
  if (found == sessions_.end()) return;
  Session& session = found->second;
  if (!session.unclaimed_since) session.unclaimed_since = now;
  if (now - *session.unclaimed_since > kEntrySessionTimeout)
    session.delayed = session.unrecovered = false;
}

void EntrySessions::RecordClaim(const std::string& entry_id) {
  if (const auto found = sessions_.find(entry_id); found != sessions_.end())
    found->second.unclaimed_since.reset();
}

void EntrySessions::RecordFault(const std::string& entry_id) {
  if (const auto found = sessions_.find(entry_id); found != sessions_.end())
    found->second.delayed = found->second.unrecovered = true;
}

void EntrySessions::RecordDelay(const std::string& entry_id) {
  if (const auto found = sessions_.find(entry_id); found != sessions_.end())
    found->second.delayed = true;
}

void EntrySessions::RecordResult(const std::string& entry_id) {
  if (const auto found = sessions_.find(entry_id); found != sessions_.end())
    found->second.unrecovered = false;
}

void EntrySessions::RecordStall(Instant now) {
  last_stall_ = now;
  for (auto& [entry_id, session] : sessions_) session.delayed = true;
}

void EntrySessions::RecordOutage(Instant now) {
  last_stall_ = now;
  for (const auto& [entry_id, session] : sessions_) RecordFault(entry_id);
}

void EntrySessions::EndSessions(
    Instant now, const std::function<bool(const std::string& entry_id)>& is_playing,
    const std::function<bool(const std::string& phase)>& is_past_deadline) {
  for (auto next = sessions_.begin(); next != sessions_.end();) {
    const auto current = next++;
    auto& [entry_id, session] = *current;
    const bool cut_off = is_past_deadline(session.phase);
    if (is_playing(entry_id)) {
      session.last_contact = now;
    } else if (cut_off || now - session.last_contact > kEntrySessionTimeout) {
      const bool excused = cut_off ? session.delayed : session.unrecovered;
      unstored_statuses_[entry_id] = excused ? EntryStatus::kExcused : EntryStatus::kIdle;
      sessions_.erase(current);
    }
  }
}

void EntrySessions::MarkStored(const std::string& entry_id, EntryStatus status) {
  const auto found = unstored_statuses_.find(entry_id);
  if (found != unstored_statuses_.end() && found->second == status) unstored_statuses_.erase(found);
}

bool EntrySessions::HasSession(const std::string& phase) const {
  return std::ranges::any_of(sessions_,
                             [&](const auto& pair) { return pair.second.phase == phase; });
}

}  // namespace arena
