"""Manages the private engine's cgroups. They sit under the caller's cgroup, so its limits bind the cluster too."""

import contextlib
from pathlib import Path

from kubedrill.engine.host import NoEngineError
from kubedrill.waiting import wait_until

_ROOT = Path("/sys/fs/cgroup")
_NEEDED_CONTROLLERS = {"cpu", "memory", "pids"}
# Under cgroup v2, a cgroup that delegates controllers to its children can hold no process. The processes of the
# caller's cgroup stay in this child for as long as the engine runs.
_CALLERS_LEAF = "kubedrill-callers"


def is_unified() -> bool:
    return (_ROOT / "cgroup.controllers").exists()


def directories_of(membership: str, *, unified: bool) -> list[Path]:
    """Returns a process's cgroup directory in each hierarchy, given the text of its /proc/self/cgroup."""
    directories = []
    for line in membership.splitlines():
        _, controllers, path = line.split(":", 2)
        if unified != bool(controllers):
            directory = _ROOT / controllers.removeprefix("name=") / path.lstrip("/")
            directories.append(directory.parent if directory.name == _CALLERS_LEAF else directory)
    return directories


def plan(name: str) -> list[Path]:
    """Returns the directories that a new cgroup of this name would have under the caller's."""
    membership = Path("/proc/self/cgroup").read_text()
    return [parent / name for parent in directories_of(membership, unified=is_unified())]


def create(groups: list[Path]) -> None:
    for group in groups:
        group.mkdir(exist_ok=True)
        if is_unified():
            _delegate_controllers(group.parent)
        elif (group / "cpuset.cpus").exists():
            # A new v1 cpuset is empty, and admits no process.
            for setting in ("cpuset.cpus", "cpuset.mems"):
                (group / setting).write_text((group.parent / setting).read_text())


def remove(groups: list[Path]) -> None:
    wait_until("the private engine's cgroups are empty", lambda: all(map(_prune, groups)), timeout_s=30)
    for group in groups:
        _undo_delegation(group.parent)


def _prune(group: Path) -> bool:
    with contextlib.suppress(OSError):
        for child in filter(Path.is_dir, group.iterdir()):
            _prune(child)
        group.rmdir()
    return not group.exists()


def _delegate_controllers(parent: Path) -> None:
    available = set((parent / "cgroup.controllers").read_text().split())
    if missing := _NEEDED_CONTROLLERS - available:
        raise NoEngineError(
            f"the cgroup {parent} lacks controllers that a node needs: {', '.join(sorted(missing))}. "
            "Install Docker, or run this under `systemd-run --scope --property=Delegate=yes`."
        )
    # Only the root cgroup, which has no cgroup.type, may hold processes while it delegates.
    if (parent / "cgroup.type").exists():
        (parent / _CALLERS_LEAF).mkdir(exist_ok=True)
        _move_processes(parent, parent / _CALLERS_LEAF)
    (parent / "cgroup.subtree_control").write_text(" ".join(f"+{name}" for name in available))


def _undo_delegation(parent: Path) -> None:
    leaf = parent / _CALLERS_LEAF
    if leaf.exists() and list(filter(Path.is_dir, parent.iterdir())) == [leaf]:
        control = parent / "cgroup.subtree_control"
        control.write_text(" ".join(f"-{name}" for name in control.read_text().split()))
        _move_processes(leaf, parent)
        _prune(leaf)


def _move_processes(source: Path, target: Path) -> None:
    for pid in (source / "cgroup.procs").read_text().split():
        with contextlib.suppress(ProcessLookupError):
            (target / "cgroup.procs").write_text(pid)
