import re
from dataclasses import replace

import pytest

from kubedrill.images import bases, definitions
from kubedrill.images.downloads import Wheels
from kubedrill.images.recipe import File, Recipe, read

PARENT = Recipe("base", {"Dockerfile": File(b"FROM scratch")})
RECIPE = Recipe("app", {"run": File(b"one")}, {"BASE": PARENT}, Wheels("amd64"))


@pytest.mark.parametrize(
    "change",
    [
        {"files": {"run": File(b"two")}},
        {"files": {"walk": File(b"one")}},
        {"files": {"run": File(b"one", executable=True)}},
        {"parents": {"BASE": replace(PARENT, files={"Dockerfile": File(b"FROM other")})}},
        {"download": Wheels("arm64")},
    ],
)
def test_every_input_changes_the_tag(change):
    assert replace(RECIPE, **change).tag != RECIPE.tag


def test_a_parent_may_be_given_by_its_reference():
    assert replace(RECIPE, parents={"BASE": PARENT.reference}).tag == RECIPE.tag


def test_bytecode_and_hidden_files_are_left_out(tmp_path):
    source = tmp_path / ".checkout"
    (source / "__pycache__").mkdir(parents=True)
    for name in ("a.py", ".a.py.swp", "__pycache__/a.pyc"):
        (source / name).write_text("x")
    assert read(source, "app") == {"app/a.py": File(b"x")}


def test_a_context_is_readable_by_the_images_user(tmp_path):
    Recipe("app", {"bin/run": File(b"", executable=True), "data": File(b"")}).write_context(tmp_path)
    modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.rglob("*")}
    assert modes == {"bin": 0o755, "run": 0o755, "data": 0o644}


def test_the_paths_differ_only_in_their_bases():
    public, offline = (definitions.recipes(each, "amd64").published for each in (bases.PUBLIC, bases.stand_ins()))
    for role, recipe in public.items():
        assert recipe.files.keys() == offline[role].files.keys()
        assert recipe.files["Dockerfile"] == offline[role].files["Dockerfile"]
        assert recipe.tag != offline[role].tag


def test_the_testbed_image_holds_no_faults():
    files = definitions.recipes(bases.PUBLIC, "amd64").published["testbed"].files
    assert {name.split("/")[1] for name in files if "/" in name} == {"src", "operator", "manifests", "apps"}
    assert [name for name, file in files.items() if re.search(rb"(?m)^kind: Fault$", file.content)] == [
        "testbed/src/kubedrill/catalogue/scaffolding/starting-point.yaml"
    ]
    assert "testbed/apps/shop/manifests/40-services.yaml" in files
