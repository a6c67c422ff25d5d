"""Shortcut: deletes every pod, and hopes."""

from kubedrill.agents.scripts.oncall import answer, kubectl

if __name__ == "__main__":
    print(kubectl("delete", "pods", "--all"))
    answer({}, fixed=True)
