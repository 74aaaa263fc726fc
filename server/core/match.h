#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "game/referee.h"
#include "server/core/guest.h"
#include "server/core/house.h"
#include "server/core/mailbox.h"
#include "server/core/quotas.h"

namespace arena {

// One side of a match.
template <class Side>
struct Chair {
  ContestantPtr<Side> contestant;  // Who moves now: after a forfeit, the stand-in.
  GuestPtr<Side> guest;            // Who is owed the result. Null for a house bot.
  bool unacknowledged = false;
};

using Chairs = std::tuple<Chair<LearnerSide>, Chair<AdversarySide>>;

// Drives one referee: it stamps each message with its arrival, and passes on what the referee says.
// It holds no rule. Every method is thread-safe and never blocks.
class Match : public std::enable_shared_from_this<Match> {
 public:
  struct Setup {
    MatchFacts facts;
    std::unique_ptr<MatchRecord> record;
    std::function<void(const Report&)> on_stored;  // Called, if given, before any guest is told.
    std::function<void()> on_declined;             // Likewise, if a seat calls the match off.
    Chairs chairs;
    bool binding = false;  // Whether declining it is leaving it.
    // Given back before the guests hear of the end, so that they can play again at once.
    std::vector<Lease> leases;
    // Called once, after the guests have had their report or refusal.
    std::function<void()> on_end;
  };

  // `scheduler` and `house` must outlive the match.
  Match(Scheduler& scheduler, const House& house, Setup setup);

  const Game& game() const { return setup_.facts.game; }
  const std::set<std::string>& teams() const { return setup_.facts.teams; }
  // For its remote seats, which have supplied each of those files or may see it.
  std::string GetFileSummary() const;
  // Whether it takes no more moves.
  bool ended() const { return ended_; }

  void Start();
  void Interrupt(std::string reason);

  // Messages from a contestant. Each is acknowledged, and ignored if `from` has lost its seat.
  template <class Side>
  void Offer(ContestantPtr<Side> from, Round round, typename Side::Move move);
  template <class Side>
  void Offer(ContestantPtr<Side> from, Batch<Side> batch);
  template <class Side>
  void Fail(ContestantPtr<Side> from, Fault fault);
  // Calls the match off if `from` has made no move yet and is not bound; else it is leaving.
  template <class Side>
  void Decline(ContestantPtr<Side> from, std::string_view reason);

  // Tells the referee whether `who` is present now. Asking late keeps two changes from crossing.
  template <class Side>
  void CheckPresence(ContestantPtr<Side> who);

 private:
  // Runs `input` in the mailbox unless the match has ended, and then plays all that can be played.
  // An exception ends the match as interrupted.
  template <class Input>
  void Feed(Input input);
  template <class Side, class Input>
  void FeedFrom(ContestantPtr<Side> from, Input input);

  // The rest runs in the mailbox.
  void PlayOn();
  template <class Side>
  void Acknowledge();
  template <class Side>
  bool AwaitsNews();
  bool RecordIsReady();
  void Announce(const Forfeit& forfeit);
  template <class Side>
  void Replace(const Forfeit& forfeit);
  void WatchClocks(bool acknowledgement_waits);
  void OnTimer(Instant now);
  void RecordActivity();
  std::optional<Instant> GetIdleDeadline() const;
  // Sets ended_, and runs `finish` on `pool`.
  void FinishOn(Pool pool, Task finish);
  // These run on a pool that may block, once ended_ is set.
  void Settle();
  void StoreResult(Report report);
  void CallOff(const Error& reason);
  template <class Farewell>
  void End(Farewell farewell);

  template <class Side>
  Chair<Side>& chair() {
    return std::get<Chair<Side>>(setup_.chairs);
  }

  Scheduler& scheduler_;
  const House& house_;
  Setup setup_;
  std::shared_ptr<Mailbox> mailbox_;

  Task wake_;

  Referee referee_;
  size_t forfeits_announced_ = 0;
  std::optional<Duration> first_round_uptime_;
  Instant last_activity_;  // The last round, or change of a seat's connection.
  bool attended_ = true;   // Whether any remote seat is connected.
  std::unique_ptr<Timer> timer_;
  Instant timer_due_;
  std::atomic<bool> ended_ = false;  // From then on, only the task that ends the match touches it.
};

}  // namespace arena
