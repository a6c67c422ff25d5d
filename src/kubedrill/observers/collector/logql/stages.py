"""The stages of a log pipeline. Each may change an entry, and returns whether the entry is kept."""

import json
import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from kubedrill.observers.collector.logql.values import QueryError, compiled, seconds, size_in_bytes

ERROR = "__error__"
ORDERS: dict[str, Callable[[float, float], bool]] = {
    "=": operator.eq, "==": operator.eq, "!=": operator.ne,
    ">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le,
}  # fmt: skip
_CONVERSIONS: dict[str | None, Callable[[str], float]] = {
    None: float, "duration": seconds, "duration_seconds": seconds, "bytes": size_in_bytes,
}  # fmt: skip
_LOGFMT = re.compile(r'([^\s="]+)(?:=("(?:[^"\\]|\\.)*"|[^\s"]*))?')
_FIELD = re.compile(r"\{\{-?\s*(?:\.(\w+)|(__line__))\s*-?\}\}")
_MAX_LINE_CHARS = 65_536


@dataclass(slots=True)
class Entry:
    at_ns: int
    line: str
    labels: dict[str, str]
    stream: Mapping[str, str]
    value: float = 1

    def extract(self, name: str, value: str) -> None:
        name = re.sub(r"^(?=\d)|[^a-zA-Z0-9_]", "_", name.strip())
        self.labels.setdefault(f"{name}_extracted" if name in self.stream else name, value)


Stage = Callable[[Entry], bool]


def text_test(sign: str, wanted: str, *, whole: bool) -> Callable[[str], bool]:
    if not sign.endswith("~"):
        return lambda text: (text == wanted if whole else wanted in text) is not sign.startswith("!")
    find = compiled(wanted).fullmatch if whole else compiled(wanted).search
    return lambda text: (find(text) is None) is sign.startswith("!")


def line_filter(sign: str, options: Sequence[str]) -> Stage:
    tests = [text_test(sign, option, whole=False) for option in options]
    # `!= "a" or "b"` keeps the lines that have neither.
    enough = all if sign.startswith("!") else any
    return lambda entry: enough(test(entry.line) for test in tests)


def text_comparison(label: str, sign: str, wanted: str) -> Stage:
    if sign not in ("=", "==", "!=", "=~", "!~"):
        raise QueryError(f"{sign} compares numbers, so leave out the quotes after it")
    test = text_test(sign, wanted, whole=True)
    return lambda entry: test(entry.labels.get(label, ""))


def number_comparison(label: str, sign: str, literal: str) -> Stage:
    if sign not in ORDERS:
        raise QueryError(f"{sign} takes a pattern in quotes")
    read = float if literal[-1].isdigit() else size_in_bytes if literal[-1] in "bB" else seconds
    wanted = read(literal)

    def compare(entry: Entry) -> bool:
        if label not in entry.labels:
            return False
        try:
            return ORDERS[sign](read(entry.labels[label]), wanted)
        except ValueError:
            # As in Loki, the line stays, and says that it could not be compared.
            entry.labels.setdefault(ERROR, "LabelFilterErr")
            return True

    return compare


def json_parser(paths: Mapping[str, str]) -> Stage:
    """With no paths it extracts every field, joining nested names by _ and leaving out lists."""
    steps = {label: re.findall(r'\["([^"]*)"]|\[(\d+)]|([^.\[\]]+)', path) for label, path in paths.items()}

    def parse(entry: Entry) -> bool:
        try:
            if not isinstance(content := json.loads(entry.line), dict):
                raise ValueError
            chosen = ((label, reduce(_child, path, content)) for label, path in steps.items())
            for name, value in chosen if steps else _fields(content, ""):
                entry.extract(name, value if isinstance(value, str) else "" if value is None else _compact(value))
        except (ValueError, RecursionError):
            entry.labels[ERROR] = "JSONParserErr"
        return True

    return parse


def _fields(content: dict[str, Any], prefix: str) -> Iterator[tuple[str, object]]:
    for name, value in content.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}_")
        elif value is not None and not isinstance(value, list):
            yield prefix + name, value


def _child(parent: Any, step: tuple[str, str, str]) -> Any:
    quoted, index, name = step
    if index:
        return parent[int(index)] if isinstance(parent, list) and int(index) < len(parent) else None
    return parent.get(quoted or name) if isinstance(parent, dict) else None


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def logfmt_parser(keys: Mapping[str, str], *, keep_empty: bool) -> Stage:
    def parse(entry: Entry) -> bool:
        pairs = {
            key: re.sub(r"\\(.)", r"\1", text[1:-1]) if text[:1] == '"' else text
            for key, text in reversed(_LOGFMT.findall(entry.line))
        }
        for name, value in ({label: pairs.get(key, "") for label, key in keys.items()} or pairs).items():
            if value or keep_empty:
                entry.extract(name, value)
        return True

    return parse


def regexp_parser(pattern: str) -> Stage:
    if not (expression := compiled(pattern)).groupindex:
        raise QueryError("a parser's pattern needs a named capture, as in (?P<name>.*) or <name>")

    def parse(entry: Entry) -> bool:
        for name, value in found.groupdict().items() if (found := expression.search(entry.line)) else ():
            entry.extract(name, value or "")
        return True

    return parse


def pattern_parser(pattern: str) -> Stage:
    parts = re.split(r"<([a-zA-Z_]\w*)>", pattern)
    captures = [".*?" if name == "_" else f"(?P<{name}>.*?)" for name in parts[1::2]]
    body = "".join(re.escape(text) + capture for text, capture in zip(parts[::2], [*captures, ""], strict=True))
    return regexp_parser(f"^{body}" if parts[-1] else f"^{body}$")


def template(text: str) -> Callable[[Entry], str]:
    if "{{" in _FIELD.sub("", text):
        raise QueryError("a template may hold only {{.label}} and {{__line__}}")
    return lambda entry: _FIELD.sub(lambda f: entry.labels.get(f[1], "") if f[1] else entry.line, text)[
        :_MAX_LINE_CHARS
    ]


def new_line(make: Callable[[Entry], str]) -> Stage:
    def change(entry: Entry) -> bool:
        entry.line = make(entry)
        return True

    return change


def new_labels(makers: Mapping[str, Callable[[Entry], str]]) -> Stage:
    def change(entry: Entry) -> bool:
        entry.labels |= {name: value for name, make in makers.items() if (value := make(entry))}
        return True

    return change


def only_labels(is_kept: Callable[[str], bool]) -> Stage:
    def change(entry: Entry) -> bool:
        entry.labels = {name: value for name, value in entry.labels.items() if is_kept(name)}
        return True

    return change


@dataclass(frozen=True)
class Unwrap:
    """The stage that takes an entry's value from a label. It drops an entry in which that is no finite number."""

    label: str
    conversion: str | None

    def __post_init__(self) -> None:
        if self.conversion not in _CONVERSIONS:
            raise QueryError(f"unwrap takes duration(label) or bytes(label), and not {self.conversion}")

    def __call__(self, entry: Entry) -> bool:
        try:
            entry.value = _CONVERSIONS[self.conversion](entry.labels.pop(self.label, ""))
        except ValueError:
            return False
        return math.isfinite(entry.value)
