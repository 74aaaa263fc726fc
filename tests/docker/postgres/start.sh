#!/usr/bin/env bash
# On the first start, makes the user and the database that the official image would.
set -euo pipefail
if [[ $PGDATA != /var/lib/postgresql/data ]]; then
  echo "PGDATA is $PGDATA, so the volume at /var/lib/postgresql/data would be unused" >&2
  exit 1
fi
if [[ ! -f $PGDATA/PG_VERSION ]]; then
  user=${POSTGRES_USER:-postgres}
  database=${POSTGRES_DB:-$user}
  : "${POSTGRES_PASSWORD:?}"
  initdb --username="$user" --pwfile=<(echo "$POSTGRES_PASSWORD")
  echo "host all all all scram-sha-256" >>"$PGDATA/pg_hba.conf"
  echo "listen_addresses = '*'" >>"$PGDATA/postgresql.conf"
  if [[ $database != postgres ]]; then
    postgres --single postgres <<<"CREATE DATABASE \"$database\""
  fi
fi
exec "$@"
