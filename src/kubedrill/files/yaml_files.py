"""Reads YAML and JSON files within limits, and reports every problem in a file at once, each with its line."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import yaml
from pydantic import ValidationError

from kubedrill.errors import InputError
from kubedrill.model.base import Spec
from kubedrill.model.crds import structural
from kubedrill.model.problems import Problem, ProblemsError, Where, problems_in
from kubedrill.scoring.answer import decode

MAX_FILE_BYTES = 256 * 1024
MAX_NODES = 50_000
MAX_DEPTH = 40

S = TypeVar("S", bound=Spec)

_ESCAPE = re.compile(r"(\\ud[89ab]..\\ud[c-f]..)|\\.", re.IGNORECASE)


@dataclass(frozen=True)
class Located:
    """A problem, with the file and the line where it is."""

    file: Path
    line: int | None
    problem: Problem

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.problem}" if self.line else f"{self.file}: {self.problem}"


class FileError(InputError):
    def __init__(self, path: Path | str, problems: Sequence[Located]) -> None:
        count = "1 problem" if len(problems) == 1 else f"{len(problems)} problems"
        super().__init__("\n  ".join([f"{path} has {count}:", *map(str, problems)]))
        self.problems = problems


@dataclass(frozen=True)
class Document:
    """One YAML document, with the parse tree that gives the line of each value."""

    file: Path
    data: object
    node: yaml.Node

    def parsed(self, model: type[S]) -> S:
        try:
            parsed = model.model_validate(self.data)
        except ValidationError as error:
            schema = model.model_json_schema()
            raise ProblemsError(problems_in(error, structural(schema, schema["$defs"]))) from None
        if problems := list(_misread_numbers(self.node)):
            raise ProblemsError(problems)
        return parsed

    def locate(self, problem: Problem) -> Located:
        """Finds the line of a problem's field, or of its nearest parent if the field is missing."""
        return Located(self.file, _descend(self.node, problem.where)[0].start_mark.line + 1, problem)


def _descend(node: yaml.Node, where: Where) -> tuple[yaml.Node, yaml.Node]:
    """Follows a path as far as it exists, and returns the key node and the value node at its end."""
    name = node
    for part in where:
        children: dict[object, tuple[yaml.Node, yaml.Node]] = {}
        if isinstance(node, yaml.MappingNode):
            children = {key.value: (key, value) for key, value in node.value if isinstance(key, yaml.ScalarNode)}
        elif isinstance(node, yaml.SequenceNode):
            children = {index: (item, item) for index, item in enumerate(node.value)}
        if part not in children:
            break
        name, node = children[part]
    return name, node


def read_documents(file: Path) -> list[Document]:
    def refusal(message: str, line: int | None = None) -> FileError:
        return FileError(file, [Located(file, line, Problem((), message))])

    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise refusal(f"it is larger than the limit of {MAX_FILE_BYTES // 1024} KiB")
        text = _join_surrogate_pairs(decode(data))
        if (line := _undecoded_line(text, data)) is not None:
            raise refusal("it is not in UTF-8; save it as UTF-8", line)
        if _exceeds_limits(text):
            raise refusal(f"it is past the limit of {MAX_NODES} values or {MAX_DEPTH} levels")
        nodes = list(yaml.compose_all(text, yaml.CSafeLoader))
        # PyYAML would keep the last of two values, and silently lose a fix or a trap.
        repeats = {key.start_mark.line + 1: key.value for node in nodes for key in _repeated_keys(node)}
        if repeats:
            problems = [Located(file, line, Problem((), f"{key!r} is given twice")) for line, key in repeats.items()]
            raise FileError(file, problems)
        whole = [Document(file, yaml.SafeLoader("").construct_document(node), node) for node in nodes]
    except OSError as error:
        raise refusal(f"cannot read it: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        # Quoted with escapes, since the usual causes cannot be seen: a tab, or a space that is not one.
        quoted = f", in {''.join(text.splitlines()[line - 1 : line])[:80]!a}" if line else ""
        raise refusal(f"it is not valid YAML: {error.problem}{quoted}", line) from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        # The last two come from a value that does not fit its explicit tag, such as `!!bool maybe`.
        raise refusal(f"it is not valid YAML: {' '.join(str(error).split())}") from None
    return [item for document in whole for item in _items(document)]


def _undecoded_line(text: str, data: bytes) -> int | None:
    """Returns the line of the first character that stands for bytes which could not be decoded."""
    before, mark, _ = text.partition("\ufffd")
    return before.count("\n") + 1 if mark and mark.encode() not in data else None


def _join_surrogate_pairs(text: str) -> str:
    """Replaces JSON's escaped surrogate pairs with their characters. They are the only JSON that YAML cannot read."""
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return text
    return _ESCAPE.sub(lambda escape: json.loads(f'"{escape[1]}"') if escape[1] else escape[0], text)


def _misread_numbers(node: yaml.Node, where: Where = ()) -> Iterator[Problem]:
    """Yields a problem for each number that YAML reads as octal or base 60, unless it is a file mode.

    YAML reads 0123 as 83 and 1:30 as 90, where an author means a tag or a time.
    """
    if isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            yield from _misread_numbers(item, (*where, index))
    elif isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            if not str(key.value).lower().endswith("mode"):
                yield from _misread_numbers(value, (*where, str(key.value)))
    elif node.tag.endswith(":int") and re.match(r"[-+]?0\d|.*:", node.value):
        number = yaml.SafeLoader("").construct_document(node)
        yield Problem(where, f"YAML reads {node.value} as {number}; put it in quotes, or write the plain number")


def _repeated_keys(node: yaml.Node) -> Iterator[yaml.Node]:
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _repeated_keys(item)
    elif isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    yield key
                seen.add(key.value)
            yield from _repeated_keys(value)


def _exceeds_limits(text: str) -> bool:
    """Returns whether the YAML is too large or too deep once its aliases are expanded.

    It measures without expanding them, because a few lines of aliases can stand for billions of values.
    """
    total = 0
    sizes: dict[str | None, tuple[int, int]] = {}
    # For each open collection: its anchor, the count at its start, and the deepest level reached inside it.
    opened: list[tuple[str | None, int, int]] = []
    for event in yaml.parse(text, Loader=yaml.CSafeLoader):
        values, levels = sizes.get(event.anchor, (1, 0)) if isinstance(event, yaml.AliasEvent) else (1, 0)
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total, 0))
            # An alias to a collection that is still open contains itself, so it is endless.
            sizes[event.anchor] = (MAX_NODES, 0)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start, inside = opened.pop()
            levels = inside + 1
            sizes[anchor] = (total - start, levels)
        elif isinstance(event, yaml.ScalarEvent):
            # A long string counts as several values, or aliases to it could fill the memory.
            values += len(event.value) // 100
            sizes[event.anchor] = (values, 0)
        if opened:
            opened[-1] = (*opened[-1][:2], max(opened[-1][2], levels))
        total += values
        if total > MAX_NODES or len(opened) + levels > MAX_DEPTH:
            return True
    return False


def _items(document: Document) -> Iterator[Document]:
    """Yields the document, or each item of a List, leaving out the kinds that do not define a task."""
    data = document.data
    kind = data.get("kind") if isinstance(data, dict) else None
    # `kubectl get` prints several objects as one List.
    if isinstance(data, dict) and kind in ("List", "FaultList", "ScenarioList") and isinstance(data.get("items"), list):
        for index, item in enumerate(data["items"]):
            yield from _items(Document(document.file, item, _descend(document.node, ("items", index))[1]))
    # An Episode may share a file with its Scenario for `kubectl apply`. The CLI makes its own.
    # A suite's manifest lies among its Scenarios.
    elif data is not None and kind not in ("Episode", "Suite"):
        yield document
