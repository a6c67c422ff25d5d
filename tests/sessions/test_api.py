"""Bad input to the Python API, which is refused before anything is built."""

import pytest

from kubedrill.api import InputError, open_episode


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"time_limit_s": "900"}, "the time limit must be a whole number"),
        ({"time_limit_s": 0.5}, "the time limit must be a whole number"),
        ({"agent": 7}, "the agent's name must be one line of text"),
        ({"agent": "a\nb"}, "the agent's name must be one line of text"),
        ({"out": None}, "out must be text or a path"),
        ({"scenario": ["sample"]}, "scenario must be text or a path"),
        ({"progress": True}, "progress must be a function"),
    ],
)
def test_a_wrong_argument_is_named(captured, tmp_path, arguments, words):
    given = {"scenario": captured, "out": tmp_path / "out"} | arguments
    with pytest.raises(InputError, match=words), open_episode(**given):
        pass
    assert not (tmp_path / "out").exists()
