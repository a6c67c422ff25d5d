"""`kubectl exec` exits with 0 when its stream breaks. So does `true`, which stands for it here."""

import pytest

from kubedrill.errors import KubedrillError
from kubedrill.sandbox.agent_script import AgentScript
from kubedrill.sandbox.workbench import Workbench

BROKEN = AgentScript(Workbench(["true"]))


def test_a_broken_stream_is_not_the_agents_exit():
    assert not BROKEN.has_exited()


def test_a_broken_stream_is_not_a_missing_answer():
    with pytest.raises(KubedrillError, match="the connection broke"):
        BROKEN.answer()


@pytest.mark.parametrize("text", ["", "a\n<done>"])
def test_a_file_comes_back_as_it_was_put(tmp_path, text):
    workbench, path = Workbench(["env"]), str(tmp_path / "file")
    assert workbench.get(path, max_bytes=99) is None
    workbench.put(path, text.encode())
    assert workbench.get(path, max_bytes=99) == text
