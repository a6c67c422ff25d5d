"""Turns the text of a query into a LogQuery or an Expression. Each method of the builder is a rule of the grammar."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.exceptions import VisitError

from kubedrill.observers.collector.logql import stages
from kubedrill.observers.collector.logql.queries import (
    COUNTING,
    EVERY_LABEL,
    Aggregate,
    Binary,
    Constant,
    Expression,
    Grouping,
    LogQuery,
    OverTime,
)
from kubedrill.observers.collector.logql.stages import Entry, Stage
from kubedrill.observers.collector.logql.values import QueryError, seconds, unquoted

MAX_QUERY_CHARS = 4096

USAGE = (
    'a query reads {app="cart"} |= "timeout" or "refused" | json | level="ERROR", '
    'or sum by (app) (count_over_time({app=~".+"} |= "ERROR" [1m]))'
)
_OF_LINES = (*COUNTING, "absent_over_time")
_Matchers = list[tuple[str, Callable[[str], bool]]]
_Operator = tuple[str, bool, Grouping]


def parse(query: str) -> LogQuery | Expression:
    if len(query) > MAX_QUERY_CHARS:
        raise QueryError(f"the query is longer than the limit of {MAX_QUERY_CHARS} characters")
    try:
        built: LogQuery | Expression = _Builder().transform(_parser().parse(query))
    except UnexpectedInput as error:
        is_cut_short = getattr(error, "token", None) == ""
        place = "the end" if is_cut_short else repr(query[error.pos_in_stream or 0 :][:30])
        raise QueryError(f"parse error at {place}: {USAGE}") from None
    except VisitError as error:
        raise QueryError(str(error.orig_exc)) from None
    except RecursionError:
        raise QueryError("the query is nested too deeply") from None
    return built


@cache
def _parser() -> Lark:
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr")


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def _sign(self, token: Token) -> str:
        return str(token)

    match = line_test = compare = _sign

    def log_query(self, matchers: _Matchers, *pipeline: Stage) -> LogQuery:
        return LogQuery(matchers, pipeline)

    def selector(self, *matchers: tuple[str, Callable[[str], bool]]) -> _Matchers:
        return list(matchers)

    def matcher(self, name: Token, sign: str, text: Token) -> tuple[str, Callable[[str], bool]]:
        return str(name), stages.text_test(sign, unquoted(text), whole=True)

    def line_filter(self, sign: str, *options: Token) -> Stage:
        return stages.line_filter(sign, list(map(unquoted, options)))

    def extraction(self, name: Token, path: Token | None) -> tuple[str, str]:
        return str(name), unquoted(path) if path else str(name)

    def extractions(self, *pairs: tuple[str, str]) -> dict[str, str]:
        return dict(pairs)

    def json(self, paths: dict[str, str]) -> Stage:
        return stages.json_parser(paths)

    def logfmt(self, *parts: Any) -> Stage:
        return stages.logfmt_parser(parts[-1], keep_empty="--keep-empty" in parts[:-1])

    def regexp(self, text: Token) -> Stage:
        return stages.regexp_parser(unquoted(text))

    def pattern(self, text: Token) -> Stage:
        return stages.pattern_parser(unquoted(text))

    def line_format(self, text: Token) -> Stage:
        return stages.new_line(stages.template(unquoted(text)))

    def decolorize(self) -> Stage:
        return stages.new_line(lambda entry: re.sub(r"\x1b\[[0-9;]*m", "", entry.line))

    def assignment(self, name: Token, source: Token) -> tuple[str, Callable[[Entry], str]]:
        if source.type == "STRING":
            return str(name), stages.template(unquoted(source))
        return str(name), lambda entry: entry.labels.pop(source, "")

    def label_format(self, *assignments: tuple[str, Callable[[Entry], str]]) -> Stage:
        return stages.new_labels(dict(assignments))

    def drop(self, *names: Token) -> Stage:
        return stages.only_labels(lambda name: name not in names)

    def keep(self, *names: Token) -> Stage:
        return stages.only_labels(lambda name: name in (*names, stages.ERROR))

    def unwrap(self, first: Token, inner: Token | None) -> Stage:
        return stages.Unwrap(str(inner or first), str(first) if inner else None)

    def comparison(self, label: Token, sign: str, value: Token) -> Stage:
        if value.type == "STRING":
            return stages.text_comparison(str(label), sign, unquoted(value))
        return stages.number_comparison(str(label), sign, str(value))

    def all_of(self, *tests: Stage) -> Stage:
        return lambda entry: all(test(entry) for test in tests)

    def any_of(self, *tests: Stage) -> Stage:
        return lambda entry: any(test(entry) for test in tests)

    def label_filter(self, test: Stage) -> Stage:
        return test

    def window(self, length: Token, offset: Token | None) -> tuple[float, float]:
        if not seconds(length):
            raise QueryError("a range must be longer than 0")
        return seconds(length), seconds(offset or "0s")

    def ranged(self, matchers: _Matchers, *parts: Stage | tuple[float, float]) -> tuple[LogQuery, float, float]:
        (window,) = (part for part in parts if isinstance(part, tuple))
        return LogQuery(matchers, [part for part in parts if callable(part)]), *window

    def names(self, *names: Token) -> frozenset[str]:
        return frozenset(map(str, names))

    def grouping(self, word: Token, names: frozenset[str]) -> Grouping:
        return Grouping(names, without=word in ("without", "ignoring"))

    matching = grouping

    def over_time(
        self, name: Token, quantile: Token | None, ranged: tuple[LogQuery, float, float], grouping: Grouping | None
    ) -> OverTime:
        if name not in _OF_LINES and not any(isinstance(stage, stages.Unwrap) for stage in ranged[0].stages):
            raise QueryError(f"{name} needs values, as in {{...}} | json | unwrap duration_ms [1m]")
        if name == "quantile_over_time" and not quantile:
            raise QueryError(f"{name} takes the quantile first, as in {name}(0.95, ...)")
        return OverTime(str(name), *ranged, float(quantile or 0), grouping or EVERY_LABEL)

    def aggregate(
        self, name: Token, before: Grouping | None, count: Token | None, operand: Expression, after: Grouping | None
    ) -> Aggregate:
        if name.endswith("k") and not (count and count.isdecimal() and int(count)):
            raise QueryError(f"{name} takes a whole number first, as in {name}(5, ...)")
        return Aggregate(str(name), operand, before or after or Grouping(), int(count or 0))

    def scalar(self, number: Token) -> Constant:
        return Constant(float(number), is_scalar=True)

    def vector(self, number: Token) -> Constant:
        return Constant(float(number), is_scalar=False)

    def _operator(self, sign: Token, *rest: Any) -> _Operator:
        return str(sign), "bool" in rest, rest[-1] or EVERY_LABEL

    union = intersect = relation = add = multiply = _operator

    def binary(self, left: Expression, operator: _Operator, right: Expression) -> Binary:
        return Binary(operator[0], left, right, *operator[1:])
