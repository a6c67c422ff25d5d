# Starts the script $1 once, under the supervisor on standard input, which saves to "$2.log" and "$2.exit".
# It is detached, so that it outlives this exec and a restart of the operator.
# The folder of $2, which the script cannot delete, stays locked until the supervisor ends or is killed.
set -eu
supervisor=$(cat)
[ ! -e "$2.started" ] || exit 0
exec 9< "${2%/*}"
flock 9
chmod +x "$1"
: > "$2.started"
setsid python3 -I -c "$supervisor" "$@" < /dev/null > /dev/null 2>&1 &
