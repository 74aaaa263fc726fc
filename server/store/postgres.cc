// Dialect::Postgres. It relies on no session state, so it works behind a transaction pooler.
#include <algorithm>

#include <libpq-fe.h>
#include <soci/soci.h>

#include "server/store/dialect.h"
#include "server/store/postgres_url.h"
#include "server/store/unnamed_statement_backend.h"

namespace arena {
namespace {

// Within about 15 s, the database drops an unreachable client, and releases its locks.
constexpr std::string_view kConfigureKeepalives =
    "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 5; "
    "SET tcp_user_timeout = 15000";

// The timeout releases the row locks of a client that stalls inside a transaction.
constexpr std::string_view kBeginTransaction =
    "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = 15000; "
    "SET LOCAL client_min_messages = error";

// The server lock belongs to a transaction that stays open. A session lock would stay on a pooled
// backend, which the pooler hands to the next client. The transaction holds no snapshot, so it does
// not delay vacuuming.
constexpr std::string_view kAcquireServerLock =
    "SELECT set_config(name, '0', true) FROM pg_settings "
    "WHERE name IN ('idle_in_transaction_session_timeout', 'transaction_timeout'); "
    "SELECT pg_try_advisory_xact_lock(7070, 2)";

// Since PostgreSQL 15, GRANT ALL ON DATABASE does not allow creating tables in `public`. It allows
// creating a schema named after the user, which is first in the default search_path.
constexpr std::string_view kPrepareSchema = R"(DO $$ BEGIN
  PERFORM pg_advisory_xact_lock(7070, 1);
  IF has_schema_privilege(current_schema(), 'CREATE') THEN
    RETURN;
  ELSIF has_database_privilege(current_database(), 'CREATE')
      AND NOT EXISTS (SELECT FROM pg_tables WHERE tablename = 'schema_versions') THEN
    CREATE SCHEMA IF NOT EXISTS AUTHORIZATION CURRENT_USER;
  ELSE
    RAISE 'user % lacks the CREATE privilege; connect as the user that created the tables, or '
      'for a new database run ALTER DATABASE % OWNER TO %',
      current_user, quote_ident(current_database()), quote_ident(current_user);
  END IF;
END $$)";

using PgConnection = std::unique_ptr<PGconn, decltype(&PQfinish)>;
using PgResult = std::unique_ptr<PGresult, decltype(&PQclear)>;

bool ContainsAny(std::string_view text, std::initializer_list<std::string_view> substrings) {
  return std::ranges::any_of(
      substrings, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

// Whether a running database rejects `url` for a reason that waiting cannot fix. PQping alone
// cannot tell: it reports PQPING_OK for a wrong password and for a full max_connections alike.
bool IsRejectedPermanently(const std::string& url) {
  const auto is_running = [&] { return PQping(url.c_str()) == PQPING_OK; };
  if (!is_running()) return false;
  // libpq exposes the SQLSTATE of a connection failure only in a verbose message.
  const PgConnection connection(PQconnectStart(url.c_str()), PQfinish);
  PQsetErrorVerbosity(connection.get(), PQERRORS_VERBOSE);
  PQreset(connection.get());
  // Class 53 is insufficient resources, and 57P is a shutdown or a start-up. The last is PgBouncer.
  return PQstatus(connection.get()) != CONNECTION_OK &&
         !ContainsAny(PQerrorMessage(connection.get()),
                      {":  53", ":  57P", "no more connections allowed"}) &&
         is_running();
}

class PostgresDialect final : public Dialect {
 public:
  PostgresDialect(std::string url, bool exclusive) : url_(std::move(url)), exclusive_(exclusive) {
    networked = true;
    begin = kBeginTransaction;
    prepare_schema = kPrepareSchema;
    now = "CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT)";
    started = "CAST(EXTRACT(EPOCH FROM pg_postmaster_start_time()) * 1000000 AS BIGINT)";
    skipping_busy = "FOR UPDATE SKIP LOCKED";
  }

  Result<std::unique_ptr<soci::session>> Connect() override {
    try {
      auto session = std::make_unique<soci::session>(GetUnnamedStatementBackend(), url_);
      *session << kConfigureKeepalives;
      has_connected_ = true;
      return session;
    } catch (const soci::soci_error& error) {
      return MakeConnectionError(error.get_error_message());
    }
  }

  Status EnsureExclusiveAccess() override {
    if (!exclusive_ || IsLockHeld()) return {};
    lock_connection_.reset();
    PgConnection connection(PQconnectdb(url_.c_str()), PQfinish);
    if (PQstatus(connection.get()) != CONNECTION_OK)
      return MakeConnectionError(PQerrorMessage(connection.get()));
    const std::string query =
        fmt::format("{}; {}; {}", kBeginTransaction, kConfigureKeepalives, kAcquireServerLock);
    const PgResult result(PQexec(connection.get(), query.c_str()), PQclear);
    if (PQresultStatus(result.get()) != PGRES_TUPLES_OK)
      return Unavailable("{}", PQerrorMessage(connection.get()));
    if (*PQgetvalue(result.get(), 0, 0) != 't') return Unavailable("another server is using it");
    lock_connection_ = std::move(connection);
    return {};
  }

 private:
  // A round trip, since a connection that the database has closed can still appear open.
  bool IsLockHeld() const {
    if (!lock_connection_) return false;
    const PgResult result(PQexec(lock_connection_.get(), ""), PQclear);
    return PQtransactionStatus(lock_connection_.get()) == PQTRANS_INTRANS;
  }

  // Once the URL has worked, every failure is treated as an outage.
  Error MakeConnectionError(const std::string& message) const {
    if (has_connected_) return Unavailable("{}", message);
    if (ContainsAny(message, {"certificate verify failed", "root certificate file"}))
      return Invalid("set sslrootcert=FILE in the URL to the database's CA file: {}", message);
    const bool permanent =
        ContainsAny(message, {"does not match host name", "does not support SSL"}) ||
        IsRejectedPermanently(url_);
    return {permanent ? ErrorCode::kInvalid : ErrorCode::kUnavailable, message};
  }

  const std::string url_;
  const bool exclusive_;
  bool has_connected_ = false;
  PgConnection lock_connection_{nullptr, PQfinish};
};

}  // namespace

Result<std::unique_ptr<Dialect>> Dialect::Postgres(const std::string& url, bool exclusive) {
  return std::make_unique<PostgresDialect>(ARENA_TRY(CompletePostgresUrl(url)), exclusive);
}

}  // namespace arena
