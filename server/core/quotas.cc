#include "server/core/quotas.h"

#include <cmath>

#include "game/base/text.h"
#include "server/core/caller.h"
#include "server/limits.h"

namespace arena {
namespace {

constexpr std::string_view kTeamPrefix = "team-";

struct QuotaRow {
  std::string_view name;  // In `--limit`.
  std::string_view what;
  double unit;
  Allowance allowance;  // In units.
  std::string_view remedy;
};

constexpr double kMebibyte = 1 << 20;

// In the order of Resource.
constexpr std::array<QuotaRow, kResourceCount> kQuotaRows = {{
    {"streams", "open streams", 1, kStreamAllowance, "close some"},
    {"spare-streams", "spare streams", 1, kStreamAllowance, "close some"},
    {"calls", "calls for records", 1, kCallAllowance, "let one finish"},
    {"rooms", "waiting rooms", 1, kRoomAllowance, "leave one"},
    {"matches", "running matches", 1, kMatchAllowance, "let one end"},
    {"attachments", "MiB of attachments", kMebibyte, kAttachmentMibAllowance,
     "send smaller files, let a match end"},
    {"memory", "MiB of memory", kMebibyte, kMemoryMibAllowance,
     "play fewer lanes or rounds, let a match end"},
    {"disk", "MiB of disk for transcripts", kMebibyte, kDiskMibAllowance,
     "play fewer lanes or rounds, leave out --record"},
    {"stored", "MiB of stored results and transcripts", kMebibyte, kStoredMibAllowance,
     "play offline with `arena match`"},
}};

// `team` is empty for the server's own limit.
Status CheckFits(const QuotaRow& row, std::string_view team, double held, double amount,
                 double limit) {
  if (held + amount <= limit) return {};
  return OverLimit(
      "{} would have {:.0f} {}, over the limit of {:.0f}; {}, or ask the host to raise --limit "
      "{}{}",
      team.empty() ? "the server" : "team " + Quote(team), std::ceil((held + amount) / row.unit),
      row.what, limit / row.unit, row.remedy, team.empty() ? "" : kTeamPrefix, row.name);
}

}  // namespace

Allowances::Allowances() {
  for (size_t i = 0; i < kResourceCount; ++i) {
    const QuotaRow& row = kQuotaRows[i];
    allowances_[i] = {row.allowance.per_team * row.unit, row.allowance.in_all * row.unit};
  }
}

Allowances Allowances::Unlimited() {
  Allowances all;
  all.allowances_.fill({.per_team = Allowance().in_all});
  return all;
}

Status Allowances::Check(Resource resource, const std::string& team, double held) const {
  if (team == Caller::Local().name) return {};
  const Allowance& allowance = (*this)[resource];
  return CheckFits(kQuotaRows[static_cast<size_t>(resource)], team, held, 0,
                   team.empty() ? allowance.in_all : allowance.per_team);
}

Status Allowances::Set(std::string_view setting) {
  const size_t equals = setting.find('=');
  const std::optional<uint64_t> value =
      equals == std::string_view::npos ? std::nullopt : ParseCount(setting.substr(equals + 1));
  if (!value) return Invalid("{} is not a name, '=' and a whole number", Quote(setting));
  std::string_view name = setting.substr(0, equals);
  const bool per_team = name.starts_with(kTeamPrefix);
  if (per_team) name.remove_prefix(kTeamPrefix.size());
  for (size_t i = 0; i < kResourceCount; ++i) {
    if (kQuotaRows[i].name != name) continue;
    (per_team ? allowances_[i].per_team : allowances_[i].in_all) = *value * kQuotaRows[i].unit;
    return {};
  }
  return Invalid("there is no limit {}; the choices are {}, and each with '{}' in front",
                 Quote(setting.substr(0, equals)),
                 Join(kQuotaRows, ", ", [](const QuotaRow& row) { return row.name; }), kTeamPrefix);
}

void Quotas::Usage::Add(const std::set<std::string>& teams, bool reserved, double amount) {
  in_all += amount;
  if (reserved) reserved_in_use += amount;
  for (const std::string& team : teams) {
    by_team[team] += amount;
    if (by_team[team] == 0) by_team.erase(team);
  }
}

Result<Lease> Quotas::Take(Resource resource, const std::set<std::string>& teams, double amount) {
  return Acquire(resource, teams, /*reserved=*/false, amount);
}

Result<Lease> Quotas::TakeReserved(Resource resource, double amount) {
  return Acquire(resource, {}, /*reserved=*/true, amount);
}

void Quotas::Reserve(Resource resource, double amount) {
  const std::lock_guard lock(mutex_);
  usage_[static_cast<size_t>(resource)].reserve =
      std::min(std::ceil(amount), allowances_[resource].in_all);
}

Result<Lease> Quotas::Acquire(Resource resource, const std::set<std::string>& teams, bool reserved,
                              double amount) {
  amount = std::ceil(amount);
  const QuotaRow& row = kQuotaRows[static_cast<size_t>(resource)];
  const Allowance& allowance = allowances_[resource];
  Usage& usage = usage_[static_cast<size_t>(resource)];
  {
    const std::lock_guard lock(mutex_);
    for (const std::string& team : teams) {
      if (team == Caller::Local().name) continue;
      const double held = usage.by_team.contains(team) ? usage.by_team[team] : 0;
      ARENA_TRY(CheckFits(row, team, held, amount, allowance.per_team));
    }
    ARENA_TRY(CheckFits(row, "", usage.in_all, amount, allowance.in_all));
    if (!reserved) {
      ARENA_TRY(CheckFits(row, "", usage.in_all - usage.reserved_in_use, amount,
                          allowance.in_all - usage.reserve)
                    .In("part of the server's capacity is reserved for the competition"));
    }
    usage.Add(teams, reserved, amount);
  }
  return Lease(&usage, [this, teams, reserved, amount](Usage* charged) {
    const std::lock_guard lock(mutex_);
    charged->Add(teams, reserved, -amount);
  });
}

double Quotas::InUse(Resource resource) {
  const std::lock_guard lock(mutex_);
  return usage_[static_cast<size_t>(resource)].in_all;
}

}  // namespace arena
