"""agent_output.json, in ITBench-AA's format."""

import json
import re

from pydantic import ValidationError

from kubedrill.errors import InputError
from kubedrill.model.base import Data
from kubedrill.model.episode import MAX_ANSWER_BYTES
from kubedrill.model.problems import problems_in


class Factor(Data):
    name: str
    """namespace/Kind/name"""


class Answer(Data):
    contributing_factors: list[Factor]
    fixed: object = False
    """Our one addition: true claims that the shop is repaired."""


def parse_answer(text: str) -> Answer:
    if len(text.encode()) > MAX_ANSWER_BYTES:
        raise InputError(f"the answer is longer than the limit of {MAX_ANSWER_BYTES // 1024} KiB")
    text = text.removeprefix("\ufeff").strip()
    fenced = re.fullmatch(r"```[A-Za-z]*(.*)```", text, re.DOTALL)
    try:
        return Answer.model_validate(json.loads(fenced[1] if fenced else text))
    except ValidationError as error:
        raise InputError(f"the answer is not in the format: {problems_in(error)[0]}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"the answer is not JSON: {error}") from None
