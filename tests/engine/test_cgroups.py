from pathlib import Path

import pytest

from kubedrill.engine import cgroups


def test_v1_cgroups_are_the_callers_in_every_hierarchy():
    membership = "3:name=systemd:/\n2:cpu,cpuacct:/jobs\n1:memory:/jobs/7\n0::/\n"
    assert cgroups.directories_of(membership, unified=False) == [
        Path("/sys/fs/cgroup/systemd"),
        Path("/sys/fs/cgroup/cpu,cpuacct/jobs"),
        Path("/sys/fs/cgroup/memory/jobs/7"),
    ]


@pytest.mark.parametrize("path", ["/ci.scope", "/ci.scope/kubedrill-callers"])
def test_the_v2_cgroup_is_the_callers_even_once_it_was_moved_aside(path):
    assert cgroups.directories_of(f"0::{path}\n", unified=True) == [Path("/sys/fs/cgroup/ci.scope")]
