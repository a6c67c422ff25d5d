import json
import subprocess
import sys
from pathlib import Path


def run_kubedrill(*arguments):
    """Runs the installed command with --json, and returns what it printed. It must exit with 0."""
    command = [Path(sys.executable).with_name("kubedrill"), *arguments, "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=880, check=False)
    assert done.returncode == 0, done.stdout
    return json.loads(done.stdout)
