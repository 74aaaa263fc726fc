#pragma once

namespace soci {
class backend_factory;  // NOLINT(readability-identifier-naming)
}

namespace arena {

// SOCI's PostgreSQL backend, restricted to unnamed prepared statements. SOCI releases a named one
// with an SQL DEALLOCATE and ignores its failure. PgBouncer 1.21 and later rename such statements,
// so that DEALLOCATE aborts the transaction, and the following COMMIT reports no error.
const soci::backend_factory& GetUnnamedStatementBackend();

}  // namespace arena
