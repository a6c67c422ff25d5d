import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from kubedrill.errors import InputError
from kubedrill.images import conda
from kubedrill.images.downloads import Programs
from kubedrill.images.mirroring import recipe_for
from tests.apps import blog


def recipe_of(folder):
    app = blog.app(lambda spec: spec.update(builds={"envoy:1": {"context": "."}}))
    return recipe_for("envoy:1", app, folder, None, print, stand_ins=False)


def test_a_build_gets_the_hidden_files_of_its_context_but_not_its_history(tmp_path):
    for name in (".dockerignore", "site/.htaccess", ".git/HEAD", "Dockerfile"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert recipe_of(tmp_path).files.keys() == {".dockerignore", "site/.htaccess", "Dockerfile"}


def test_a_context_without_a_dockerfile_is_refused(tmp_path):
    with pytest.raises(InputError, match="has no Dockerfile to build envoy:1 from"):
        recipe_of(tmp_path)


@pytest.fixture
def installs(monkeypatch):
    """Stands in for conda-forge, whose every package has the program gitea, and lists the folders installed into."""
    prefixes = []

    def install(command, timeout_s):
        prefixes.append(prefix := command[3])
        time.sleep(0.1)
        (prefix / "bin").mkdir(parents=True, exist_ok=True)
        (prefix / "bin/gitea").touch()

    monkeypatch.setattr(conda, "run", install)
    return prefixes


def test_two_builds_install_the_same_packages_once(tmp_path, installs):
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(conda.fetch, [SimpleNamespace(path=tmp_path)] * 2, [["gitea"]] * 2)
    assert installs == [first.parent] == [second.parent]


@pytest.mark.usefixtures("installs")
def test_a_program_that_the_packages_lack_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no program giteaa in gitea==1.*did you mean"):
        Programs(("gitea==1",), ("giteaa",)).fetch(tmp_path, SimpleNamespace(path=tmp_path / "home"))
