#include "server/core/lobby.h"

#include <spdlog/spdlog.h>

#include "client/entropy.h"
#include "game/limits.h"
#include "server/core/catch_exceptions.h"
#include "server/core/house_seat.h"
#include "server/core/memory_estimate.h"
#include "server/limits.h"

namespace arena {
namespace {

// It names no team, since a league's opponent reads it too.
constexpr const char* kAccessEnded = "the host has ended a seat's access";

Error ShuttingDown() { return Unavailable("the server is shutting down"); }

// The owner is part of the key, so that even a stolen secret opens no seat to another token.
std::string SeatKey(const std::string& owner, Seat seat, const std::string& secret) {
  return secret.empty()
             ? ""
             : DigestHex(fmt::format("{} {} {}{}", Name(seat), owner.size(), owner, secret));
}

template <class Side>
using OtherSide = std::conditional_t<Side::kSeat == Seat::kLearner, AdversarySide, LearnerSide>;

void LogRefusal(const Arrangement& terms, const Error& reason) {
  spdlog::warn("a {} match of the phase {} was refused, at no cost to its entry: {}",
               Name(terms.fixture.kind), Quote(terms.fixture.phase), reason.message);
}

}  // namespace

template <class Side>
void Lobby::Join(const LinePtr<Side>& line, const std::string& owner, JoinRequest request,
                 const std::function<void(const GuestPtr<Side>&)>& seated, const Status& welcome) {
  const Party party = {.name = request.name.empty() ? "remote" : request.name,
                       .owner = owner,
                       .seat_key = SeatKey(owner, Side::kSeat, request.secret)};
  GuestPtr<Side> guest;
  bool arriving = false;
  uint64_t revocation_count = 0;
  {
    const std::lock_guard lock(mutex_);
    revocation_count = revocation_count_;
    auto& guests = std::get<GuestsByKey<Side>>(guests_);
    if (const auto found = guests.find(party.seat_key); found != guests.end()) {
      guest = found->second;
    } else if (!request.heard) {
      if (!welcome.ok()) return line->Refuse(welcome.error());
      arriving = true;
      guest = std::make_shared<Guest<Side>>(party, line);
      if (!party.seat_key.empty()) guests.emplace(party.seat_key, guest);
    }
  }
  if (guest) seated(guest);
  if (!arriving) {
    if (!guest || !guest->Attach(line, request.heard)) Recall(line, party);
    return;
  }
  const Status admitted =
      CatchExceptions([&] { return Admit(guest, std::move(request), revocation_count); });
  if (admitted.ok()) return;
  Forget(party);
  guest->Refuse(admitted.error());
}

template <class Side>
void Lobby::Recall(const LinePtr<Side>& line, const Party& party) {
  const Error unknown = {ErrorCode::kNotFound, "no seat has this secret"};
  if (party.seat_key.empty()) return line->Refuse(unknown);
  scheduler_.Post(Pool::kSlow, {party.owner}, [this, line, seat_key = party.seat_key, unknown] {
    const Result<std::optional<Report>> report = ledger_.FindBySeatKey(seat_key);
    if (!report.ok()) return line->Refuse(report.error());
    *report ? line->Conclude(**report) : line->Refuse(unknown);
  });
}

template <class Side>
Status Lobby::Admit(const GuestPtr<Side>& guest, JoinRequest request, uint64_t revocation_count) {
  ARENA_TRY(Game::CheckOpen(FillFrom(request.game, request.defaults)));
  Pairing pairing{.teams = {guest->party().owner}, .revocation_count = revocation_count};
  std::get<Chair<Side>>(pairing.chairs) = {.contestant = guest, .guest = guest};
  if (request.entry.empty()) {
    ARENA_TRY(Charge(pairing, Resource::kAttachments, AttachedBytes(request)));
    pairing.game = std::move(request.game);
    pairing.defaults = std::move(request.defaults);
    pairing.house_bot = std::move(request.against);
  } else {
    pairing.terms = ARENA_TRY(organiser_->Claim(guest->party().owner, Side::kSeat, request.entry));
    pairing.leases.push_back(std::move(pairing.terms->lease));
    pairing.game = pairing.terms->game;
    request.room = pairing.terms->room;
  }
  if (pairing.against_house()) {
    const std::lock_guard lock(mutex_);
    ARENA_TRY(CheckStillAdmitted(pairing));
    if (!pairing.terms) ARENA_TRY(Charge(pairing, Resource::kMatches));
    Launch(std::move(pairing));
    return {};
  }
  if (request.room.empty()) return Invalid("name a house bot to play against, or a room");
  return Meet<Side>(request.room, std::move(pairing)).In("room " + Quote(request.room));
}

template <class Side>
Status Lobby::Meet(const std::string& room, Pairing arrival) {
  const std::lock_guard lock(mutex_);
  ARENA_TRY(CheckStillAdmitted(arrival));
  const auto found = rooms_.find(room);
  if (found == rooms_.end()) {
    Lease lease = ARENA_TRY(TakeQuota(arrival, Resource::kRooms));
    std::get<Chair<Side>>(arrival.chairs).guest->Wait(room);
    std::unique_ptr<Timer> timer;
    if (arrival.terms)
      timer = scheduler_.At(scheduler_.Now() + kMeetingTime, [this, room] { Evict(room); });
    rooms_.emplace(room, Room{std::move(arrival), std::move(lease), std::move(timer)});
    return {};
  }
  const Pairing& waiting = found->second.pairing;
  const auto& opponent = std::get<Chair<OtherSide<Side>>>(waiting.chairs);
  if (!opponent.guest) return Invalid("another {} is already waiting there", Name(Side::kSeat));
  if (waiting.terms.has_value() != arrival.terms.has_value()) return Invalid("it is reserved");

  // The adversary's wishes come first, so that the order of arrival never matters.
  const Pairing& first = Side::kSeat == Seat::kAdversary ? arrival : waiting;
  const Pairing& second = Side::kSeat == Seat::kAdversary ? waiting : arrival;
  // A transcript gives every cost to the learner's team, so it takes the adversary's consent.
  const bool may_record = first.teams == second.teams ||
                          first.game.record.value_or(first.defaults.record.value_or(false));
  if (!may_record && second.game.record.value_or(false)) {
    return Invalid(
        "the learner asks for --record, which would give its team every cost; the adversary must "
        "ask for --record too");
  }
  arrival.game = ARENA_TRY(Merge(first.game, second.game));
  arrival.defaults = FillFrom(first.defaults, second.defaults);
  if (!may_record) arrival.game.record = false;
  arrival.revocation_count = revocation_count_;
  std::get<Chair<OtherSide<Side>>>(arrival.chairs) = opponent;
  arrival.teams.insert(opponent.guest->party().owner);
  arrival.leases.insert(arrival.leases.end(), waiting.leases.begin(), waiting.leases.end());
  if (!arrival.terms) ARENA_TRY(Charge(arrival, Resource::kMatches));
  rooms_.erase(found);
  Launch(std::move(arrival));
  return {};
}

template <class Side>
void Lobby::Leave(const GuestPtr<Side>& guest, const Line<Side>& line) {
  guest->Lose(line);
  const std::lock_guard lock(mutex_);
  const auto found = rooms_.find(guest->room());
  if (found == rooms_.end() || std::get<Chair<Side>>(found->second.pairing.chairs).guest != guest)
    return;
  if (!guest->DismissIfAbsent()) return;
  std::get<GuestsByKey<Side>>(guests_).erase(guest->party().seat_key);
  if (const auto& terms = found->second.pairing.terms) terms->on_withdrawn();
  rooms_.erase(found);
}

void Lobby::Evict(const std::string& room) {
  std::unique_lock lock(mutex_);
  const auto evicted = rooms_.extract(room);
  lock.unlock();
  if (!evicted) return;
  const Pairing& pairing = evicted.mapped().pairing;
  if (pairing.terms) pairing.terms->on_withdrawn();
  RefuseAll(pairing.chairs, Unavailable("the opponent did not come"));
}

Result<Lease> Lobby::TakeQuota(const Pairing& pairing, Resource resource, double amount) {
  if (!pairing.terms) return quotas_.Take(resource, pairing.teams, amount);
  Result<Lease> lease = quotas_.TakeReserved(resource, amount);
  if (!lease.ok()) LogRefusal(*pairing.terms, lease.error());
  return lease;
}

Status Lobby::Charge(Pairing& pairing, Resource resource, double amount) {
  pairing.leases.push_back(ARENA_TRY(TakeQuota(pairing, resource, amount)));
  return {};
}

Status Lobby::CheckStillAdmitted(const Pairing& pairing) const {
  if (closed_) return ShuttingDown();
  for (const std::string& team : pairing.teams) {
    const auto found = revocations_.find(team);
    if (found != revocations_.end() && found->second.number > pairing.revocation_count)
      return found->second.reason;
  }
  return {};
}

void Lobby::Launch(Pairing pairing) {
  const Pool pool = pairing.against_house() ? Pool::kHouse : Pool::kSlow;
  const Tenant tenant = MakeTenant(pairing.teams, /*reserved=*/pairing.terms.has_value());
  scheduler_.Post(pool, tenant, [this, pairing = std::move(pairing)]() mutable {
    const Chairs chairs = pairing.chairs;
    const Status built = CatchExceptions([&] {
      return std::get<Chair<LearnerSide>>(chairs).guest ? Build<AdversarySide>(std::move(pairing))
                                                        : Build<LearnerSide>(std::move(pairing));
    });
    if (!built.ok()) RefuseAll(chairs, built.error());
  });
}

template <class HouseSide>
Status Lobby::Build(Pairing pairing) {
  GameRequest& request = pairing.game;
  typename HouseSide::Factory factory;
  if (pairing.house_bot) factory = ARENA_TRY(house_.Hire<HouseSide>(*pairing.house_bot, request));
  Party house_party;
  MatchFacts facts = {.id = FreshMatchId()};
  if (pairing.terms) {
    // Charged here and not on arrival, so that a refusal reaches both seats of a league match.
    ARENA_TRY(Charge(pairing, Resource::kMatches));
    factory = std::get<typename HouseSide::Factory>(pairing.terms->house);
    house_party.name = pairing.terms->house_name;
    if (!pairing.terms->id.empty()) facts.id = pairing.terms->id;
    facts.key = pairing.terms->key;
    facts.fixture = pairing.terms->fixture;
    facts.storage_charged = pairing.terms->storage_charged;
  } else {
    request = FillFrom(FillFrom(std::move(request), pairing.defaults), {.seed = FreshSeed()});
    facts.key = Key::FromSeed(*request.seed);
  }
  facts.game = ARENA_TRY(Game::From(request));
  facts.request = std::move(request);
  facts.teams = pairing.teams;
  BuiltinBots bots = {.seat = HouseSide::kSeat};
  if (pairing.house_bot) bots.specs = {&*pairing.house_bot, 1};
  if (pairing.terms) bots.specs = pairing.terms->house_specs;
  const double memory_bytes = ARENA_TRY(EstimateMatchBytes(facts.game, facts.request.labels, bots));
  ARENA_TRY(Charge(pairing, Resource::kMemory, memory_bytes));
  ARENA_TRY(Charge(pairing, Resource::kDisk, ledger_.DiskBytes(facts.game)));
  if (pairing.house_bot) house_party.name = Printable(pairing.house_bot->ToString(), kMaxNameBytes);
  if (pairing.against_house()) {
    std::get<Chair<HouseSide>>(pairing.chairs).contestant =
        ARENA_TRY(SeatHouseBot<HouseSide>(scheduler_, factory, facts));
  }
  const auto& [learner, adversary] = pairing.chairs;
  facts.learner = learner.guest ? learner.guest->party() : house_party;
  facts.adversary = adversary.guest ? adversary.guest->party() : house_party;
  return Open(std::move(facts), std::move(pairing));
}

Status Lobby::Open(MatchFacts facts, Pairing pairing) {
  const std::string id = facts.id;
  Match::Setup setup = {.chairs = std::move(pairing.chairs), .leases = std::move(pairing.leases)};
  if (pairing.terms) {
    setup.on_stored = pairing.terms->on_stored;
    setup.on_declined = pairing.terms->on_withdrawn;
    setup.binding = pairing.terms->binding;
  }
  Result<std::unique_ptr<MatchRecord>> record = ledger_.Open(facts);
  if (!record.ok() && pairing.terms) {
    record.error().code == ErrorCode::kDenied ? pairing.terms->on_withdrawn()
                                              : LogRefusal(*pairing.terms, record.error());
  }
  setup.record = ARENA_TRY(std::move(record));
  setup.on_end = [this, id, learner = facts.learner, adversary = facts.adversary] {
    Forget(learner);
    Forget(adversary);
    const std::lock_guard lock(mutex_);
    matches_.erase(id);
    emptied_.notify_all();
  };
  setup.facts = std::move(facts);
  const auto match = std::make_shared<Match>(scheduler_, house_, std::move(setup));
  const std::lock_guard lock(mutex_);
  matches_.emplace(id, match);
  // A mailbox's first tasks never run on the caller's thread.
  match->Start();
  if (!CheckStillAdmitted(pairing).ok())
    match->Interrupt(closed_ ? ShuttingDown().message : kAccessEnded);
  return {};
}

void Lobby::RefuseAll(const Chairs& chairs, const Error& reason) {
  const auto refuse = [&](const auto& guest) {
    if (!guest) return;
    Forget(guest->party());
    guest->Refuse(reason);
  };
  refuse(std::get<Chair<LearnerSide>>(chairs).guest);
  refuse(std::get<Chair<AdversarySide>>(chairs).guest);
}

// A seat key holds its side, so it is in one of the maps at most.
void Lobby::Forget(const Party& party) {
  const std::lock_guard lock(mutex_);
  std::apply([&](auto&... guests) { (guests.erase(party.seat_key), ...); }, guests_);
}

Lobby::Census Lobby::Count() {
  const std::lock_guard lock(mutex_);
  return {rooms_.size(), matches_.size(),
          std::get<0>(guests_).size() + std::get<1>(guests_).size()};
}

void Lobby::EndTeamSessions(const std::string& team, const Error& reason) {
  std::vector<Room> rooms;
  std::vector<std::shared_ptr<Match>> matches;
  {
    const std::lock_guard lock(mutex_);
    revocations_[team] = {++revocation_count_, reason};
    for (auto room = rooms_.begin(); room != rooms_.end();) {
      const auto current = room++;
      if (current->second.pairing.teams.contains(team))
        rooms.push_back(std::move(rooms_.extract(current).mapped()));
    }
    for (const auto& [id, match] : matches_) {
      if (match->teams().contains(team)) matches.push_back(match);
    }
  }
  for (const Room& room : rooms) RefuseAll(room.pairing.chairs, reason);
  for (const auto& match : matches) match->Interrupt(kAccessEnded);
}

void Lobby::StopAdmitting() {
  std::unique_lock lock(mutex_);
  closed_ = true;
  const auto rooms = std::exchange(rooms_, {});
  lock.unlock();
  for (const auto& [name, room] : rooms) RefuseAll(room.pairing.chairs, ShuttingDown());
}

void Lobby::Close() {
  StopAdmitting();
  std::unique_lock lock(mutex_);
  const auto matches = matches_;
  lock.unlock();
  for (const auto& [id, match] : matches) match->Interrupt(ShuttingDown().message);
}

void Lobby::AwaitEmpty(Duration patience) {
  std::unique_lock lock(mutex_);
  emptied_.wait_for(lock, patience, [this] { return matches_.empty(); });
}

template void Lobby::Join(const LinePtr<LearnerSide>&, const std::string&, JoinRequest,
                          const std::function<void(const GuestPtr<LearnerSide>&)>&, const Status&);
template void Lobby::Leave(const GuestPtr<LearnerSide>&, const Line<LearnerSide>&);
template void Lobby::Join(const LinePtr<AdversarySide>&, const std::string&, JoinRequest,
                          const std::function<void(const GuestPtr<AdversarySide>&)>&,
                          const Status&);
template void Lobby::Leave(const GuestPtr<AdversarySide>&, const Line<AdversarySide>&);

}  // namespace arena
