"""Reads Faults and Scenarios from files, and reports every problem in a file at once."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from kubedrill.errors import InputError
from kubedrill.model.resources import Fault, Scenario

MAX_FILE_BYTES = 256 * 1024
MAX_NODES = 50_000
MAX_DEPTH = 40
SUFFIXES = (".yaml", ".yml", ".json")

_KINDS: dict[str, type[Fault | Scenario]] = {"Fault": Fault, "Scenario": Scenario}


def read_resources(path: Path) -> list[tuple[Fault | Scenario, Path]]:
    """Each with the file that it is in. A folder stands for every YAML and JSON file below it."""
    below = sorted(file for file in path.rglob("*") if file.suffix.lower() in SUFFIXES and file.is_file())
    return [(resource, file) for file in (below if path.is_dir() else [path]) for resource in _read_file(file)]


def _read_file(path: Path) -> list[Fault | Scenario]:
    resources, problems = [], []
    for document in _documents(path):
        kind = document.get("kind") if isinstance(document, dict) else None
        # An Episode may share a file with its Scenario for `kubectl apply`. The CLI makes its own.
        if kind == "Episode":
            continue
        if not isinstance(kind, str) or kind not in _KINDS:
            problems.append(f"kind: expected Fault or Scenario, found {kind!r}")
            continue
        try:
            resources.append(_KINDS[kind].model_validate(document))
        except ValidationError as error:
            problems += describe(error)
    if problems:
        count = "1 problem" if len(problems) == 1 else f"{len(problems)} problems"
        raise InputError("\n  ".join([f"{path} has {count}:", *problems]))
    return resources


def describe(error: ValidationError) -> list[str]:
    def where(location: tuple[int | str, ...]) -> str:
        return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")

    return [f"{where(e['loc'])}: {e['msg'].removeprefix('Value error, ')}" for e in error.errors()]


def _documents(path: Path) -> list[object]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 1024} KiB")
        data = path.read_bytes()
        _refuse_if_vast(path, data)
        return [item for document in yaml.load_all(data, _Loader) for item in _items(document)]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None


def _items(document: object) -> list[object]:
    """`kubectl get` prints several objects as one List."""
    if isinstance(document, dict) and document.get("kind") == "List" and isinstance(document.get("items"), list):
        return list(document["items"])
    return [] if document is None else [document]


class _Loader(yaml.SafeLoader):
    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        """PyYAML would keep the last of two values, and silently lose a fix or a trap."""
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise ValueError(f"line {key.start_mark.line + 1}: {key.value!r} is given twice")
            seen.add(key.value)
        return node


def _refuse_if_vast(path: Path, data: bytes) -> None:
    """Counts values with aliases expanded, without expanding them: a few lines can stand for billions."""
    total = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(data, Loader=yaml.SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
            # An alias to a collection that is still open contains itself, so it is endless.
            sizes[event.anchor] = MAX_NODES
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = total - start
        total += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if total > MAX_NODES or len(opened) > MAX_DEPTH:
            raise InputError(f"{path} is past the limit of {MAX_NODES} values or {MAX_DEPTH} levels")
