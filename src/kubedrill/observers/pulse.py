"""Detects CPU starvation by doing a little work on a fixed schedule, and printing how far it falls behind.

One runs on each node, as `python -m kubedrill.observers.pulse`. It has the CPU weight of a shop's pod and about the CPU
use of the busiest one. So it falls behind when a shop would, whatever is wrong inside that shop.
"""

import sys
import time

_INTERVAL_S = 0.25
_WORK_S = 0.005
_MIN_REPORTED_LAG_S = 0.25
# A lag this long already shows starvation, and catching up on more would only spoil later episodes.
_MAX_BACKLOG_S = 5


def main() -> None:
    due = time.monotonic()
    while True:
        due += _INTERVAL_S
        time.sleep(max(0, due - time.monotonic()))
        done = time.process_time() + _WORK_S
        while time.process_time() < done:
            pass
        lag_s = time.monotonic() - due
        if lag_s > _MIN_REPORTED_LAG_S:
            sys.stdout.write(f"{time.time():.3f} {lag_s:.3f}\n")
            sys.stdout.flush()
        due += max(0, lag_s - _MAX_BACKLOG_S)


if __name__ == "__main__":
    main()
