"""The lock, resolved for platforms that the tests cannot run on."""

import sys

import pytest

from kubedrill.assets import ROOT
from tests.command import uv


@pytest.mark.parametrize("python", ["3.11", "3.13"])
@pytest.mark.parametrize(
    "platform", ["x86_64-apple-darwin", "aarch64-apple-darwin", "x86_64-manylinux_2_35", "aarch64-manylinux_2_35"]
)
def test_every_locked_package_has_a_wheel(platform, python, tmp_path, monkeypatch):
    monkeypatch.setenv("MACOSX_DEPLOYMENT_TARGET", "13.0")
    target = (f"--python={sys.executable}", f"--python-platform={platform}", f"--python-version={python}")
    resolved = tmp_path / "resolved.txt"
    uv("pip", "compile", ROOT / "requirements.lock", *target, "--only-binary=:all:", f"--output-file={resolved}")
    assert "\nkubernetes==" in resolved.read_text()
