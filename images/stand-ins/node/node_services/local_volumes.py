"""Stands in for kind's local-path provisioner: a directory on this node for each claim scheduled to it.

Like the original, it enforces no size. An error ends the process and systemd starts it again.
"""

import shutil
import socket
import threading
from http import HTTPStatus
from pathlib import Path
from urllib.error import HTTPError

from node_services.api import Mirror, Object, request

PROVISIONER = "node.internal/local-path"
_DIRECTORIES = Path("/var/local-path-provisioner")
_VOLUMES = "/api/v1/persistentvolumes"


def awaits_volume(claim: Object, node: str) -> bool:
    annotations = claim["metadata"].get("annotations", {})
    return (
        annotations.get("volume.kubernetes.io/storage-provisioner") == PROVISIONER
        and annotations.get("volume.kubernetes.io/selected-node") == node
        and not claim["spec"].get("volumeName")
        and "deletionTimestamp" not in claim["metadata"]
    )


def is_abandoned(volume: Object, node: str) -> bool:
    annotations = volume["metadata"].get("annotations", {})
    return bool(
        annotations.get("pv.kubernetes.io/provisioned-by") == PROVISIONER
        and annotations.get("node.internal/node") == node
        and volume["spec"]["persistentVolumeReclaimPolicy"] == "Delete"
        and volume.get("status", {}).get("phase") == "Released"
    )


def volume_for(claim: Object, node: str) -> Object:
    name = f"pvc-{claim['metadata']['uid']}"
    here = {"key": "kubernetes.io/hostname", "operator": "In", "values": [node]}
    return {
        "metadata": {
            "name": name,
            "annotations": {"pv.kubernetes.io/provisioned-by": PROVISIONER, "node.internal/node": node},
        },
        "spec": {
            "accessModes": claim["spec"]["accessModes"],
            "capacity": {"storage": claim["spec"]["resources"]["requests"]["storage"]},
            "claimRef": {key: claim["metadata"][key] for key in ("namespace", "name", "uid")},
            "hostPath": {"path": str(_DIRECTORIES / name), "type": "Directory"},
            "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [here]}]}},
            "persistentVolumeReclaimPolicy": "Delete",
            "storageClassName": claim["spec"]["storageClassName"],
        },
    }


def _provision(volume: Object) -> None:
    directory = _DIRECTORIES / volume["metadata"]["name"]
    directory.mkdir(parents=True, exist_ok=True)
    directory.chmod(0o777)
    _write("POST", _VOLUMES, volume)


def _remove(name: str) -> None:
    if (_DIRECTORIES / name).exists():
        shutil.rmtree(_DIRECTORIES / name)
    _write("DELETE", f"{_VOLUMES}/{name}")


def _write(method: str, path: str, body: Object | None = None) -> None:
    try:
        request(method, path, body).close()
    except HTTPError as error:
        # The mirrors lag, so the same write may be tried twice.
        if error.code not in (HTTPStatus.CONFLICT, HTTPStatus.NOT_FOUND):
            raise


def main() -> None:
    node = socket.gethostname()
    changed = threading.Event()
    claims, volumes = Mirror("/api/v1/persistentvolumeclaims", changed), Mirror(_VOLUMES, changed)
    while changed.wait():
        changed.clear()
        for claim in claims.objects():
            if awaits_volume(claim, node):
                _provision(volume_for(claim, node))
        for volume in volumes.objects():
            if is_abandoned(volume, node):
                _remove(volume["metadata"]["name"])


if __name__ == "__main__":
    main()
