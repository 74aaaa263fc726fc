#include "server/worker/leases.h"

#include <spdlog/spdlog.h>

#include "server/os/sleep.h"

namespace arena {

Leases::Leases(Database& database, Duration lease)
    : database_(database), lease_(lease), renewer_([this](const std::stop_token& stop) {
        while (Sleep(lease_ / 4, stop)) RenewAll();
      }) {}

std::shared_ptr<void> Leases::Keep(const Job& job, std::stop_source lost) {
  const std::lock_guard lock(mutex_);
  held_.push_front({JobQueue(database_).Holding(job, lease_), std::move(lost)});
  return {nullptr, [this, place = held_.begin()](void*) {
            const std::lock_guard erasing(mutex_);
            held_.erase(place);
          }};
}

void Leases::RenewAll() {
  std::unique_lock lock(mutex_);
  std::list<Held> all = held_;
  lock.unlock();
  for (Held& held : all) {
    const Status renewed = database_.Transact(held.renew);
    if (renewed.ok()) continue;
    if (renewed.error().code != ErrorCode::kDenied)
      return spdlog::warn("cannot renew the leases: {}", renewed.error().message);
    held.lost.request_stop();
  }
}

}  // namespace arena
