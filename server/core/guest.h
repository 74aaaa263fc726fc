#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "server/core/contestant.h"
#include "server/core/ledger.h"
#include "server/core/line.h"

namespace arena {

// A remote bot in its seat. It outlasts its connections: a new line replaces the old one and is
// sent what the bot missed, so the lobby and the match never deal with more than one guest.
// Thread-safe.
template <class Side>
class Guest final : public Contestant<Side>, public std::enable_shared_from_this<Guest<Side>> {
 public:
  // A guest whose party has no seat key cannot come back.
  Guest(Party party, LinePtr<Side> line) : party_(std::move(party)), line_(std::move(line)) {}

  const Party& party() const { return party_; }

  // From the lobby. `heard` is the round of the last news that the bot got, or 0 for the start
  // alone, or nothing. False if the guest has already been dismissed.
  bool Attach(LinePtr<Side> line, std::optional<Round> heard);
  void Wait(std::string room);
  // Empty unless it has waited in one.
  std::string room();

  // From a line. Each is ignored if that line has been replaced.
  void Offer(const Line<Side>& from, Round round, typename Side::Move move);
  void Offer(const Line<Side>& from, Batch<Side> batch);
  void Fail(const Line<Side>& from, Fault fault);
  void Decline(const Line<Side>& from, std::string_view reason);
  void Lose(const Line<Side>& from);

  // From whoever runs a sealed bot. Each is ignored unless the match is under way.
  void Abandon(Fault fault);
  void Interrupt(std::string reason);

  // From the match.
  void Begin(const std::shared_ptr<Match>& match) override;
  void Hear(const typename Side::News& news) override;
  void Acknowledge() override;
  bool present() override;
  void Expel(const Forfeit& forfeit);

  // One of these dismisses the guest, last.
  bool DismissIfAbsent();
  void Conclude(const Report& report);
  void Refuse(const Error& reason);

 private:
  bool resumable() const { return !party_.seat_key.empty(); }
  // The match that a message from this line goes to, which then owes an acknowledgement; or null.
  std::shared_ptr<Match> Route(const Line<Side>& from, std::span<const Round> rounds = {});
  std::shared_ptr<Match> CurrentMatch();
  void ReportAbsence(Match& match);
  LinePtr<Side> Dismiss();
  // These need the lock.
  Status Replay(Line<Side>& line, std::optional<Round> heard);
  void ReadOn();

  const Party party_;

  std::mutex mutex_;     // Never held while calling the match, which may call back on this thread.
  LinePtr<Side> line_;   // Null once the guest is dismissed.
  bool silent_ = false;  // Nothing more will come on it.
  std::string room_;
  std::shared_ptr<Match> match_;
  Round window_ = 0;
  Round next_round_ = 1;  // Every earlier move has gone to the match.
  bool awaiting_acknowledgement_ = false;
  std::deque<typename Side::News> recent_;  // A bot that keeps to the window can miss no more.
  Round forgotten_ = 0;                     // The round of the last news to leave recent_.
  std::optional<Forfeit> forfeit_;
};

template <class Side>
using GuestPtr = std::shared_ptr<Guest<Side>>;

}  // namespace arena
