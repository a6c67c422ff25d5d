"""This build hook adds the Faults, the manifests and the other shipped files to a wheel."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# They keep their paths under kubedrill/shipped, which stands in for the checkout: see kubedrill/assets.py.
SHIPPED = ("apps", "faults", "images", "kind-config.yaml", "manifests", "operator", "requirements.lock", "scenarios")


class Hook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # `chaos discover` finds a distribution's package through this file, which hatchling does not write.
        included = {"tools/top_level.txt": f"kubedrill-{self.metadata.version}.dist-info/top_level.txt"}
        if version != "editable":
            included |= {name: f"kubedrill/shipped/{name}" for name in SHIPPED}
        build_data["force_include"].update(included)
