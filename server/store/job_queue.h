#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "game/clock.h"
#include "server/store/database.h"

namespace arena {

// A whole match, for a worker to play.
struct Job {
  std::string id;    // The queue draws it, and never uses it again.
  std::string name;  // Its batch holds no other job of this name.
  std::string kind;  // What a worker must be able to do.
  std::string task;  // Any bytes.
  bool urgent = false;
  bool damaged = false;  // The stored task cannot be decoded, and `task` is empty.
  int attempt = 0;       // How often it has been taken. Only the latest taker can write.
  int excused = 0;       // How many of those attempts ended for a cause outside the job.
  std::string outcome;   // Any bytes, once it is done.
  std::string problem;   // Why the last attempt failed. If the job has ended, it was given up.
};

// Jobs in the database, first in and first out. A worker holds one for as long as it renews its
// lease, by the database's clock; after that another may take it. Thread-safe. Its methods block.
class JobQueue {
 public:
  explicit JobQueue(Database& database) : database_(database) {}

  // For the owner of a batch: a competition or a sweep.
  // Skips the names that the batch has already.
  Status Add(const std::string& batch, const std::vector<Job>& jobs);
  Result<std::set<std::string>> Names(const std::string& batch);
  // Stops the jobs of these names, unless they have ended.
  Status Withdraw(const std::string& batch, const std::vector<std::string>& names);
  // Some of the jobs that have ended. They stay until they are removed.
  Result<std::vector<Job>> Ended(const std::string& batch);
  Status Remove(const std::vector<Job>& jobs);

  // For a worker. The errors are kDenied if the job is no longer this attempt's.
  Result<std::optional<Job>> Take(const std::vector<std::string>& kinds, Duration lease);
  // Work that renews the lease, and keeps other takers out until its transaction ends.
  Database::Work Holding(const Job& job, Duration lease) const;
  // Lets any worker take the job after `delay`. It stores `problem`.
  Status Release(const Job& job, Duration delay, bool excused = false);
  // Adds one to the job's `excused`, for an attempt that has lost its lease. Never kDenied.
  Status Excuse(const Job& job);
  // Ends the job with its outcome or its problem. `with` commits in the same transaction, or not at
  // all, so it happens once however many workers play the job.
  Status End(const Job& job, const Database::Work& with = nullptr);

 private:
  Database& database_;
};

}  // namespace arena
