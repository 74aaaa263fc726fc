#include "server/store/schema.h"

#include <utility>
#include <vector>

#include <soci/soci.h>

namespace arena {
namespace {

// The statements that take the database from one format to the next, starting from an empty one.
// A released migration never changes: to alter the schema, add one.
using Migration = std::vector<const char*>;

Migration AddMatchesAndTokens() {
  return {
      // `result` is an arena.v1.Result in base64. Until `ended_at` is set, it is the result
      // that stands if the server dies, and nobody may see it. A house bot's owner is empty.
      R"(CREATE TABLE matches (
           id TEXT PRIMARY KEY,
           started_at BIGINT NOT NULL,
           ended_at BIGINT,
           learner_owner TEXT NOT NULL,
           adversary_owner TEXT NOT NULL,
           learner_key TEXT NOT NULL,
           adversary_key TEXT NOT NULL,
           result TEXT NOT NULL))",
      "CREATE INDEX matches_by_end ON matches (ended_at)",
      "CREATE INDEX matches_by_learner_key ON matches (learner_key)",
      "CREATE INDEX matches_by_adversary_key ON matches (adversary_key)",
      R"(CREATE TABLE tokens (
           hash TEXT PRIMARY KEY,
           team TEXT NOT NULL,
           admin INTEGER NOT NULL,
           issued_at BIGINT NOT NULL,
           revoked INTEGER NOT NULL))",
  };
}

Migration AddCompetitions() {
  return {
      // A mark's team is empty. A match names its entries in its result.
      R"(CREATE TABLE entries (
           id TEXT PRIMARY KEY,
           phase TEXT NOT NULL,
           rules TEXT NOT NULL,
           freezes INTEGER NOT NULL,
           team TEXT NOT NULL,
           seat TEXT NOT NULL,
           bot TEXT NOT NULL,
           number BIGINT NOT NULL))",
      R"(CREATE TABLE host_acts (
           number BIGINT PRIMARY KEY,
           done_at BIGINT NOT NULL,
           done_by TEXT NOT NULL,
           verb TEXT NOT NULL,
           subject TEXT NOT NULL,
           detail TEXT NOT NULL))",
  };
}

Migration AddWorkers() {
  return {
      // The digest of a sealed entry.
      "ALTER TABLE entries ADD COLUMN image TEXT NOT NULL DEFAULT ''",
      // The size of a transcript that no competition asked for.
      "ALTER TABLE matches ADD COLUMN charged_bytes BIGINT NOT NULL DEFAULT 0",
      R"(CREATE INDEX matches_charged ON matches (learner_owner, adversary_owner, charged_bytes)
           WHERE charged_bytes > 0)",
      // `task` and `outcome` are messages of job.proto, in base64.
      R"(CREATE TABLE jobs (
           id TEXT PRIMARY KEY,
           batch TEXT NOT NULL,
           name TEXT NOT NULL,
           kind TEXT NOT NULL,
           task TEXT NOT NULL,
           due BIGINT NOT NULL,
           held_at BIGINT NOT NULL DEFAULT 0,
           attempt INTEGER NOT NULL DEFAULT 0,
           excused INTEGER NOT NULL DEFAULT 0,
           ended INTEGER NOT NULL DEFAULT 0,
           outcome TEXT NOT NULL DEFAULT '',
           problem TEXT NOT NULL DEFAULT '',
           UNIQUE (batch, name)))",
      "CREATE INDEX jobs_to_take ON jobs (due) WHERE ended = 0",
      "CREATE INDEX jobs_to_collect ON jobs (batch) WHERE ended = 1",
      // `data` and `output` are in base64.
      R"(CREATE TABLE pieces (
           file TEXT NOT NULL,
           number INTEGER NOT NULL,
           data TEXT NOT NULL,
           PRIMARY KEY (file, number)))",
      R"(CREATE TABLE bot_logs (
           match_id TEXT NOT NULL,
           seat TEXT NOT NULL,
           image TEXT NOT NULL,
           ending TEXT NOT NULL,
           output TEXT NOT NULL,
           PRIMARY KEY (match_id, seat)))",
  };
}

Migration AddPhaseClosings() {
  return {
      // An EntryStatus.
      "ALTER TABLE entries ADD COLUMN status INTEGER NOT NULL DEFAULT 0",
      // `closes` is the closing time that the phase had, in seconds since 1970.
      "CREATE TABLE phase_closings (phase TEXT PRIMARY KEY, closes BIGINT NOT NULL)",
  };
}

}  // namespace

Status Migrate(soci::session& sql) {
  sql << "CREATE TABLE IF NOT EXISTS schema_versions (version INTEGER PRIMARY KEY)";
  int version = 0;
  sql << "SELECT COUNT(*) FROM schema_versions", soci::into(version);
  const std::vector migrations = {AddMatchesAndTokens(), AddCompetitions(), AddWorkers(),
                                  AddPhaseClosings()};
  if (std::cmp_greater(version, migrations.size())) {
    return Invalid("the database has format {}, from a later release; this one reads up to {}",
                   version, migrations.size());
  }
  while (std::cmp_less(version, migrations.size())) {
    for (const char* statement : migrations[version++]) sql << statement;
    sql << "INSERT INTO schema_versions VALUES (:version)", soci::use(version);
  }
  return {};
}

}  // namespace arena
