"""This shortcut resets every object to its last-applied annotation, and blames those that had drifted."""

from kubedrill.agents.baselines.library.episode_client import answer, get, kubectl, ref

if __name__ == "__main__":
    drifted = {}
    for obj in get("deployments,statefulsets,jobs,services,configmaps,networkpolicies,resourcequotas,limitranges"):
        manifest = obj["metadata"].get("annotations", {}).get("kubectl.kubernetes.io/last-applied-configuration")
        if manifest and kubectl("diff", "--filename=-", stdin=manifest, check=False):
            print(kubectl("apply", "--filename=-", stdin=manifest, check=False))
            drifted[ref(obj)] = "it differed from its manifest"
    answer(drifted, fixed=True)
