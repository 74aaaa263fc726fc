#include "server/store/competition_store.h"

#include <soci/soci.h>

namespace arena {

Status CompetitionStore::Put(const EntryRecord& entry) {
  const int freezes = entry.freezes ? 1 : 0;
  const std::string seat(Name(entry.seat));
  const long long number = entry.number;
  const int status = static_cast<int>(entry.status);
  return database_.Insist([&](soci::session& sql) -> Status {
    sql << "INSERT INTO entries (id, phase, rules, freezes, team, seat, bot, number, image, "
           "status) "
           "VALUES (:id, :phase, :rules, :freezes, :team, :seat, :bot, :number, :image, :status) "
           "ON CONFLICT (id) DO UPDATE SET bot = excluded.bot, status = excluded.status",
        soci::use(entry.id), soci::use(entry.phase), soci::use(entry.rules), soci::use(freezes),
        soci::use(entry.team), soci::use(seat), soci::use(entry.bot), soci::use(number),
        soci::use(entry.image), soci::use(status);
    return {};
  });
}

Result<std::vector<EntryRecord>> CompetitionStore::Entries() {
  std::vector<EntryRecord> entries;
  ARENA_TRY(database_.Transact([&](soci::session& sql) -> Status {
    EntryRecord entry;
    int freezes = 0;
    std::string seat;
    long long number = 0;
    int status = 0;
    soci::statement rows =
        (sql.prepare << "SELECT id, phase, rules, freezes, team, seat, bot, number, image, status "
                        "FROM entries",
         soci::into(entry.id), soci::into(entry.phase), soci::into(entry.rules),
         soci::into(freezes), soci::into(entry.team), soci::into(seat), soci::into(entry.bot),
         soci::into(number), soci::into(entry.image), soci::into(status));
    for (rows.execute(); rows.fetch(); entries.push_back(entry)) {
      entry.freezes = freezes != 0;
      entry.seat = ARENA_TRY(ReadSeat(seat));
      entry.number = number;
      entry.status = static_cast<EntryStatus>(status);
    }
    return {};
  }));
  return entries;
}

Status CompetitionStore::Log(const HostAct& act) {
  const long long at = act.at;
  return database_.Transact([&](soci::session& sql) -> Status {
    long long earlier = 0;
    sql << "SELECT COUNT(*) FROM host_acts", soci::into(earlier);
    sql << "INSERT INTO host_acts (number, done_at, done_by, verb, subject, detail) "
           "VALUES (:number, :done_at, :done_by, :verb, :subject, :detail)",
        soci::use(earlier), soci::use(at), soci::use(act.by), soci::use(act.verb),
        soci::use(act.subject), soci::use(act.detail);
    return {};
  });
}

Result<std::vector<HostAct>> CompetitionStore::Acts() {
  std::vector<HostAct> acts;
  ARENA_TRY(database_.Transact([&](soci::session& sql) -> Status {
    HostAct act;
    long long at = 0;
    soci::statement rows =
        (sql.prepare
             << "SELECT done_at, done_by, verb, subject, detail FROM host_acts ORDER BY number",
         soci::into(at), soci::into(act.by), soci::into(act.verb), soci::into(act.subject),
         soci::into(act.detail));
    for (rows.execute(); rows.fetch(); acts.push_back(act)) act.at = at;
    return {};
  }));
  return acts;
}

Status CompetitionStore::PutClosings(const PhaseClosings& closings) {
  return database_.Transact([&](soci::session& sql) -> Status {
    sql << "DELETE FROM phase_closings";
    for (const auto& [phase, closing_time] : closings) {
      const long long closes = closing_time;
      sql << "INSERT INTO phase_closings (phase, closes) VALUES (:phase, :closes)",
          soci::use(phase), soci::use(closes);
    }
    return {};
  });
}

Result<PhaseClosings> CompetitionStore::GetClosings() {
  PhaseClosings closings;
  ARENA_TRY(database_.Transact([&](soci::session& sql) -> Status {
    std::string phase;
    long long closes = 0;
    soci::statement rows = (sql.prepare << "SELECT phase, closes FROM phase_closings",
                            soci::into(phase), soci::into(closes));
    for (rows.execute(); rows.fetch();) closings[phase] = closes;
    return {};
  }));
  return closings;
}

Result<bool> CompetitionStore::HasCompetition() {
  long long row_count = 0;
  ARENA_TRY(database_.Transact([&](soci::session& sql) -> Status {
    sql << "SELECT (SELECT COUNT(*) FROM entries) + (SELECT COUNT(*) FROM host_acts)",
        soci::into(row_count);
    return {};
  }));
  return row_count > 0;
}

}  // namespace arena
