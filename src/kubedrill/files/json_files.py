"""Reads JSON and JSON Lines files into models, and tells a damaged file from one of a later release."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from kubedrill.errors import InputError

M = TypeVar("M", bound=BaseModel)


class DamagedError(InputError):
    """A file is corrupt. A file in a later release's format raises a plain InputError instead."""


def whole_lines(path: Path) -> Iterator[bytes]:
    """Yields the complete lines of a file, leaving out a last line that is still being written."""
    with path.open("rb") as file:
        yield from (line for line in file if line.endswith(b"\n"))


def read_lines(path: Path, model: type[M]) -> list[M] | None:
    return [_parse(path, line, model) for line in whole_lines(path)] if path.exists() else None


def read_model(path: Path, model: type[M]) -> M:
    try:
        return _parse(path, path.read_bytes().removeprefix(codecs.BOM_UTF8), model)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _parse(path: Path, text: bytes, model: type[M]) -> M:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        if where == "version" and isinstance(problem["input"], int):
            raise InputError(f"{path} has version {problem['input']} of its format; upgrade kubedrill") from None
        what = f"{where} {problem['msg']}".lstrip()
        raise DamagedError(f"{path} is damaged: {what}") from None
