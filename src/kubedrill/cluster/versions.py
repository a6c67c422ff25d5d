"""The pinned programs and public images. The stand-ins are built from the same versions."""

KIND = "0.31.0"
KUBERNETES = "1.34.3"
JAEGER = "1.31.0"
PYTHON_IN_IMAGES = "3.13"

CLIENTS = (f"kubernetes-kind=={KIND}", f"kubernetes-client=={KUBERNETES}")

DEBIAN_IMAGE = "debian:trixie-slim"
JAEGER_IMAGE = f"jaegertracing/all-in-one:{JAEGER}"
NODE_IMAGE = f"kindest/node:v{KUBERNETES}"
