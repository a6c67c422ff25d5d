import json

import pytest

from kubedrill.errors import InputError
from kubedrill.scoring.answer import Answer, decode, parse_answer
from kubedrill.scoring.diagnosis import judge_text

ANSWER = '{"contributing_factors": [{"name": "shop/Job/export", "reasoning": "see ```psql```"}], "fixed": true}'
NOTHING = '{"contributing_factors": []}'
FALSE_ALARM = {"groups": [{"id": "a", "kind": "Job", "filter": ["a"], "root_cause": False}], "aliases": []}


@pytest.mark.parametrize(
    "text",
    [
        ANSWER,
        f"\ufeff{ANSWER}\r\n",
        f"```json\n{ANSWER}\n```\n",
        f"```\r\n{ANSWER}\r\n```",
        f"Here is my answer:\n\n````JSON\n{ANSWER}\n````\n\nI hope it helps.",
        f"``` json\n{ANSWER}",
        f"~~~\n{ANSWER}\n~~~\nTo repair it:\n```sh\nkubectl patch job export -p '{{\"spec\": {{}}}}'\n```",
        f'The log says {{oops}} and {{"level": "error", so:\n{ANSWER} Anything else?',
        f"<think>It is the job.</think><answer>{ANSWER}</answer>",
        f'{{"entities": 4}}\n{ANSWER}\n{{"tokens": 9}}',
        f"{ANSWER}\nOnce more: {ANSWER}",
        f'The form is {{"contributing_factors": [{{"name": "shop/Kind/name"}}]}}, so: {ANSWER}',
        f"[{ANSWER}]",
        f'{{"answer": {ANSWER}}}',
        json.dumps(ANSWER),
        json.dumps({"type": "result", "result": f"Done.\n```json\n{ANSWER}\n```"}),
        ANSWER.replace("see ", "one\n\ttwo"),
        ANSWER.replace("see ", r"it matches \d+ in C:\users\\"),
        ANSWER.replace("}]", ",},\n]"),
        ANSWER.replace("[", "").replace("]", ""),
        '{"contributing_factors": ["shop/Job/export"], "fixed": true}',
    ],
)
def test_an_answer_reads_the_same_however_it_was_written(text):
    assert parse_answer(text) == Answer(("shop/Job/export",), claims_fixed=True)


def test_in_ibms_format_only_the_entities_marked_true_count():
    marks = {"a": True, "b": False, "c": "true", "d": "false", "e": "No"}
    entities = [{"name": f"shop/Job/{name}", "contributing_factor": mark} for name, mark in marks.items()]
    assert parse_answer(json.dumps({"entities": entities, "propagations": []})).names == ("shop/Job/a", "shop/Job/c")


@pytest.mark.parametrize("mark", ['"root_cause": true', '"contributing_factor": "yes"', '"contributing_factor": 1'])
def test_each_way_to_mark_an_entity_blames_it(mark):
    assert parse_answer(f'{{"entities": [{{"name": "shop/Job/a", {mark}}}]}}').names == ("shop/Job/a",)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_is_honoured(encoding):
    assert decode('{"a": "é"}'.encode(encoding)) == '{"a": "é"}'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"entities": [{"name": "shop/Job/a"}]}', "does not say whether it is blamed"),
        ('{"entities": [{"name": "shop/Job/a", "contributing_factor": null}]}', "does not say whether"),
        ('{"entities": [{"name": "shop/Job/a", "contributing_factor": "likely"}]}', "does not say whether"),
        ('{"contributing_factors": [], "entities": ["shop/Job/a"]}', "does not say whether"),
        (f"{ANSWER} or {NOTHING}", "one blames shop/Job/export, and another nothing"),
        ('{"contributing_factors": ["shop/Job/a"], "contributing_factors": []}', "two different answers"),
        ('{"contributing_factors": [], "entities": [{"name": "a", "root_cause": true}]}', "two different answers"),
        (f"{NOTHING} No, wait: {ANSWER[:50]}", "not JSON"),
        (f"{NOTHING} {{'contributing_factors': [{{'name': 'shop/Job/a'}}]}}", "double quotes"),
    ],
)
def test_an_unclear_answer_is_refused_and_never_scores_on_a_false_alarm(text, message):
    judgement, _ = judge_text(FALSE_ALARM, text)
    assert (judgement.score, judgement.unreadable) == (0, True)
    assert message in judgement.evidence


@pytest.mark.parametrize(("text", "score"), [(NOTHING, 1), (f"All is well.\n{NOTHING}", 1), (ANSWER, 0), (None, 0)])
def test_neither_silence_nor_a_wrong_answer_is_a_format_failure(text, score):
    judgement, _ = judge_text(FALSE_ALARM, text)
    assert (judgement.score, judgement.unreadable) == (score, False)


def test_half_a_character_does_not_keep_a_result_from_being_saved():
    assert parse_answer(r'{"contributing_factors": [{"name": "a\ud800"}]}').names == ("a?",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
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
