"""What makes an agent another agent, whose results are neither resumed nor pooled with the first one's."""

import sys

import pytest

from kubedrill.agents.adapters.host.agent import HostAgent
from kubedrill.agents.adapters.image.build_context import BuildContext
from kubedrill.agents.support.variables import Variables
from kubedrill.errors import InputError

PROJECT = {
    "agent.py": "import json, helper\nopen('prompt.md')",
    "helper.py": "from mine import tools",
    "prompt.md": "Be careful.",
    "mine/__init__.py": "",
    "mine/__main__.py": "",
    "mine/tools.py": "",
    "agent.sh": '. "$HERE/lib.sh"; echo "$MODEL $JOB"',
    "lib.sh": "",
    "unrelated.py": "",
}


@pytest.fixture
def write(tmp_path, monkeypatch):
    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    monkeypatch.chdir(tmp_path)
    return write


def spec_of(command, hidden=()):
    return HostAgent.parse(command, Variables.parse(hidden, ())).profile().spec


@pytest.mark.parametrize(
    ("command", "edited", "is_another"),
    [
        (f"{sys.executable} -m mine", "mine/tools.py", True),
        (f"{sys.executable} agent.py", "mine/tools.py", True),
        (f"{sys.executable} agent.py", "prompt.md", True),
        ("sh agent.sh", "lib.sh", True),
        (f"{sys.executable} agent.py", "unrelated.py", False),
    ],
)
def test_a_program_is_known_by_all_that_it_is_made_of(write, command, edited, is_another):
    write(PROJECT)
    before = spec_of(command)
    write({edited: "# Edited."})
    assert (spec_of(command) != before) == is_another


@pytest.mark.parametrize(
    ("name", "hidden", "is_another"),
    [
        ("OPENAI_BASE_URL", (), True),
        ("MODEL", (), True),
        ("LLM_ENDPOINT", ("LLM_ENDPOINT",), True),
        ("OPENAI_API_KEY", ("OPENAI_API_KEY",), False),
        ("JOB", (), False),
    ],
)
def test_another_model_makes_another_agent_and_another_key_does_not(write, monkeypatch, name, hidden, is_another):
    write(PROJECT)
    monkeypatch.setenv(name, "the-first")
    before = spec_of("sh agent.sh", hidden)
    monkeypatch.setenv(name, "the-second")
    assert (spec_of("sh agent.sh", hidden) != before) == is_another


def test_an_edit_during_a_run_stops_it(invoke, captured, write, tmp_path):
    write({"agent.sh": 'echo "# Edited." >> "$0"\n'})
    done = invoke("run", captured, "--agent=host:sh agent.sh", "--out=out")
    assert (done.exit_code, "agent.sh was edited during the run" in done.stderr) == (2, True)
    assert len(list(tmp_path.glob("out/*/*/result.json"))) == 1


def test_an_image_is_built_and_known_without_results_tasks_or_ignored_files(invoke, captured, write, tmp_path):
    write({"Dockerfile": "COPY . .", "agent.sh": "one", ".dockerignore": "# Large.\n.venv", ".venv/library": ""})
    before = BuildContext.of(tmp_path).digest()
    write({"printed.json": invoke("run", captured, "--agent=host:true", "--out=out/a", "--json").stdout})
    write({"faults/mine.yaml": "apiVersion: kubedrill.dev/v1alpha1", ".venv/library": "upgraded"})
    assert invoke("report", "out").exit_code == 0
    context = BuildContext.of(tmp_path)
    context.copy_to(copy := tmp_path / "copy")
    assert {path.name for path in copy.rglob("*") if path.is_file()} == {".dockerignore", "Dockerfile", "agent.sh"}
    assert context.digest() == before
    write({"agent.sh": "two"})
    assert context.digest() != before


def test_a_dockerfile_that_is_a_link_counts_by_its_text(write, tmp_path):
    write({"shared.dockerfile": "FROM one", "agent/agent.sh": ""})
    (tmp_path / "agent/Dockerfile").symlink_to("../shared.dockerfile")
    before = BuildContext.of(tmp_path / "agent").digest()
    write({"shared.dockerfile": "FROM two"})
    assert BuildContext.of(tmp_path / "agent").digest() != before


def test_a_dockerfile_beside_a_key_is_refused(captured):
    with pytest.raises(InputError, match="a folder of its own"):
        BuildContext.of(captured)
