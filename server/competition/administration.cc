#include "server/competition/administration.h"

#include <algorithm>
#include <array>

#include <spdlog/spdlog.h>

#include "game/base/name_key.h"
#include "server/access/access.h"
#include "server/competition/roster.h"
#include "server/report/csv.h"

namespace arena {
namespace {

constexpr std::array<std::string_view, 6> kHostVerbs = {"add",        "revoke",    "rename",
                                                        "disqualify", "reinstate", "void"};

Status CheckVoidable(const Book& book, const std::string& match_id) {
  const auto counts = [&](const auto& pair) {
    return pair.second->id() == match_id && pair.first.kind != FixtureKind::kQualifier;
  };
  const auto failed = [&](const auto& pair) { return pair.second.id == match_id; };
  if (std::ranges::any_of(book.played(), counts) || std::ranges::any_of(book.failed(), failed))
    return {};
  return Error{ErrorCode::kNotFound, "no match " + Quote(match_id) + " counts in this competition"};
}

// Fails if a team other than `team` has `name`, in any spelling, as its own or its shown name.
Status CheckNameIsFree(const Book& book, const std::string& team, const std::string& name) {
  const std::string key = GetNameKey(name);
  for (const auto& [other, record] : book.teams()) {
    if (other != team && (GetNameKey(other) == key || GetNameKey(record.shown) == key))
      return Invalid("another team goes by {}: it is the team {}", Quote(name), Quote(other));
  }
  return {};
}

// `act`, with its team spelt as the book spells it.
Result<HostAct> CheckHostAct(const Book& book, HostAct act) {
  if (std::ranges::count(kHostVerbs, act.verb) == 0) {
    return Invalid("there is no act {}; the choices are {}", Quote(act.verb),
                   Join(kHostVerbs, ", "));
  }
  if (act.verb == "void") {
    ARENA_TRY(CheckVoidable(book, act.subject));
  } else if (act.verb == "add") {
    // Another spelling is refused: a host who means a new team must not revoke this one's invite.
    ARENA_TRY(CheckEntrantName(act.subject));
    if (!book.teams().contains(act.subject))
      ARENA_TRY(CheckNameIsFree(book, act.subject, act.subject));
  } else {
    act.subject = ARENA_TRY(book.ResolveTeamName(act.subject));
  }
  if (act.verb == "rename") {
    ARENA_TRY(CheckTeamName(act.detail));
    ARENA_TRY(CheckNameIsFree(book, act.subject, act.detail));
  }
  return act;
}

}  // namespace

Status Administration::ApplyRoster() {
  const std::lock_guard one_at_a_time(mutex_);
  ARENA_TRY(MakePrivateFolder(invite_directory_));
  const Book book = competition_.CopyOfBook();
  const auto make_act = [](const char* verb, const std::string& team,
                           const std::string& detail = "") {
    return HostAct{.by = kRosterActor, .verb = verb, .subject = team, .detail = detail};
  };
  std::set<std::string> listed;  // By GetNameKey.
  std::string index = "team,file\n";
  for (const auto& [name, shown_name] : competition_.rules().roster.teams) {
    const Result<std::string> known = book.ResolveTeamName(name);
    const std::string team = known.ok() ? *known : name;
    if (!known.ok()) {
      ARENA_TRY(AddTeam(ARENA_TRY(CheckHostAct(book, make_act("add", team))), /*exists=*/false));
    } else if (book.TeamOf(team).enrolment != Enrolment::kRoster) {
      ARENA_TRY(competition_.RecordAct(make_act("enrol", team)));
    }
    if (shown_name != name && book.TeamOf(team).shown == team)
      ARENA_TRY(competition_.RecordAct(make_act("rename", team, shown_name)));
    listed.insert(GetNameKey(team));
    index += CsvText(name) + "," + InviteFileName(team) + "\n";
  }
  for (const auto& [team, record] : book.teams()) {
    // A file without a roster removes nobody.
    if (record.enrolment == Enrolment::kRoster && !listed.empty() &&
        !listed.contains(GetNameKey(team)))
      ARENA_TRY(competition_.RecordAct(make_act("remove", team)));
  }
  spdlog::info("the invites of {} teams are in {}", listed.size(), invite_directory_.string());
  return WriteFile(invite_directory_ / "index.csv", index);
}

Result<std::string> Administration::ApplyAct(HostAct act) {
  const std::lock_guard one_at_a_time(mutex_);
  const Book book = competition_.CopyOfBook();
  act = ARENA_TRY(CheckHostAct(book, std::move(act)));
  if (act.verb == "add") return AddTeam(act, book.teams().contains(act.subject));
  if (act.verb == "revoke") ARENA_TRY(access_.tokens().Revoke(act.subject));
  ARENA_TRY(competition_.RecordAct(act));
  if (act.verb == "disqualify")
    end_sessions_(act.subject, Team{.disqualified = true}.CheckEligible().error());
  return "";
}

Result<std::string> Administration::AddTeam(const HostAct& act, bool exists) {
  const Status revoked = exists ? access_.tokens().Revoke(act.subject) : Status();
  if (!revoked.ok() && revoked.error().code != ErrorCode::kNotFound) return revoked.error();
  std::string invite = ARENA_TRY(access_.Invite({.name = act.subject})).ToInvite();
  ARENA_TRY(WriteFile(invite_directory_ / InviteFileName(act.subject), invite, kOwnerOnly));
  ARENA_TRY(competition_.RecordAct(act));
  return invite;
}

}  // namespace arena
