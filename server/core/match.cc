#include "server/core/match.h"

#include <algorithm>

#include "game/base/text.h"
#include "game/formats/file_summary.h"
#include "game/limits.h"
#include "server/core/catch_exceptions.h"
#include "server/core/house_seat.h"
#include "server/limits.h"
#include "server/log/match_log.h"

namespace arena {
namespace {

constexpr std::chrono::milliseconds kAcknowledgementDelay{100};

}  // namespace

Match::Match(Scheduler& scheduler, const House& house, Setup setup)
    : scheduler_(scheduler),
      house_(house),
      setup_(std::move(setup)),
      mailbox_(std::make_shared<Mailbox>(scheduler, Pool::kReferee, setup_.facts.tenant())),
      referee_(setup_.facts.game, setup_.facts.key, setup_.facts.learner.occupant(),
               setup_.facts.adversary.occupant()) {}

template <class Input>
void Match::Feed(Input input) {
  mailbox_->Post([this, self = shared_from_this(), input = std::move(input)]() mutable {
    const Status status = CatchExceptions([&] {
      if (!ended_) input();
      if (!ended_) PlayOn();
    });
    if (status.ok()) return;
    // The referee may be halfway through a round, so no score is taken from it.
    FinishOn(Pool::kSlow,
             [this, status] { StoreResult(setup_.facts.Unplayed(status.error().message)); });
  });
}

template <class Side, class Input>
void Match::FeedFrom(ContestantPtr<Side> from, Input input) {
  Feed([this, from = std::move(from), input = std::move(input)]() mutable {
    if (from != chair<Side>().contestant) return from->Acknowledge();
    chair<Side>().unacknowledged = true;
    input();
  });
}

std::string Match::GetFileSummary() const { return DescribeFiles(game(), setup_.facts.request); }

void Match::Start() {
  wake_ = [weak = weak_from_this()] {
    if (const std::shared_ptr<Match> self = weak.lock()) self->Feed([] {});
  };
  Feed([this] {
    last_activity_ = scheduler_.Now();
    MatchLog(setup_.facts.id)
        ->info("{} against {} on {}, {} rounds, {} lanes", Quote(setup_.facts.learner.name),
               Quote(setup_.facts.adversary.name), Quote(game().space_spec.ToString()),
               game().rounds, game().lanes);
    chair<LearnerSide>().contestant->Begin(shared_from_this());
    chair<AdversarySide>().contestant->Begin(shared_from_this());
  });
}

void Match::Interrupt(std::string reason) {
  Feed([this, reason = std::move(reason)] { referee_.Interrupt(reason); });
}

template <class Side>
void Match::Offer(ContestantPtr<Side> from, Round round, typename Side::Move move) {
  FeedFrom(std::move(from),
           [this, round, move = std::move(move), arrival = scheduler_.Now()]() mutable {
             referee_.Offer(round, move, arrival);
           });
}

template <class Side>
void Match::Offer(ContestantPtr<Side> from, Batch<Side> batch) {
  FeedFrom(std::move(from), [this, batch = std::move(batch), arrival = scheduler_.Now()]() mutable {
    for (auto& [round, move] : batch) referee_.Offer(round, move, arrival);
  });
}

template <class Side>
void Match::Fail(ContestantPtr<Side> from, Fault fault) {
  FeedFrom(std::move(from), [this, fault = std::move(fault)] {
    referee_.Fail(Side::kSeat, fault);
    RecordActivity();
  });
}

template <class Side>
void Match::Decline(ContestantPtr<Side> from, std::string_view reason) {
  FeedFrom(std::move(from), [this, reason = Printable(reason, kMaxReasonBytes)] {
    if (setup_.binding || !referee_.may_decline(Side::kSeat)) {
      return referee_.Fail(Side::kSeat, {Breach::kLeft, "it gave up: " + reason});
    }
    FinishOn(Pool::kSlow, [this, error = Declined(Side::kSeat, reason)] { CallOff(error); });
  });
}

template <class Side>
void Match::CheckPresence(ContestantPtr<Side> who) {
  Feed([this, who = std::move(who), now = scheduler_.Now()] {
    if (who != chair<Side>().contestant) return;
    const bool present = who->present();
    MatchLog(setup_.facts.id)
        ->info("the {} is {}", Name(Side::kSeat), present ? "connected" : "away");
    referee_.SetPresent(Side::kSeat, present, now);
    RecordActivity();
  });
}

void Match::RecordActivity() {
  const auto is_connected = [](const auto& seat) { return seat.guest && seat.guest->present(); };
  attended_ = is_connected(chair<LearnerSide>()) || is_connected(chair<AdversarySide>());
  last_activity_ = scheduler_.Now();
}

// A practice match chooses its own clocks, which must not let it hold its quotas for weeks.
std::optional<Instant> Match::GetIdleDeadline() const {
  if (setup_.facts.fixture) return std::nullopt;
  if (attended_) {
    if (teams().contains(Caller::Local().name)) return std::nullopt;
    return last_activity_ + kIdleMatchTimeout;
  }
  // The extra second lets the referee's own timeout for an absent seat come first.
  return last_activity_ + std::chrono::seconds(1) +
         std::clamp<Duration>(game().time.absence, kMinUnattendedTimeout, kMaxUnattendedTimeout);
}

void Match::FinishOn(Pool pool, Task finish) {
  ended_ = true;
  scheduler_.Post(pool, setup_.facts.tenant(),
                  [self = shared_from_this(), finish = std::move(finish)] { finish(); });
}

// While the record catches up, no round is played, so no new clock starts.
bool Match::RecordIsReady() {
  if (referee_.over()) return true;
  const Result<bool> ready = setup_.record->Ready(wake_);
  if (!ready.ok()) referee_.Interrupt(ready.error().message);
  return !ready.ok() || *ready;
}

void Match::PlayOn() {
  while (RecordIsReady()) {
    switch (referee_.Advance()) {
      case Referee::Step::kWaiting:
        if (!AwaitsNews<LearnerSide>()) Acknowledge<LearnerSide>();
        if (!AwaitsNews<AdversarySide>()) Acknowledge<AdversarySide>();
        return WatchClocks(AwaitsNews<LearnerSide>() || AwaitsNews<AdversarySide>());
      case Referee::Step::kPlayed:
        if (!first_round_uptime_) first_round_uptime_ = scheduler_.GetUptime();
        last_activity_ = scheduler_.Now();
        setup_.record->AddRound(referee_.played_decisions(), referee_.played_costs());
        chair<LearnerSide>().contestant->Hear(referee_.learner_news());
        if (const auto* news = referee_.adversary_news()) {
          chair<AdversarySide>().contestant->Hear(*news);
        }
        break;
      case Referee::Step::kForfeit:
        while (forfeits_announced_ < referee_.forfeits().size()) {
          Announce(referee_.forfeits()[forfeits_announced_++]);
        }
        break;
      case Referee::Step::kOver:
        return FinishOn(game().costs->is_linear() ? Pool::kSlow : Pool::kSolver,
                        [this] { Settle(); });
    }
  }
}

// A seat that is a whole window ahead is kept waiting, so a client cannot overrun the window.
template <class Side>
void Match::Acknowledge() {
  if (referee_.has_room(Side::kSeat) && std::exchange(chair<Side>().unacknowledged, false)) {
    chair<Side>().contestant->Acknowledge();
  }
}

// A remote seat that has just answered the current round seldom sends more before its news, and its
// clock is stopped. Reading on at once can cost a packet of its own, to widen the stream's window.
// So the acknowledgement waits for that news, or for the timer.
template <class Side>
bool Match::AwaitsNews() {
  const Chair<Side>& seat = chair<Side>();
  return seat.unacknowledged && seat.contestant == seat.guest &&
         !(Side::kSeat == Seat::kAdversary && game().oblivious) &&
         referee_.next_round(Side::kSeat) == referee_.rounds_played() + 2;
}

void Match::Announce(const Forfeit& forfeit) {
  MatchLog(setup_.facts.id)->info("{}", forfeit.Message());
  setup_.record->AddForfeit(forfeit);
  forfeit.seat == Seat::kLearner ? Replace<LearnerSide>(forfeit) : Replace<AdversarySide>(forfeit);
}

template <class Side>
void Match::Replace(const Forfeit& forfeit) {
  chair<Side>().guest->Expel(forfeit);
  Acknowledge<Side>();
  if (referee_.over()) return;
  const auto hire = [&]() -> Result<ContestantPtr<Side>> {
    const auto factory = ARENA_TRY(house_.Hire<Side>(game().StandIn(Side::kSeat)));
    return SeatHouseBot<Side>(scheduler_, factory, setup_.facts, forfeit.round);
  };
  auto stand_in = hire().In("no stand-in");
  if (!stand_in.ok()) return referee_.Interrupt(stand_in.error().message);
  chair<Side>().contestant = stand_in.Take();
  chair<Side>().contestant->Begin(shared_from_this());
}

// Deadlines mostly move later, so one timer serves many rounds: it fires early, and is set again.
void Match::WatchClocks(bool acknowledgement_waits) {
  const Instant now = scheduler_.Now();
  referee_.StartClocks(now);
  std::optional<Instant> deadline = Earlier(referee_.deadline(), GetIdleDeadline());
  if (acknowledgement_waits) deadline = Earlier(deadline, now + kAcknowledgementDelay);
  if (!deadline || (timer_ && timer_due_ <= *deadline)) return;
  timer_due_ = *deadline;
  timer_ = scheduler_.At(*deadline + Duration(1), [weak = weak_from_this()] {
    const std::shared_ptr<Match> self = weak.lock();
    if (!self) return;
    self->Feed([match = self.get(), fired = self->scheduler_.Now()] { match->OnTimer(fired); });
  });
}

void Match::OnTimer(Instant now) {
  timer_.reset();
  referee_.Elapse(now);
  if (const auto idle_deadline = GetIdleDeadline(); idle_deadline && now > *idle_deadline) {
    referee_.Interrupt(fmt::format("the match expired: no round was played for {}{}",
                                   FormatDuration(*idle_deadline - last_activity_),
                                   attended_ ? "" : ", and no seat was connected"));
  }
  if (AwaitsNews<LearnerSide>()) Acknowledge<LearnerSide>();
  if (AwaitsNews<AdversarySide>()) Acknowledge<AdversarySide>();
}

void Match::Settle() {
  const MatchFacts& facts = setup_.facts;
  Report report;
  const Status scored =
      CatchExceptions([&] { report = facts.ReportOf(referee_.Settle(facts.request.labels)); });
  StoreResult(scored.ok() ? std::move(report) : facts.Unplayed(scored.error().message));
}

void Match::StoreResult(Report report) {
  const auto log = MatchLog(setup_.facts.id);
  if (first_round_uptime_) report.seconds = Seconds(scheduler_.GetUptime() - *first_round_uptime_);
  const Status stored = CatchExceptions([&]() -> Status {
                          ARENA_TRY(setup_.record->Commit(report));
                          if (setup_.on_stored) setup_.on_stored(report);
                          return {};
                        }).In("the result could not be stored");
  if (!stored.ok()) {
    log->error("{}", stored.error().message);
    return End([&](auto& guest) { guest.Refuse(stored.error()); });
  }
  const Outcome& outcome = report.outcome;
  log->info("{} after {} rounds{}{}", Name(outcome.ending), outcome.rounds_played(),
            outcome.interruption.empty() ? "" : ": ", outcome.interruption);
  End([&](auto& guest) { guest.Conclude(report); });
}

void Match::CallOff(const Error& reason) {
  MatchLog(setup_.facts.id)->info("{}", reason.message);
  setup_.record->Discard();
  if (setup_.on_declined) setup_.on_declined();
  End([&](auto& guest) { guest.Refuse(reason); });
}

template <class Farewell>
void Match::End(Farewell farewell) {
  timer_.reset();
  setup_.record.reset();
  setup_.leases.clear();
  const auto dismiss = [&](auto& seat) {
    if (seat.guest) farewell(*seat.guest);
    seat = {};
  };
  dismiss(chair<LearnerSide>());
  dismiss(chair<AdversarySide>());
  setup_.on_end();
}

template void Match::Offer<LearnerSide>(ContestantPtr<LearnerSide>, Round, Decisions);
template void Match::Offer<AdversarySide>(ContestantPtr<AdversarySide>, Round, Costs);
template void Match::Offer<LearnerSide>(ContestantPtr<LearnerSide>, Batch<LearnerSide>);
template void Match::Offer<AdversarySide>(ContestantPtr<AdversarySide>, Batch<AdversarySide>);
template void Match::Fail<LearnerSide>(ContestantPtr<LearnerSide>, Fault);
template void Match::Fail<AdversarySide>(ContestantPtr<AdversarySide>, Fault);
template void Match::CheckPresence<LearnerSide>(ContestantPtr<LearnerSide>);
template void Match::CheckPresence<AdversarySide>(ContestantPtr<AdversarySide>);
template void Match::Decline<LearnerSide>(ContestantPtr<LearnerSide>, std::string_view);
template void Match::Decline<AdversarySide>(ContestantPtr<AdversarySide>, std::string_view);

}  // namespace arena
