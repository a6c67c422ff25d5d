import pytest

from kubedrill.errors import InputError
from kubedrill.model.answer import parse_answer

ANSWER = '{"contributing_factors": [{"name": "shop/Job/export", "reasoning": "it hogs"}], "fixed": true}'


@pytest.mark.parametrize("text", [ANSWER, f"\ufeff{ANSWER}\r\n", f"```json\n{ANSWER}\n```\n"])
def test_an_answer_reads_the_same_however_it_was_written(text):
    answer = parse_answer(text)
    assert ([factor.name for factor in answer.contributing_factors], answer.fixed) == (["shop/Job/export"], True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not JSON"),
        ("[" * 60_000, "not JSON"),
        ("{}", "contributing_factors: is missing"),
        ('{"contributing_factors": [{"name": 1}]}', r"contributing_factors\[0\].name"),
        (" " * 70_000, "longer than the limit of 64 KiB"),
    ],
    ids=["empty", "deep", "no-list", "no-name", "long"],
)
def test_a_bad_answer_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_answer(text)
