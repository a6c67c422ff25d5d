"""The plan, the manifests and task.md of every shipped task stay as they are, unless a change means to alter them."""

import json

import pytest

from tests.golden.rendering import DIGESTS, IN_FULL, digests_of, shipped_tasks, text_file, texts_of

PINNED = json.loads(DIGESTS.read_text())
ADVICE = "If the change is meant, run: python -m tests.golden.rendering"


@pytest.fixture(scope="module")
def tasks():
    return shipped_tasks()


def test_every_shipped_task_is_pinned(tasks):
    assert sorted(tasks) == list(PINNED), ADVICE


@pytest.mark.parametrize("name", PINNED)
def test_a_task_is_planned_and_rendered_as_before(tasks, name):
    assert digests_of(texts_of(tasks[name])) == PINNED[name], ADVICE


@pytest.mark.parametrize("name", IN_FULL)
def test_the_agent_is_told_the_same(tasks, name):
    assert texts_of(tasks[name])["task.md"] == text_file(name).read_text(), ADVICE
