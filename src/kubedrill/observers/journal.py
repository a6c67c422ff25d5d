"""A journal is an append-only file of JSON lines. It outlives its container, and the operator copies it as it grows."""

from pathlib import Path

from aiohttp import web
from pydantic import BaseModel

from kubedrill.files.json_files import whole_lines

FOLDER = Path("/data/journals")

_PIECE_BYTES = 8 * 1024 * 1024


class Journal:
    def __init__(self, name: str, folder: Path = FOLDER) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / f"{name}.jsonl"
        self._file = self.path.open("ab")
        # A line that a crash cut short would spoil the next one.
        self._file.truncate(sum(map(len, whole_lines(self.path))))

    def write(self, *entries: BaseModel) -> None:
        self._file.write("".join(f"{entry.model_dump_json()}\n" for entry in entries).encode())
        self._file.flush()

    def clear(self) -> None:
        self._file.truncate(0)


async def _read(request: web.Request) -> web.Response:
    path = FOLDER / f"{request.match_info['name']}.jsonl"
    if not path.exists():
        return web.Response(body=b"")
    with path.open("rb") as file:
        file.seek(int(request.query["offset"]))
        # The read goes on to the end of a line, so that a very long line cannot hide those after it.
        piece = file.read(_PIECE_BYTES) + file.readline()
    return web.Response(body=piece[: piece.rfind(b"\n") + 1])


ROUTE = web.get("/journals/{name:[a-z]+}", _read)
