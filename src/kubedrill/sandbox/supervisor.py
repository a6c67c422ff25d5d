"""Runs an agent's script in the workbench, and saves its output and its exit code under the prefix that it is given.

The workbench has no kubedrill, so this file is passed to its Python as text and uses only the standard library.
The output is held in memory and saved again and again, so a script can neither fill the disk with it nor delete it.
"""

import contextlib
import os
import select
import subprocess
import sys
import time
from pathlib import Path

_SAVE_EVERY_S = 0.2
_CANNOT_START = 127


class _Log:
    def __init__(self, path: Path, max_bytes: int) -> None:
        self._path, self._half = path, max_bytes // 2
        self._kept, self._size, self._saved_size = bytearray(), 0, 0

    def add(self, piece: bytes) -> None:
        self._size += len(piece)
        self._kept += piece
        del self._kept[self._half : max(self._half, len(self._kept) - self._half)]

    def save(self) -> None:
        """Writes a sparse file of the output's true size, with a hole where the middle was dropped."""
        if self._size == self._saved_size and self._path.exists():
            return
        partial = self._path.with_suffix(".partial")
        # If the script has filled the volume, the previous copy stays.
        with contextlib.suppress(OSError):
            with partial.open("wb") as file:
                file.write(self._kept[: self._half])
                file.seek(self._size - len(self._kept), os.SEEK_CUR)
                file.write(self._kept[self._half :])
            partial.replace(self._path)
            self._saved_size = self._size


def _run(script: str, log: _Log) -> int:
    # This process keeps the writing end open. Otherwise a script that closed its output would make the loop spin.
    output, writing_end = os.pipe()
    try:
        process = subprocess.Popen([script], stdout=writing_end, stderr=writing_end, start_new_session=True)
    except OSError as error:
        first_line = Path(script).read_bytes().partition(b"\n")[0]
        log.add(first_line[:500] + f": bad interpreter: {error.strerror}\n".encode())
        return _CANNOT_START
    saved_at = time.monotonic()
    while True:
        code = process.poll()
        # One read empties the pipe, so the one after the exit gets the script's last output.
        if select.select([output], [], [], _SAVE_EVERY_S if code is None else 0)[0]:
            log.add(os.read(output, 1024 * 1024))
        if code is not None:
            return code if code >= 0 else 128 - code
        if time.monotonic() - saved_at >= _SAVE_EVERY_S:
            log.save()
            saved_at = time.monotonic()


def main(script: str, prefix: str, max_bytes: str) -> None:
    log = _Log(Path(f"{prefix}.log"), int(max_bytes))
    code = _run(script, log)
    log.save()
    Path(f"{prefix}.exit").write_text(str(code))


if __name__ == "__main__":
    main(*sys.argv[1:])
