#pragma once

#include <list>
#include <mutex>
#include <thread>

#include "server/store/job_queue.h"

namespace arena {

// Renews the leases of a worker's jobs, on a thread of its own. While the database is away a job
// plays on, since it still counts if no other worker has taken it. Thread-safe.
class Leases {
 public:
  // `database` must outlive it.
  Leases(Database& database, Duration lease);

  // Renews the job's lease until the returned pointer goes. `lost` is stopped if the job turns out
  // to be another worker's.
  [[nodiscard]] std::shared_ptr<void> Keep(const Job& job, std::stop_source lost);

 private:
  struct Held {
    Database::Work renew;
    std::stop_source lost;
  };

  void RenewAll();

  Database& database_;
  const Duration lease_;
  std::mutex mutex_;
  std::list<Held> held_;
  std::jthread renewer_;
};

}  // namespace arena
