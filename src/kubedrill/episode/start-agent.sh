# Starts "$1.script" once, detached, so that it outlives this exec and a restart of the operator.
# "$1.lock" is held until the script ends, even if it is killed before it can leave "$1.exit".
set -eu
exec 9> "$1.lock"
[ ! -e "$1.log" ] || exit 0
flock 9
chmod +x "$1.script"
setsid bash -c '"$0.script" 9>&-; echo $? > "$0.exit"' "$1" < /dev/null > "$1.log" 2>&1 &
