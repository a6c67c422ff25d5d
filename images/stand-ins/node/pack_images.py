"""Packs the control plane's images into one archive, under the names that kubeadm asks for.

All but `pause` share one layer, which holds the programs and the libraries they link to.
"""

import hashlib
import json
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

CONTROL_PLANE = ("kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-proxy", "coredns")
ENTRYPOINTS = {"pause": ["catatonit", "-P"]}
# The tag that node_services/kubeadm_config.py tells kubeadm to use.
ETCD_TAG = "3.5.16-0"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=60, check=True).stdout


def libraries_of(program: Path) -> list[str]:
    # ldd fails on a static program, which needs none.
    listing = subprocess.run(["ldd", program], capture_output=True, text=True, timeout=60, check=False)
    return re.findall(r"(/\S+) \(0x", listing.stdout)


def write_layer(layer: Path, programs: list[Path], data: list[str]) -> str:
    with tarfile.open(layer, "w", dereference=True) as archive:
        for program in programs:
            archive.add(program, f"usr/local/bin/{program.name}")
        for path in sorted({*data, *(library for program in programs for library in libraries_of(program))}):
            archive.add(path)
    with layer.open("rb") as content:
        return "sha256:" + hashlib.file_digest(content, "sha256").hexdigest()


def pack(programs: Path, kind: Path, scratch: Path) -> None:
    version = output_of(programs / "kubeadm", "version", "--output=short").strip()
    references = output_of(
        programs / "kubeadm", "config", "images", "list", f"--kubernetes-version={version}"
    ).split()
    architecture = output_of("dpkg", "--print-architecture").strip()
    shared = [*(programs / name for name in CONTROL_PLANE), Path("/usr/bin/etcd"), Path("/usr/sbin/nft")]
    digests = {
        "pause.tar": write_layer(scratch / "pause.tar", [Path("/usr/bin/catatonit")], []),
        # nft looks protocols up by name.
        "shared.tar": write_layer(scratch / "shared.tar", shared, ["/etc/protocols", "/etc/services"]),
    }

    manifest = []
    for reference in references:
        name = reference.rpartition("/")[2].partition(":")[0]
        layer = "pause.tar" if name == "pause" else "shared.tar"
        if name == "etcd":
            reference = f"{reference.rpartition(':')[0]}:{ETCD_TAG}"
        config = {
            "os": "linux",
            "architecture": architecture,
            "config": {"Env": ["PATH=/usr/local/bin"], "Entrypoint": ENTRYPOINTS.get(name, [name])},
            "rootfs": {"type": "layers", "diff_ids": [digests[layer]]},
        }
        (scratch / f"{name}.json").write_text(json.dumps(config))
        manifest.append({"Config": f"{name}.json", "RepoTags": [reference], "Layers": [layer]})
    (scratch / "manifest.json").write_text(json.dumps(manifest))

    kind.mkdir(parents=True)
    (kind / "version").write_text(version)
    with tarfile.open(kind / "images.tar", "w") as archive:
        for path in sorted(scratch.iterdir()):
            archive.add(path, path.name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        pack(Path(sys.argv[1]), Path(sys.argv[2]), Path(directory))
