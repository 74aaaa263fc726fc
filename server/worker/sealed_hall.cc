#include "server/worker/sealed_hall.h"

#include <future>
#include <map>

#include "client/entropy.h"
#include "server/competition/terms.h"
#include "server/log/match_log.h"
#include "server/transcript/recorder.h"
#include "server/worker/sealed_seat.h"

namespace arena {
namespace {

// The lobby's organiser and ledger. It knows the matches that are about to begin, each by a ticket,
// and it keeps their transcripts alone: the worker stores a result, if it turns out to count.
class Bookings final : public Organiser, public Ledger {
 public:
  explicit Bookings(Scheduler& scheduler) : scheduler_(scheduler) {}

  // The terms' id is the ticket.
  void Book(Arrangement terms, std::filesystem::path transcript) {
    const std::lock_guard lock(mutex_);
    const std::string ticket = terms.id;
    bookings_[ticket] = {std::move(terms), std::move(transcript)};
  }
  void Cancel(const std::string& ticket) {
    const std::lock_guard lock(mutex_);
    bookings_.erase(ticket);
  }

  Result<Arrangement> Claim(const std::string& /*team*/, Seat /*seat*/,
                            const std::string& ticket) override {
    return Find(ticket).terms;
  }

  double DiskBytes(const Game& /*game*/) const override { return 0; }
  Result<std::optional<Report>> FindBySeatKey(const std::string& /*key*/) override {
    return std::nullopt;
  }
  Result<std::unique_ptr<MatchRecord>> Open(const MatchFacts& facts) override {
    const std::filesystem::path path = Find(facts.id).transcript;
    ARENA_TRY(CheckDiskFor(facts.game, path.parent_path(), /*promised=*/0));
    return RecordTranscript(path, facts, scheduler_);
  }

 private:
  struct Booking {
    Arrangement terms;
    std::filesystem::path transcript;
  };

  Booking Find(const std::string& ticket) {
    const std::lock_guard lock(mutex_);
    return bookings_.at(ticket);
  }

  Scheduler& scheduler_;
  std::mutex mutex_;
  std::map<std::string, Booking> bookings_;
};

using Seats = std::vector<std::unique_ptr<SealedSeat>>;

// Calls `act` on each item, side by side, since each call waits for Docker.
template <class T, class Items, class Act>
Result<std::vector<T>> InParallel(const Items& items, Act act) {
  std::vector<std::future<Result<T>>> futures;
  futures.reserve(items.size());
  for (const auto& item : items)
    futures.push_back(std::async(std::launch::async, [&] { return act(item); }));
  std::vector<T> results;
  results.reserve(items.size());
  for (auto& future : futures) results.push_back(ARENA_TRY(future.get()));
  return results;
}

class LobbyHall final : public SealedHall {
 public:
  LobbyHall(Launcher& launcher, Database& database) : launcher_(launcher), database_(database) {}
  ~LobbyHall() override { scheduler_->Stop(); }

  Result<SealedResult> Play(const std::string& id, const SealedJob& job,
                            const std::filesystem::path& transcript,
                            const std::stop_token& stop) override {
    Arrangement terms = ARENA_TRY(Arrange(job.phase, job.game, job.slot()));
    terms.id = id;
    terms.binding = true;
    if (job.entries.size() == 2) terms.room = FreshHex(kMinSecretBytes);

    // The clocks start only once every container runs, so no bot pays for Docker's time.
    const Instant launched = scheduler_->Now();
    const Seats seats = ARENA_TRY(
        InParallel<std::unique_ptr<SealedSeat>>(job.entries, [&](const EntryRecord& entry) {
          return SealedSeat::Prepare(entry, job.confinement, launcher_, database_, *scheduler_,
                                     lobby_);
        }));
    MatchLog(id)->info("its containers started in {:.3f} s", Seconds(scheduler_->Now() - launched));

    SealedResult result = {.report = ARENA_TRY(Referee(std::move(terms), seats, transcript, stop))};
    if (result.report.outcome.ending == Ending::kInterrupted)
      return Unavailable("{}", result.report.outcome.interruption);
    result.logs = ARENA_TRY(InParallel<BotLog>(seats, [](auto& seat) { return seat->Finish(); }));
    return result;
  }

 private:
  Result<Report> Referee(Arrangement terms, const Seats& seats,
                         const std::filesystem::path& transcript, const std::stop_token& stop) {
    // The lease goes when the match does, however it ends.
    const auto promise = std::make_shared<std::promise<std::optional<Report>>>();
    const auto report = std::make_shared<std::optional<Report>>();
    std::future<std::optional<Report>> ended = promise->get_future();
    terms.on_stored = [report](const Report& stored) { *report = stored; };
    terms.lease = Lease(nullptr, [promise, report](const void*) { promise->set_value(*report); });

    const std::string ticket = terms.id;
    bookings_->Book(std::move(terms), transcript);
    std::vector<std::future<Status>> beginnings;
    for (const auto& seat : seats) beginnings.push_back(seat->Join(ticket));
    Status going;
    for (std::future<Status>& begun : beginnings) {
      if (Status status = begun.get(); !status.ok()) going = std::move(status);
    }
    bookings_->Cancel(ticket);
    if (!going.ok()) return going.error();

    for (const auto& seat : seats) going = going.ok() ? seat->Release() : going;
    if (!going.ok()) seats[0]->Interrupt(going.error().message);
    const std::stop_callback on_stop(stop, [&] { seats[0]->Interrupt("the worker let it go"); });
    std::optional<Report> settled = ended.get();
    if (!going.ok()) return going.error();
    if (!settled) return Unavailable("the transcript could not be written");
    settled->ended_at = std::time(nullptr);
    return *std::move(settled);
  }

  Launcher& launcher_;
  Database& database_;
  Quotas quotas_{Allowances::Unlimited()};  // The worker's slots bound its matches.
  const std::unique_ptr<ThreadedScheduler> scheduler_ = ThreadedScheduler::Create();
  const std::shared_ptr<Bookings> bookings_ = std::make_shared<Bookings>(*scheduler_);
  Lobby lobby_{*scheduler_, *bookings_, quotas_, House(), bookings_};
};

}  // namespace

std::unique_ptr<SealedHall> SealedHall::Create(Launcher& launcher, Database& database) {
  return std::make_unique<LobbyHall>(launcher, database);
}

}  // namespace arena
