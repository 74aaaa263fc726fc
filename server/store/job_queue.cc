#include "server/store/job_queue.h"

#include <soci/soci.h>

#include "client/entropy.h"
#include "game/base/text.h"
#include "server/store/base64.h"

namespace arena {
namespace {

constexpr int kEndedAtOnce = 200;
constexpr std::string_view kJobColumns = "id, name, kind, task, attempt, excused, outcome, problem";

long long Microseconds(Duration duration) { return duration / std::chrono::microseconds(1); }

// Runs a statement that yields kJobColumns. `parameter` is its one value. A column that cannot be
// decoded is left empty, so that one damaged row does not fail the others.
template <class Parameter>
std::vector<Job> FetchJobs(soci::session& sql, const std::string& statement,
                           const Parameter& parameter) {
  std::vector<Job> jobs;
  Job row;
  soci::statement rows =
      (sql.prepare << statement, soci::use(parameter), soci::into(row.id), soci::into(row.name),
       soci::into(row.kind), soci::into(row.task), soci::into(row.attempt), soci::into(row.excused),
       soci::into(row.outcome), soci::into(row.problem));
  for (rows.execute(); rows.fetch();) {
    Job& job = jobs.emplace_back(row);
    Result<std::string> task = FromBase64(row.task);
    Result<std::string> outcome = FromBase64(row.outcome);
    job.task = task.ok() ? task.Take() : "";
    job.outcome = outcome.ok() ? outcome.Take() : "";
    job.damaged = !task.ok();
    if (!outcome.ok()) job.problem = "invalid base64 in column outcome of table jobs";
  }
  return jobs;
}

// Applies `changes` to the job, if it is still this attempt's.
template <class... Values>
Status Change(soci::session& sql, const Job& job, const std::string& changes,
              const Values&... values) {
  soci::statement update =
      (((sql.prepare << "UPDATE jobs SET " << changes
                     << " WHERE id = :id AND attempt = :attempt AND ended = 0"),
        ..., soci::use(values)),
       soci::use(job.id), soci::use(job.attempt));
  update.execute(true);
  if (update.get_affected_rows() > 0) return {};
  return Error{ErrorCode::kDenied, "the job has ended, was withdrawn, or went to another worker"};
}

}  // namespace

// A job is due from a moment on: at first that of its arrival, and later the end of its lease.
Status JobQueue::Add(const std::string& batch, const std::vector<Job>& jobs) {
  return database_.Insist([&](soci::session& sql) -> Status {
    long long arrival = 0;
    sql << "SELECT " << database_.dialect().now << " - " << jobs.size(), soci::into(arrival);
    for (const Job& job : jobs) {
      const std::string id = FreshMatchId();
      const std::string task = ToBase64(job.task);
      const long long due = job.urgent ? 0 : ++arrival;
      sql << "INSERT INTO jobs (id, batch, name, kind, task, due) VALUES "
             "(:id, :batch, :name, :kind, :task, :due) ON CONFLICT (batch, name) DO NOTHING",
          soci::use(id), soci::use(batch), soci::use(job.name), soci::use(job.kind),
          soci::use(task), soci::use(due);
    }
    return {};
  });
}

Result<std::set<std::string>> JobQueue::Names(const std::string& batch) {
  std::set<std::string> names;
  ARENA_TRY(database_.Insist([&](soci::session& sql) -> Status {
    const soci::rowset<std::string> rows =
        (sql.prepare << "SELECT name FROM jobs WHERE batch = :batch", soci::use(batch));
    names = {rows.begin(), rows.end()};
    return {};
  }));
  return names;
}

Status JobQueue::Withdraw(const std::string& batch, const std::vector<std::string>& names) {
  return database_.Insist([&](soci::session& sql) -> Status {
    for (const std::string& name : names) {
      sql << "DELETE FROM jobs WHERE batch = :batch AND name = :name AND ended = 0",
          soci::use(batch), soci::use(name);
    }
    return {};
  });
}

Result<std::vector<Job>> JobQueue::Ended(const std::string& batch) {
  const std::string select = fmt::format(
      "SELECT {} FROM jobs WHERE batch = :batch AND ended = 1 LIMIT {}", kJobColumns, kEndedAtOnce);
  std::vector<Job> jobs;
  ARENA_TRY(database_.Insist([&](soci::session& sql) -> Status {
    jobs = FetchJobs(sql, select, batch);
    return {};
  }));
  return jobs;
}

Status JobQueue::Remove(const std::vector<Job>& jobs) {
  return database_.Insist([&](soci::session& sql) -> Status {
    for (const Job& job : jobs) sql << "DELETE FROM jobs WHERE id = :id", soci::use(job.id);
    return {};
  });
}

// The kinds are the program's own words, and never a user's. A holder could not renew while the
// database was down, so after a restart it gets one more lease in which to do so.
Result<std::optional<Job>> JobQueue::Take(const std::vector<std::string>& kinds, Duration lease) {
  const Dialect& dialect = database_.dialect();
  const std::string update = fmt::format(
      "UPDATE jobs SET attempt = attempt + 1, held_at = {0}, due = {0} + :lease WHERE id = ("
      "SELECT id FROM jobs WHERE ended = 0 AND due <= {0} AND kind IN ('{1}') "
      "AND (held_at NOT BETWEEN 1 AND {4} OR {0} > {4} + due - held_at) "
      "ORDER BY due LIMIT 1 {2}) RETURNING {3}",
      dialect.now, Join(kinds, "', '"), dialect.skipping_busy, kJobColumns, dialect.started);
  std::vector<Job> taken;
  ARENA_TRY(database_.Transact([&](soci::session& sql) -> Status {
    taken = FetchJobs(sql, update, Microseconds(lease));
    return {};
  }));
  if (taken.empty()) return std::nullopt;
  return std::move(taken[0]);
}

Database::Work JobQueue::Holding(const Job& job, Duration lease) const {
  return [held = Job{.id = job.id, .attempt = job.attempt}, lease,
          changes = fmt::format("held_at = {0}, due = {0} + :lease", database_.dialect().now)](
             soci::session& sql) { return Change(sql, held, changes, Microseconds(lease)); };
}

Status JobQueue::Excuse(const Job& job) {
  return database_.Transact([&](soci::session& sql) -> Status {
    sql << "UPDATE jobs SET excused = excused + 1 WHERE id = :id AND ended = 0", soci::use(job.id);
    return {};
  });
}

Status JobQueue::Release(const Job& job, Duration delay, bool excused) {
  const std::string changes =
      fmt::format("held_at = 0, due = {} + :delay, problem = :problem, excused = excused + {:d}",
                  database_.dialect().now, excused);
  return database_.Transact([&](soci::session& sql) {
    return Change(sql, job, changes, Microseconds(delay), job.problem);
  });
}

Status JobQueue::End(const Job& job, const Database::Work& with) {
  const std::string outcome = ToBase64(job.outcome);
  return database_.Insist([&](soci::session& sql) -> Status {
    ARENA_TRY(Change(sql, job, "ended = 1, outcome = :outcome, problem = :problem", outcome,
                     job.problem));
    return with ? with(sql) : Status();
  });
}

}  // namespace arena
