"""Makes the control plane's images from this node's own programs, under the names that kubeadm asks for.

All but `pause` share one layer, which holds the programs and the libraries they link to.
"""

import hashlib
import json
import re
import subprocess
import tarfile
import tempfile
from pathlib import Path

from node_services.kubeadm_config import ETCD_TAG

_SERVERS = ("coredns", "etcd", "kube-apiserver", "kube-controller-manager", "kube-proxy", "kube-scheduler")


def _output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=300, check=True).stdout


def _libraries_of(program: Path) -> list[str]:
    # ldd fails on a static program, which needs none.
    listing = subprocess.run(["ldd", program], capture_output=True, text=True, timeout=60, check=False)
    return re.findall(r"(/\S+) \(0x", listing.stdout)


def _write_layer(layer: Path, programs: list[Path], data: list[str]) -> str:
    with tarfile.open(layer, "w", dereference=True) as archive:
        for program in programs:
            archive.add(program, f"usr/local/bin/{program.name}")
        for path in sorted({*data, *(library for program in programs for library in _libraries_of(program))}):
            archive.add(path)
    with layer.open("rb") as content:
        return "sha256:" + hashlib.file_digest(content, "sha256").hexdigest()


def _write_images(directory: Path) -> None:
    """Lay the images out as `docker save` would."""
    version = Path("/kind/version").read_text().strip()
    references = _output_of("/usr/bin/kubeadm", "config", "images", "list", f"--kubernetes-version={version}")
    architecture = _output_of("dpkg", "--print-architecture").strip()
    servers = [*(Path("/usr/bin", name) for name in _SERVERS), Path("/usr/sbin/nft")]
    digests = {
        "pause.tar": _write_layer(directory / "pause.tar", [Path("/usr/bin/catatonit")], []),
        # kube-proxy runs nft, which looks protocols up by name.
        "servers.tar": _write_layer(directory / "servers.tar", servers, ["/etc/protocols", "/etc/services"]),
    }
    manifest = []
    for reference in references.split():
        repository, _, tag = reference.rpartition(":")
        name = repository.rpartition("/")[2]
        layer, entrypoint = ("pause.tar", ["catatonit", "-P"]) if name == "pause" else ("servers.tar", [name])
        config = {
            "os": "linux",
            "architecture": architecture,
            # On two cores, time is scarcer than memory.
            "config": {"Env": ["PATH=/usr/local/bin", "GOGC=300"], "Entrypoint": entrypoint},
            "rootfs": {"type": "layers", "diff_ids": [digests[layer]]},
        }
        (directory / f"{name}.json").write_text(json.dumps(config))
        tagged = f"{repository}:{ETCD_TAG if name == 'etcd' else tag}"
        manifest.append({"Config": f"{name}.json", "RepoTags": [tagged], "Layers": [layer]})
    (directory / "manifest.json").write_text(json.dumps(manifest))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        directory, archive = Path(scratch, "images"), Path(scratch, "images.tar")
        directory.mkdir()
        _write_images(directory)
        _output_of("tar", "--create", f"--file={archive}", f"--directory={directory}", ".")
        _output_of("ctr", "--namespace=k8s.io", "images", "import", archive)


if __name__ == "__main__":
    main()
