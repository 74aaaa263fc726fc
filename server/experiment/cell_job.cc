#include "server/experiment/cell_job.h"

#include <thread>

#include "arena/v1/job.pb.h"
#include "client/entropy.h"
#include "proto/game_wire.h"
#include "server/store/attachments.h"
#include "server/store/job_queue.h"

namespace arena {
namespace {

constexpr std::chrono::milliseconds kCollectEvery{50};
constexpr size_t kAddedAtOnce = 500;

Result<std::string> TaskOf(const Cell& cell, Attachments& attachments) {
  v1::CellJob task;
  wire::Write(ARENA_TRY(attachments.Detach(cell.game)), *task.mutable_settings());
  task.set_seed(cell.game.seed.value_or(0));
  wire::Write(ARENA_TRY(attachments.Detach(*cell.learner.spec)), *task.mutable_learner());
  wire::Write(ARENA_TRY(attachments.Detach(*cell.adversary.spec)), *task.mutable_adversary());
  return task.SerializeAsString();
}

Result<Cell> CellOf(const std::string& task, Database& database) {
  v1::CellJob in;
  if (!in.ParseFromString(task)) return Invalid("the job is damaged");
  const auto read = [&](const auto& message) -> decltype(wire::Read(message)) {
    return Attachments::Attach(ARENA_TRY(wire::Read(message)), database);
  };
  Cell cell;
  cell.game = FillFrom(ARENA_TRY(read(in.settings())), {.seed = in.seed()});
  cell.learner.spec = ARENA_TRY(read(in.learner()));
  cell.adversary.spec = ARENA_TRY(read(in.adversary()));
  return cell;
}

Result<CellResult> ResultOf(const Cell& cell, const Job& job) {
  if (!job.problem.empty())
    return Unavailable("the workers gave up `{}`: {}", cell.Command(), job.problem);
  v1::CellOutcome outcome;
  if (!outcome.ParseFromString(job.outcome)) return Unavailable("a worker's result is damaged");
  if (outcome.has_problem()) return CellResult{.cell = cell, .problem = outcome.problem()};
  return CellResult::From(cell, ARENA_TRY(wire::Read(outcome.result())));
}

Result<std::string> BatchOf(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / "batch";
  std::error_code absent;
  if (!exists(path, absent)) ARENA_TRY(WriteFile(path, FreshHex(16)));
  return "sweep-" + DigestHex(ARENA_TRY(ReadFile(path))).substr(0, 16);
}

// Equal cells are one job.
using CellsByJob = std::map<std::string, std::vector<size_t>>;

Result<CellsByJob> Enqueue(const std::vector<const Cell*>& cells, const std::string& batch,
                           JobQueue& queue, Attachments& attachments) {
  std::set<std::string> stale = ARENA_TRY(queue.Names(batch));
  CellsByJob waiting;
  std::vector<Job> jobs;
  for (size_t i = 0; i < cells.size(); ++i) {
    Job& job = jobs.emplace_back(Job{.kind = CellJobKind()});
    job.task = ARENA_TRY(TaskOf(*cells[i], attachments));
    job.name = DigestHex(job.kind + job.task);
    waiting[job.name].push_back(i);
    stale.erase(job.name);
    if (jobs.size() == kAddedAtOnce) ARENA_TRY(queue.Add(batch, std::exchange(jobs, {})));
  }
  ARENA_TRY(queue.Add(batch, jobs));
  ARENA_TRY(queue.Withdraw(batch, {stale.begin(), stale.end()}));
  return waiting;
}

}  // namespace

std::string CellJobKind() { return "cell " ARENA_VERSION; }

Result<std::string> PlayCellJob(const std::string& task, Database& database,
                                const std::stop_token& stop) {
  const CellResult result = ARENA_TRY(PlayCell(ARENA_TRY(CellOf(task, database)), nullptr, stop));
  v1::CellOutcome outcome;
  if (result.completed()) {
    wire::Write(result.ToReport(), *outcome.mutable_result());
  } else {
    outcome.set_problem(result.problem);
  }
  return outcome.SerializeAsString();
}

Farm QueueFarm(Database& database, const std::filesystem::path& folder) {
  return [&database, folder](const std::vector<const Cell*>& cells, const auto& keep) -> Status {
    const std::string batch = ARENA_TRY(BatchOf(folder));
    JobQueue queue(database);
    Attachments attachments(database, batch);
    CellsByJob waiting = ARENA_TRY(Enqueue(cells, batch, queue, attachments));
    while (true) {
      const std::vector<Job> ended = ARENA_TRY(queue.Ended(batch));
      if (ended.empty() && waiting.empty()) return attachments.RemoveAll();
      if (ended.empty()) std::this_thread::sleep_for(kCollectEvery);
      for (const Job& job : ended) {
        for (const size_t i : waiting[job.name]) {
          Result<CellResult> result = ResultOf(*cells[i], job);
          if (!result.ok()) ARENA_TRY(queue.Remove({job}));  // So the next run tries it afresh.
          ARENA_TRY(keep(i, ARENA_TRY(std::move(result))));
        }
        waiting.erase(job.name);
      }
      if (!ended.empty()) ARENA_TRY(queue.Remove(ended));
    }
  };
}

}  // namespace arena
