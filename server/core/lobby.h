#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>

#include "server/core/match.h"
#include "server/core/organiser.h"

namespace arena {

// Pairs guests with house bots or with each other, and keeps the matches until they end.
// Thread-safe. Only AwaitEmpty blocks. The scheduler must be stopped before the lobby is destroyed.
class Lobby {
 public:
  Lobby(Scheduler& scheduler, Ledger& ledger, Quotas& quotas, House house,
        std::shared_ptr<Organiser> organiser = std::make_shared<Organiser>())
      : scheduler_(scheduler),
        ledger_(ledger),
        quotas_(quotas),
        house_(std::move(house)),
        organiser_(std::move(organiser)) {}

  Organiser& organiser() { return *organiser_; }

  // Seats a new guest on `line`, or hands the line to the guest whose secret the request gives.
  // `owner` names the caller's token. `seated` is called, if at all, within this call and before
  // the line is asked to read; otherwise the line gets a refusal or a stored report. If `welcome`
  // is an error, a seat may come back, but a new one is refused with it.
  template <class Side>
  void Join(const LinePtr<Side>& line, const std::string& owner, JoinRequest request,
            const std::function<void(const GuestPtr<Side>&)>& seated, const Status& welcome = {});
  // The line has broken. If its guest waits in a room, the room is freed.
  template <class Side>
  void Leave(const GuestPtr<Side>& guest, const Line<Side>& line);

  // Refuses `team`'s waiting seats with `reason`, and interrupts its matches.
  void EndTeamSessions(const std::string& team, const Error& reason);
  // Refuses all who wait or come later. Matches go on, and their seats may still come back.
  void StopAdmitting();
  // Stops admitting, and interrupts every match.
  void Close();
  // Waits until no match is running, or for `patience`.
  void AwaitEmpty(Duration patience);

  struct Census {
    size_t rooms = 0;
    size_t matches = 0;
    size_t resumable_guests = 0;
  };
  Census Count();

 private:
  // A match in the making.
  struct Pairing {
    Chairs chairs;
    GameRequest game;
    GameRequest defaults;
    std::optional<Spec> house_bot;  // For the chair that has no guest.
    std::set<std::string> teams;
    std::vector<Lease> leases;
    std::optional<Arrangement> terms;  // For a match of a competition.
    uint64_t revocation_count = 0;     // The lobby's, when its guests were last admitted.

    bool against_house() const { return house_bot || (terms && terms->room.empty()); }
  };

  struct Room {
    Pairing pairing;
    Lease lease;
    std::unique_ptr<Timer> timer;  // Ends a wait that a competition arranged.
  };

  // The latest call of EndTeamSessions for a team.
  struct Revocation {
    uint64_t number = 0;  // From 1.
    Error reason;
  };

  template <class Side>
  using GuestsByKey = std::map<std::string, GuestPtr<Side>>;

  // Answers a bot that comes back after its match has ended.
  template <class Side>
  void Recall(const LinePtr<Side>& line, const Party& party);
  template <class Side>
  Status Admit(const GuestPtr<Side>& guest, JoinRequest request, uint64_t revocation_count);
  template <class Side>
  Status Meet(const std::string& room, Pairing arrival);
  void Evict(const std::string& room);
  Result<Lease> TakeQuota(const Pairing& pairing, Resource resource, double amount = 1);
  Status Charge(Pairing& pairing, Resource resource, double amount = 1);
  // Builds and starts the match on another thread, or refuses its guests.
  void Launch(Pairing pairing);
  template <class HouseSide>
  Status Build(Pairing pairing);
  Status Open(MatchFacts facts, Pairing pairing);
  void RefuseAll(const Chairs& chairs, const Error& reason);
  void Forget(const Party& party);
  // Fails if the server is stopping, or a team of `pairing` has lost its access. Needs mutex_.
  Status CheckStillAdmitted(const Pairing& pairing) const;

  Scheduler& scheduler_;
  Ledger& ledger_;
  Quotas& quotas_;
  const House house_;
  const std::shared_ptr<Organiser> organiser_;

  std::mutex mutex_;  // Taken before any guest's.
  std::condition_variable emptied_;
  bool closed_ = false;
  uint64_t revocation_count_ = 0;
  std::map<std::string, Revocation> revocations_;  // By team.
  std::map<std::string, Room> rooms_;
  std::map<std::string, std::shared_ptr<Match>> matches_;
  std::tuple<GuestsByKey<LearnerSide>, GuestsByKey<AdversarySide>> guests_;
};

}  // namespace arena
