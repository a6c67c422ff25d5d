# Makes the database on the first start, and then runs the server with this script's arguments.
set -eu
if [ ! -e /data/ready ]; then
  rm -rf "$PGDATA"
  initdb --username=postgres --pwfile=<(echo "$POSTGRES_PASSWORD") --auth-local=trust --auth-host=scram-sha-256 --no-sync
  echo "host all all all scram-sha-256" >> "$PGDATA/pg_hba.conf"
  postgres --single -F postgres > /dev/null <<SQL
CREATE ROLE miniflux LOGIN PASSWORD '$MINIFLUX_PASSWORD'
CREATE DATABASE miniflux OWNER miniflux
SQL
  touch /data/ready
fi
rm -f "$PGDATA/postmaster.pid" /tmp/.s.PGSQL.*
exec postgres -c listen_addresses='*' -c unix_socket_directories=/tmp -c shared_buffers=32MB -c log_lock_waits=on "$@"
