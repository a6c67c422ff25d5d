from types import SimpleNamespace

import pytest

from kubedrill.episode.phases.order import with_retries
from kubedrill.errors import InfrastructureError


def run(*errors):
    """Runs work that raises these errors in turn, and returns what the Episode said."""
    said, left = [], list(errors)

    def work(context):
        if left:
            raise left.pop(0)

    with_retries(work)(SimpleNamespace(say=said.append, sleep=lambda seconds: None))
    return said


def test_a_step_that_fails_twice_loses_no_episode():
    said = run(InfrastructureError("no port-forward"), InfrastructureError("no exec"))
    assert [line.rpartition(": ")[2] for line in said] == ["no port-forward", "no exec"]


def test_the_third_failure_ends_it():
    with pytest.raises(InfrastructureError, match="third"):
        run(*map(InfrastructureError, ("first", "second", "third")))


def test_a_bug_is_not_tried_again():
    with pytest.raises(KeyError):
        run(KeyError("settled"))
