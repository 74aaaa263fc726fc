#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "game/base/result.h"
#include "game/limits.h"
#include "server/limits.h"

namespace arena {

enum class Resource {
  kStreams,
  kSpareStreams,  // For a seat that comes back while its dead stream still counts.
  kCalls,         // For results and transcripts. Each holds a thread.
  kRooms,
  kMatches,
  kAttachments,  // This and the rest are in bytes.
  kMemory,
  kDisk,
  kStored,  // Results and transcripts of ended matches (MatchFacts::storage_charged).
};
inline constexpr size_t kResourceCount = static_cast<size_t>(Resource::kStored) + 1;

// How much of each resource may be in use at once.
class Allowances {
 public:
  Allowances();  // The defaults of game/limits.h.

  static Allowances Unlimited();

  // Changes one, given as `name=value`.
  Status Set(std::string_view setting);
  // For what is counted elsewhere. An empty `team` is the whole server.
  Status Check(Resource resource, const std::string& team, double held) const;
  const Allowance& operator[](Resource resource) const {
    return allowances_[static_cast<size_t>(resource)];
  }

 private:
  std::array<Allowance, kResourceCount> allowances_;
};

// Some amount of a resource, which is given back when the last copy goes.
using Lease = std::shared_ptr<const void>;

// Counts what each team holds, and what all hold together. Thread-safe, and calls nothing back.
// It must outlive its leases.
class Quotas {
 public:
  explicit Quotas(const Allowances& allowances = {}) : allowances_(allowances) {}

  // Charges `amount` to each of `teams`, and once to the server; or refuses, and charges nothing.
  // The local team is everyone, so only the server's limits bind it.
  Result<Lease> Take(Resource resource, const std::set<std::string>& teams, double amount = 1);
  // For a competition's match. It is charged to no team, and may use what Reserve has set aside.
  Result<Lease> TakeReserved(Resource resource, double amount = 1);
  // Keeps Take from using the last `amount` of the server's limit.
  void Reserve(Resource resource, double amount);

  double InUse(Resource resource);
  const Allowances& allowances() const { return allowances_; }

 private:
  // Amounts are whole numbers, so these sums are exact.
  struct Usage {
    double in_all = 0;
    double reserved_in_use = 0;  // The part of `in_all` that TakeReserved has charged.
    double reserve = 0;
    std::map<std::string, double> by_team;

    void Add(const std::set<std::string>& teams, bool reserved, double amount);
  };

  Result<Lease> Acquire(Resource resource, const std::set<std::string>& teams, bool reserved,
                        double amount);

  const Allowances allowances_;
  std::mutex mutex_;
  std::array<Usage, kResourceCount> usage_;
};

}  // namespace arena
