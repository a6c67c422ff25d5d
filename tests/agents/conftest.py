import json

import pytest


@pytest.fixture
def right_answer(captured):
    (cause,) = json.loads((captured / "task.json").read_text())["causes"]
    return json.dumps({"contributing_factors": [{"name": cause}]})


@pytest.fixture
def record(tmp_path, captured):
    """The folder of the first episode."""
    return tmp_path / "out" / json.loads((captured / "task.json").read_text())["name"] / "1"


@pytest.fixture
def run(invoke, captured):
    """One offline episode."""

    def run(agent, *flags, exit_code=0):
        done = invoke("run", captured, f"--agent={agent}", "--out=out", "--repeats=1", "--retries=0", "--json", *flags)
        assert done.exit_code == exit_code, done.output
        (result,) = json.loads(done.stdout)
        return result

    return run


@pytest.fixture
def all_saved(tmp_path):
    return lambda: "".join(path.read_text() for path in (tmp_path / "out").rglob("*") if path.is_file())
