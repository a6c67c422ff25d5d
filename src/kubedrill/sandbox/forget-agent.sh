# Empties every place in the workbench that an agent can write to, except its working directory.
# There it deletes only the files that the arguments name, and then it lists the rest.
# Failures are ignored. Otherwise an agent could turn its episode into an error of the testbed.
# A relay container has another $HOME and skips the first step, since an image agent gets a new container instead.
if [ "$HOME" = /home/app ]; then
  find /tmp /dev/shm /dev/mqueue "$HOME" -mindepth 1 -maxdepth 1 ! -path "$PWD" \
    -exec sh -c 'chmod -R u+rwX "$@"; rm -rf "$@"' sh {} +
  [ ! -w /dev/termination-log ] || : > /dev/termination-log
  ipcrm --all
fi 2> /dev/null
rm -rf -- "$@" 2> /dev/null
find . -mindepth 1 -maxdepth 1 -printf '%P\0' | head -c 100000
