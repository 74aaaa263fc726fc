#include "server/competition/dispatcher.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "server/competition/sealed_job.h"
#include "server/competition/sealed_schedule.h"
#include "server/competition/terms.h"
#include "server/core/catch_exceptions.h"
#include "server/log/match_log.h"
#include "server/os/sleep.h"
#include "server/store/job_queue.h"
#include "server/store/match_store.h"

namespace arena {
namespace {

constexpr const char* kCompetitionBatch = "competition";
constexpr size_t kMostQueued = 2000;  // A large league joins the queue as there is room.
constexpr std::chrono::milliseconds kDispatchEvery{100};
constexpr std::chrono::seconds kPauseAfterFailure{2};

// An entry belongs to one phase, so this names one match of the whole competition.
std::string JobName(const Slot& slot) {
  return fmt::format("{} {}:{} {}", Name(slot.kind), slot.learner_entry, slot.adversary_entry,
                     slot.game);
}

// A job stays in the queue until its result is in the book, and its name is unique there. So no
// match is queued twice, whenever the server or the database restarts.
class Dispatcher {
 public:
  Dispatcher(Competition& competition, MatchStore& matches)
      : competition_(competition),
        matches_(matches),
        queue_(matches.database()),
        attachments_(matches.database(), kCompetitionBatch) {}

  Status Collect() {
    while (true) {
      const std::vector<Job> ended = ARENA_TRY(queue_.Ended(kCompetitionBatch));
      if (ended.empty()) return {};
      for (const Job& job : ended) {
        const Status collected = CollectJob(job);
        if (collected.ok()) continue;
        if (collected.error().code == ErrorCode::kUnavailable) return collected;
        MatchLog(job.id)->error("its job is dropped, and is queued again if it is still due: {}",
                                collected.error().message);
      }
      ARENA_TRY(queue_.Remove(ended));
    }
  }

  Status Restock() {
    const int64_t now = competition_.GetTime();
    const std::vector<Phase>& phases = competition_.rules().phases;
    const Occasion occasion = {
        competition_.changes(),
        std::ranges::count_if(phases, [&](const Phase& phase) { return now >= phase.opens; })};
    if (occasion == stocked_at_) return {};

    const Book book = competition_.CopyOfBook();
    std::set<std::string> undue = ARENA_TRY(queue_.Names(kCompetitionBatch));
    const size_t queued = undue.size();
    std::vector<Job> fresh;
    for (const Phase& phase : phases) {
      for (const DueMatch& match : DueMatches(book, phase, now >= phase.opens)) {
        const bool urgent = match.slot.kind == FixtureKind::kQualifier;
        std::string name = JobName(match.slot);
        if (undue.erase(name) > 0 || (!urgent && queued + fresh.size() >= kMostQueued)) continue;
        fresh.push_back({.name = std::move(name), .kind = SealedJob::kKind, .urgent = urgent});
        fresh.back().task = ARENA_TRY(Describe(book, match).ToTask(attachments_));
      }
    }
    ARENA_TRY(queue_.Withdraw(kCompetitionBatch, {undue.begin(), undue.end()}));
    ARENA_TRY(queue_.Add(kCompetitionBatch, fresh));
    if (undue.empty()) stocked_at_ = occasion;  // Or else there may be room for more.
    return {};
  }

 private:
  // The changes to the book, and the phases that have opened.
  using Occasion = std::pair<uint64_t, ptrdiff_t>;

  static SealedJob Describe(const Book& book, const DueMatch& match) {
    SealedJob job = {.phase = match.phase->name,
                     .game = *match.game,
                     .kind = match.slot.kind,
                     .confinement = *match.phase->sealed};
    for (const std::string& id : {match.slot.learner_entry, match.slot.adversary_entry}) {
      if (!id.empty()) job.entries.push_back(*book.FindEntry(id));
    }
    return job;
  }

  Status CollectJob(const Job& job) {
    if (!job.problem.empty()) ARENA_TRY(StoreGivenUp(job));
    competition_.Enter(ARENA_TRY(matches_.RequireEnded(Caller::Local(), job.id)));
    return {};
  }

  // From the job's name and not its task, which may be what the workers could not decode.
  Result<SealedJob> DescribeDueJob(const std::string& name) {
    const Book book = competition_.CopyOfBook();
    for (const Phase& phase : competition_.rules().phases) {
      for (const DueMatch& match : DueMatches(book, phase, /*opened=*/true)) {
        if (JobName(match.slot) == name) return Describe(book, match);
      }
    }
    return Error{ErrorCode::kNotFound, "its match is not due"};
  }

  // As an interrupted match, so that its teams and the host can read why.
  Status StoreGivenUp(const Job& ended) {
    MatchLog(ended.id)->error("the workers gave it up: {}", ended.problem);
    const SealedJob job = ARENA_TRY(DescribeDueJob(ended.name));
    const Arrangement terms = ARENA_TRY(Arrange(job.phase, job.game, job.slot()));
    MatchFacts facts = {.id = ended.id,
                        .learner = {.name = terms.house_name},
                        .adversary = {.name = terms.house_name},
                        .fixture = terms.fixture};
    facts.game = ARENA_TRY(Game::From(FillFrom({.record = false}, terms.game)));
    for (const EntryRecord& entry : job.entries)
      (entry.seat == Seat::kLearner ? facts.learner : facts.adversary) = {entry.bot, entry.team};
    Report report = facts.Unplayed(ended.problem);
    report.ended_at = competition_.GetTime();
    ARENA_TRY(FileStore(matches_.database()).Remove(TranscriptFile(ended.id)));
    return matches_.database().Transact([&](soci::session& sql) {
      InsertEnded(sql, report);
      return Status();
    });
  }

  Competition& competition_;
  MatchStore& matches_;
  JobQueue queue_;
  Attachments attachments_;
  std::optional<Occasion> stocked_at_;
};

}  // namespace

std::jthread DispatchSealedMatches(Competition& competition, MatchStore& matches) {
  const auto sealed = [](const Phase& phase) { return phase.sealed.has_value(); };
  if (std::ranges::none_of(competition.rules().phases, sealed)) return {};
  return std::jthread([&](const std::stop_token& stop) {
    Dispatcher dispatcher(competition, matches);
    for (Duration pause{}; Sleep(pause, stop);) {
      const Instant begun = std::chrono::steady_clock::now();
      const Status done = CatchExceptions([&]() -> Status {
        ARENA_TRY(dispatcher.Collect());
        return dispatcher.Restock();
      });
      if (!done.ok()) spdlog::error("sealed matches wait: {}", done.error().message);
      // It rests as long as it worked, so that a large league leaves the server time to serve.
      const Duration work = std::chrono::steady_clock::now() - begun;
      pause = done.ok() ? std::clamp<Duration>(work, kDispatchEvery, kPauseAfterFailure)
                        : kPauseAfterFailure;
    }
  });
}

}  // namespace arena
