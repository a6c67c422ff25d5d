"""Chooses which of the slow live tests a run plays, by the commit alone, so that every machine plays the same ones."""

import subprocess

from kubedrill.assets import ROOT

GROUPS = ("conditions", "suites", "catalogue")


def commit_number():
    """Returns the hash of HEAD as a number, or 0 in a copy of the source that is no Git repository."""
    command = ["git", "rev-parse", "--verify", "--quiet", "HEAD"]
    return int(subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=60).stdout or "0", 16)


def groups_for(choice, number):
    return {"commit": [GROUPS[number % len(GROUPS)]], "all": list(GROUPS), "none": []}.get(choice, [choice])
