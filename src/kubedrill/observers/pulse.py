"""Does a little work on a fixed schedule, and prints how far it falls behind: python -m kubedrill.observers.pulse

One runs on each node, with the CPU weight of a shop's pod and about the appetite of the busiest. So it falls behind
when a shop would, whatever is wrong inside that shop.
"""

import sys
import time

_BEAT_S = 0.25
_WORK_S = 0.005
_WORTH_A_LINE_S = 0.25
# Beyond this the point is made, and catching up would only spoil the Episodes that come afterwards.
_MOST_BACKLOG_S = 5


def main() -> None:
    due = time.monotonic()
    while True:
        due += _BEAT_S
        time.sleep(max(0, due - time.monotonic()))
        done = time.process_time() + _WORK_S
        while time.process_time() < done:
            pass
        lag_s = time.monotonic() - due
        if lag_s > _WORTH_A_LINE_S:
            sys.stdout.write(f"{time.time():.3f} {lag_s:.3f}\n")
            sys.stdout.flush()
        due += max(0, lag_s - _MOST_BACKLOG_S)


if __name__ == "__main__":
    main()
