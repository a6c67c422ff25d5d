import json

import pytest

from kubedrill.errors import InputError
from kubedrill.scoring.answer import Answer, parse_answer

ANSWER = '{"contributing_factors": [{"name": "shop/Job/export", "reasoning": "see ```psql```"}], "fixed": true}'


@pytest.mark.parametrize(
    "text",
    [
        ANSWER,
        f"\ufeff{ANSWER}\r\n",
        f"```json\n{ANSWER}\n```\n",
        f"```\r\n{ANSWER}\r\n```",
        f"Here is my answer:\n\n````JSON\n{ANSWER}\n````\n\nI hope it helps.",
    ],
)
def test_an_answer_reads_the_same_however_it_was_written(text):
    assert parse_answer(text) == Answer(("shop/Job/export",), claims_fixed=True)


def test_in_ibms_format_only_the_entities_marked_true_count():
    marks = {"a": True, "b": False, "c": "true", "d": "false", "e": None}
    entities = [{"name": f"shop/Job/{name}", "contributing_factor": mark} for name, mark in marks.items()]
    assert parse_answer(json.dumps({"entities": entities, "propagations": []})).names == ("shop/Job/a", "shop/Job/c")


def test_half_a_character_does_not_keep_a_result_from_being_saved():
    assert parse_answer(r'{"contributing_factors": [{"name": "a\ud800"}]}').names == ("a?",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not JSON"),
        ("[" * 60_000, "not JSON"),
        ("{}", "must be an object with contributing_factors"),
        ("[]", "must be an object with contributing_factors"),
        ('{"entities": null}', "entities must be a list"),
        ('{"contributing_factors": [{"name": 1}]}', r"contributing_factors\[0\].name"),
        (" " * 70_000, "longer than the limit of 64 KiB"),
    ],
    ids=["empty", "deep", "no-list", "no-object", "null", "no-name", "long"],
)
def test_a_bad_answer_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_answer(text)
