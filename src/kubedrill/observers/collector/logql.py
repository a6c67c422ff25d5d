"""Parses the part of LogQL, Loki's query language, that finds lines: a stream selector and then line filters."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import re2

Predicate = Callable[[str], bool]

MAX_QUERY_CHARS = 4096

_TEXT = r'"(?:[^"\\]|\\.)*"|`[^`]*`'
_MATCHER = re.compile(rf"\s*(\w+)\s*(=~|!~|!=|=)\s*({_TEXT})\s*(?:,|(?=\}}))")
_FILTER = re.compile(rf"\s*(\|=|\|~|!=|!~)\s*({_TEXT})")
_USAGE = 'a query reads {app="cart", pod=~"cart-.*"} |= "error" != "timeout"; parsers and metrics are not supported'


class QueryError(Exception):
    pass


@dataclass(frozen=True)
class Query:
    matchers: list[tuple[str, Predicate]]
    filters: list[Predicate]

    def selects(self, labels: Mapping[str, str]) -> bool:
        return all(matches(labels.get(label, "")) for label, matches in self.matchers)

    def keeps(self, line: str) -> bool:
        return all(matches(line) for matches in self.filters)


def parse(query: str) -> Query:
    if len(query) > MAX_QUERY_CHARS:
        raise QueryError(f"the query is longer than the limit of {MAX_QUERY_CHARS} characters")
    query = query.strip()
    matchers, filters = [], []
    at = _after("{", query, 0)
    while found := _MATCHER.match(query, at):
        matchers.append((found[1], _predicate(found[2], found[3], whole=True)))
        at = found.end()
    at = _after("}", query, at)
    while found := _FILTER.match(query, at):
        filters.append(_predicate(found[1], found[2], whole=False))
        at = found.end()
    if at < len(query):
        raise _unexpected(query, at)
    return Query(matchers, filters)


def _after(mark: str, query: str, at: int) -> int:
    if not query[at:].lstrip().startswith(mark):
        raise _unexpected(query, at)
    return query.index(mark, at) + 1


def _unexpected(query: str, at: int) -> QueryError:
    return QueryError(f"parse error at {query[at : at + 30].strip()!r}: {_USAGE}")


def _predicate(operator: str, quoted: str, *, whole: bool) -> Predicate:
    wanted = not operator.startswith("!")
    try:
        text = quoted[1:-1] if quoted.startswith("`") else json.loads(quoted)
        # Loki uses RE2 too. No pattern can make it take more than linear time.
        pattern = re2.compile(text if operator.endswith("~") else re2.escape(text))
    except (ValueError, re2.error) as error:
        raise QueryError(f"cannot read {quoted}: {error}; in `backticks`, a backslash needs no escape") from None
    find = pattern.fullmatch if whole else pattern.search
    return lambda value: (find(value) is not None) is wanted
