#!/bin/sh
# Creates Temporal's two databases, or brings them up to date. Safe to run at every start.
set -eu

sql_tool() {
  temporal-sql-tool --plugin postgres12 --ep postgres -p 5432 -u lakemap --db "$@"
}

prepare() {
  sql_tool "$1" create
  sql_tool "$1" setup-schema -v 0.0
  sql_tool "$1" update-schema -d "/etc/temporal/schema/postgresql/v12/$2/versioned"
}

prepare temporal temporal
prepare temporal_visibility visibility
