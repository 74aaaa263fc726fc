#include "server/worker/worker.h"

#include <algorithm>
#include <fstream>
#include <set>

#include "server/docker/seat_folder.h"
#include "server/experiment/cell_job.h"
#include "server/log/match_log.h"
#include "server/os/sleep.h"
#include "server/store/match_store.h"
#include "server/worker/leases.h"
#include "server/worker/pulse.h"
#include "server/worker/sealed_hall.h"
#include "server/worker/slots.h"

namespace arena {
namespace {

constexpr int kMostAttempts = 10;
constexpr int kMaxExcusedAttempts =
    100;  // So that a phase can close on workers that keep stalling.
constexpr std::chrono::milliseconds kAskForJobsEvery{250};
constexpr std::chrono::seconds kPauseWithoutDatabase{1};
constexpr std::chrono::seconds kTendDockerEvery{2};
constexpr std::chrono::milliseconds kLongestStall{500};

// Logs a lasting trouble once, and its end once.
class Trouble {
 public:
  Trouble(const char* effect, const char* relief) : effect_(effect), relief_(relief) {}

  bool Note(const Status& status) {
    if (!status.ok() && ok_ != false) spdlog::warn("{}: {}", effect_, status.error().message);
    if (status.ok() && ok_ != true) spdlog::info("{}", relief_);
    return *(ok_ = status.ok());
  }

 private:
  const char* effect_;
  const char* relief_;
  std::optional<bool> ok_;
};

bool LostOnTime(const Outcome& outcome) {
  return std::ranges::any_of(outcome.forfeits, [](const Forfeit& forfeit) {
    return forfeit.fault.breach == Breach::kOutOfTime || forfeit.fault.breach == Breach::kLeft;
  });
}

Duration PauseAfter(int64_t failure_count) {
  return std::chrono::milliseconds(250 << std::clamp<int64_t>(failure_count, 0, 8));
}

// Whether every later attempt would fail in the same way.
bool IsPermanent(const Error& error) { return error.code == ErrorCode::kInvalid; }

// Only a failure of the database is worth another attempt.
Result<SealedJob> DecodeSealedJob(const Job& job, Database& database) {
  Result<SealedJob> decoded = SealedJob::FromTask(job.task, database);
  if (decoded.ok() || decoded.error().code == ErrorCode::kUnavailable) return decoded;
  return Invalid("cannot decode the job: {}", decoded.error().message);
}

class QueueWorker final : public Worker {
 public:
  QueueWorker(WorkerOptions options, std::unique_ptr<Database> database,
              std::unique_ptr<Launcher> launcher)
      : options_(std::move(options)),
        database_(std::move(database)),
        launcher_(std::move(launcher)) {
    threads_.emplace_back(std::bind_front(&QueueWorker::TendDocker, this));
    threads_.emplace_back([this](const std::stop_token& stop) {
      while (Sleep(kLongestStall / 5, stop)) own_pulse_.Beat();
    });
    for (size_t slot = 0; slot < options_.slots; ++slot)
      threads_.emplace_back(std::bind_front(&QueueWorker::PlayJobs, this));
  }
  ~QueueWorker() override {
    for (std::jthread& thread : threads_) thread.request_stop();
  }

 private:
  void TendDocker(const std::stop_token& stop) {
    Trouble docker("taking no sealed matches", "Docker answers, so sealed matches are taken too");
    do {
      sealing_ = docker.Note(launcher_->Tend());
      if (sealing_) docker_pulse_.Beat();
    } while (Sleep(kTendDockerEvery, stop));
  }

  // Backs off exponentially while different jobs fail in a row, so that healthy workers take them
  // before they reach kMostAttempts. One job that fails repeatedly does not delay the others.
  void PlayJobs(const std::stop_token& stop) {
    std::set<std::string> failed_job_ids;
    while (failed_job_ids.empty() || Sleep(2 * PauseAfter(failed_job_ids.size()), stop)) {
      std::optional<Slots::Claim> claim(std::in_place, slots_);
      std::optional<Job> job = AwaitJob(stop);
      if (!job) return;
      const Instant start = std::chrono::steady_clock::now();
      const uint64_t connection_failure_count = database_->connection_failure_count();
      const auto is_excused = [&] {
        return stop.stop_requested() || own_pulse_.MissedSince(start) ||
               database_->connection_failure_count() != connection_failure_count;
      };
      const Result<Database::Work> played = Attempt(*job, *claim, stop);
      claim.reset();
      const bool excused = is_excused();
      const Status concluded = Conclude(*job, played, excused, stop);
      if (!concluded.ok()) DropAttempt(*job, concluded.error(), is_excused(), stop);
      if (!concluded.ok() || played.ok() || IsPermanent(played.error())) {
        failed_job_ids.clear();
      } else if (!excused) {
        failed_job_ids.insert(job->id);
      }
    }
  }

  // One thread asks at a time, so an idle worker costs the database the same whatever its size.
  std::optional<Job> AwaitJob(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::vector<std::string> kinds = {CellJobKind()};
      if (sealing_) kinds.emplace_back(SealedJob::kKind);
      Result<std::optional<Job>> taken = queue_.Take(kinds, options_.lease);
      const bool asked = queue_trouble_.Note(taken.ok() ? Status() : taken.error());
      if (asked && *taken) return taken.Take();
      Sleep(asked ? Duration(kAskForJobsEvery) : kPauseWithoutDatabase, stop);
    }
    return std::nullopt;
  }

  // Sets the job's outcome, and returns what must be stored with it.
  Result<Database::Work> Attempt(Job& job, Slots::Claim& claim, const std::stop_token& stop) {
    if (job.attempt - job.excused > kMostAttempts) {
      return Invalid("{} attempts failed: {}", kMostAttempts,
                     job.problem.empty() ? "their workers vanished" : job.problem);
    }
    if (job.excused >= kMaxExcusedAttempts)
      return Invalid("{} attempts were excused: {}", job.excused, job.problem);
    if (job.damaged) return Invalid("invalid base64 in column task of table jobs");
    MatchLog(job.id)->debug("attempt {}", job.attempt);
    std::stop_source lost;
    const std::stop_callback on_stop(stop, [&] { lost.request_stop(); });
    const std::shared_ptr<void> held = leases_.Keep(job, lost);
    try {
      if (job.kind == SealedJob::kKind) return PlaySealed(job, claim, lost.get_token());
      claim.Settle(1);
      job.outcome = ARENA_TRY(PlayCellJob(job.task, *database_, lost.get_token()));
      return Database::Work();
    } catch (const std::exception& exception) {
      return Unavailable("the worker failed: {}", exception.what());
    }
  }

  Result<Database::Work> PlaySealed(const Job& job, Slots::Claim& claim,
                                    const std::stop_token& stop) {
    const SealedJob match = ARENA_TRY(DecodeSealedJob(job, *database_));
    claim.Settle((match.entries.size() * match.confinement.cpu_percent + 99) / 100);
    const SeatFolder folder = ARENA_TRY(SeatFolder::Make(options_.seats));
    const std::filesystem::path path = options_.seats / folder.name() / "transcript";
    const Instant begun = std::chrono::steady_clock::now();
    SealedResult result = ARENA_TRY(hall_->Play(job.id, match, path, stop));
    if (LostOnTime(result.report.outcome) &&
        (own_pulse_.MissedSince(begun) || docker_pulse_.MissedSince(begun))) {
      return Unavailable("a bot forfeited, but {} had stalled meanwhile",
                         own_pulse_.MissedSince(begun) ? "the worker" : "Docker");
    }
    std::ifstream file(path, std::ios::binary);
    ARENA_TRY(FileStore(*database_)
                  .Put(TranscriptFile(job.id), file, queue_.Holding(job, options_.lease)));
    return [result = std::move(result)](soci::session& sql) {
      InsertEnded(sql, result.report);
      for (const BotLog& log : result.logs) InsertBotLog(sql, result.report.id, log);
      return Status();
    };
  }

  // A job that can never work is given up at once. After other failures the pause doubles. An
  // `excused` failure, during a stall, a database outage or a shutdown, gives a job up only after
  // kMaxExcusedAttempts.
  Status Conclude(Job& job, const Result<Database::Work>& played, bool excused,
                  const std::stop_token& stop) {
    job.problem = played.ok() ? "" : Printable(played.error().message, kMaxReasonBytes);
    if (played.ok()) return RetryDuringOutage([&] { return queue_.End(job, *played); }, stop);
    MatchLog(job.id)->warn("attempt {} does not count{}: {}", job.attempt,
                           excused ? ", and is excused" : "", job.problem);
    if ((!excused || job.excused >= kMaxExcusedAttempts) && IsPermanent(played.error()))
      return RetryDuringOutage([&] { return queue_.End(job); }, stop);
    const Duration delay = excused ? Duration() : PauseAfter(job.attempt - job.excused);
    return RetryDuringOutage([&] { return queue_.Release(job, delay, excused); }, stop);
  }

  // An attempt whose lease expired counts as failed, since its job may have crashed the worker.
  // A worker that is still alive takes that back.
  void DropAttempt(const Job& job, const Error& cause, bool excused, const std::stop_token& stop) {
    if (excused || cause.code == ErrorCode::kDenied)
      std::ignore = RetryDuringOutage([&] { return queue_.Excuse(job); }, stop);
    MatchLog(job.id)->warn("dropped: {}", cause.message);
  }

  // Repeats `write` until the database is reachable, however long that takes, or the worker stops.
  Status RetryDuringOutage(const std::function<Status()>& write, const std::stop_token& stop) {
    while (true) {
      const uint64_t connection_failure_count = database_->connection_failure_count();
      Status written = write();
      if (written.ok() || database_->connection_failure_count() == connection_failure_count ||
          !Sleep(kPauseWithoutDatabase, stop)) {
        return written;
      }
    }
  }

  const WorkerOptions options_;
  const std::unique_ptr<Database> database_;
  const std::unique_ptr<Launcher> launcher_;
  const std::unique_ptr<SealedHall> hall_ = SealedHall::Create(*launcher_, *database_);
  JobQueue queue_{*database_};
  Leases leases_{*database_, options_.lease};
  std::atomic<bool> sealing_ = false;
  Slots slots_{options_.slots};
  Pulse own_pulse_{kLongestStall};
  Pulse docker_pulse_{3 * kTendDockerEvery};
  Trouble queue_trouble_{"taking no matches", "taking matches from the queue"};
  std::vector<std::jthread> threads_;
};

}  // namespace

Result<std::unique_ptr<Worker>> Worker::Start(const WorkerOptions& options) {
  std::unique_ptr<Database> database = ARENA_TRY(Database::Join(options.database));
  std::unique_ptr<Launcher> launcher = ARENA_TRY(Launcher::Open(options.seats));
  return std::make_unique<QueueWorker>(options, std::move(database), std::move(launcher));
}

}  // namespace arena
