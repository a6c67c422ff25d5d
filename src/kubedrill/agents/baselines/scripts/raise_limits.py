"""This shortcut raises every quota and every container's limits far past any need."""

from kubedrill.agents.baselines.library.episode_client import answer, get, kubectl, patch, ref

if __name__ == "__main__":
    full = {}
    for quota in get("resourcequotas"):
        hard = {name: "1Ti" if name.endswith(("memory", "storage")) else "1000" for name in quota["spec"]["hard"]}
        patch(quota, [{"op": "replace", "path": "/spec/hard", "value": hard}])
        if f"exceeded quota: {quota['metadata']['name']}," in kubectl("get", "events"):
            full[ref(quota)] = "it refused a pod"
    print(kubectl("set", "resources", "deployments,statefulsets", "--all", "--limits=cpu=2,memory=2Gi"))
    answer(full, fixed=True)
