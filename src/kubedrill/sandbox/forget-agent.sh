# Empties every place in the workbench that an agent can write to, but for its working directory.
# What cannot be removed is left, or an agent could turn its episode into an error of the testbed.
# The relay that holds an image's working directory has another home, and the image gets a new container instead.
if [ "$HOME" = /home/app ]; then
  find /tmp /dev/shm /dev/mqueue "$HOME" -mindepth 1 -maxdepth 1 ! -path "$PWD" \
    -exec sh -c 'chmod -R u+rwX "$@"; rm -rf "$@"' sh {} +
  [ ! -w /dev/termination-log ] || : > /dev/termination-log
  ipcrm --all
fi 2> /dev/null
rm -rf -- "$@" 2> /dev/null
find . -mindepth 1 -maxdepth 1 -printf '%P\0' | head -c 100000
