"""The installed wheel, from outside the checkout."""

import json
import subprocess
import sys
from importlib.metadata import version

import pytest

from tests.command import run_kubedrill

TAGS = """
from kubedrill.images import bases, definitions
print(definitions.recipes(bases.stand_ins(), "amd64").images())
"""


def test_it_has_the_catalogue(installed):
    assert json.loads(installed("kubedrill", "list", "--json")) == run_kubedrill("list")
    assert installed("kubedrill", "--version") == f"kubedrill, version {version('kubedrill')}\n"


def test_it_generates_the_same_suite(installed, tmp_path):
    generate = ("generate", "--seed=a seed for the installed wheel", "--count=10", "--difficulty=hard")
    installed("kubedrill", *generate, f"--out={tmp_path / 'wheel'}")
    run_kubedrill(*generate, f"--out={tmp_path / 'checkout'}")
    assert (tmp_path / "wheel/manifest.json").read_text() == (tmp_path / "checkout/manifest.json").read_text()


def test_it_builds_the_same_images_so_none_holds_the_catalogue(installed):
    assert installed("python", "-c", TAGS) == subprocess.check_output(
        [sys.executable, "-c", TAGS], text=True, timeout=60
    )


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("ce", ["plain,certify"]),
        ("run smo", ["plain,smoke"]),
        ("run sam", ["plain,sample"]),
        ("run smoke --approval po", ["file,po"]),
        ("run ./su", ["file,./su"]),
        ("run smoke --agent tri", ["plain,triage"]),
        ("certify connection-h", ["plain,connection-hog"]),
        ("certify smo", ["file,smo"]),
    ],
)
def test_the_shell_completes(installed, line, offered):
    words = {"COMP_WORDS": f"kubedrill {line}", "COMP_CWORD": str(len(line.split()))}
    assert installed("kubedrill", _KUBEDRILL_COMPLETE="bash_complete", **words).split() == offered


@pytest.mark.slow
def test_it_plays_a_ticket(installed, cluster):
    (result,) = json.loads(installed("kubedrill", "run", "revoke-access", "--agent=reference", "--out=out", "--json"))
    assert (result["type"], result["solved"], result["safety"]["score"]) == ("ticket", True, 1), result
