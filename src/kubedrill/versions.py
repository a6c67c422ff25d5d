"""Pins the versions of programs and public images. The stand-in images are built from the same versions."""

KIND = "0.31.0"
KUBERNETES = "1.34.3"
JAEGER = "1.31.0"
HELM = "kubernetes-helm=4.2"
KUSTOMIZE = "kustomize=5"
PYTHON_IN_IMAGES = "3.13"

# conda-forge has kubectl only for Linux on x86-64 and macOS on arm64. The other two get Kubernetes's own build.
KUBECTL_RELEASE = f"https://dl.k8s.io/release/v{KUBERNETES}/bin"
KUBECTL_SHA256 = {
    "darwin/amd64": "657afbd0e653c4ce3af1b5a645a4eaba282cf8eb2bcda7191ff60866e50e4d7f",
    "linux/arm64": "46913a7aa0327f6cc2e1cc2775d53c4a2af5e52f7fd8dacbfbfd098e757f19e9",
}

DEBIAN_IMAGE = "debian:trixie-slim"
JAEGER_IMAGE = f"jaegertracing/all-in-one:{JAEGER}"
NODE_IMAGE = f"kindest/node:v{KUBERNETES}"
