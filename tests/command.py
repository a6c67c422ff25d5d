import json
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

from uv import find_uv_bin

from kubedrill.assets import ROOT


def uv(*arguments):
    subprocess.run([find_uv_bin(), "--quiet", *arguments], cwd=ROOT, check=True, timeout=600)


def run_kubedrill(*arguments):
    """Runs the installed command with --json, and returns what it printed. It must exit with 0."""
    command = [Path(sys.executable).with_name("kubedrill"), *arguments, "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=880, check=False)
    assert done.returncode == 0, done.stdout
    return json.loads(done.stdout)


def kill_kubedrill_at(words, *arguments):
    """Runs the installed command until its progress has these words, then ends it as kill -9 does."""
    command = [Path(sys.executable).with_name("kubedrill"), *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = list(takewhile(lambda line: words not in line, process.stderr))
            assert process.poll() is None, "".join(said)
        finally:
            process.kill()
