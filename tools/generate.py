"""Writes the committed files that are derived from the models and the catalogue. `make generated` runs it."""

from pathlib import Path
from typing import get_args

from kubedrill.assets import FAULT_SCHEMA, ROOT
from kubedrill.catalogue.certificates import last_certificate
from kubedrill.catalogue.listing import shipped_faults
from kubedrill.model import crds
from kubedrill.model.faults.spec import Family, FaultSpec


def contents() -> dict[Path, str]:
    return {
        ROOT / "manifests/crds.yaml": crds.manifest(),
        FAULT_SCHEMA: crds.editor_schema(),
        ROOT / "docs/reference/catalogue.md": _catalogue_page(),
    }


def _traits(spec: FaultSpec, *, thorough: bool) -> list[str]:
    held = {
        "ticket": spec.ticket,
        "deep": spec.deep,
        "consequences": spec.consequences,
        "AWS account": spec.cloud,
        "diagnosis only": spec.diagnosis_only,
        "cluster scope": spec.scope == "cluster",
        "setup": spec.setup and not spec.ticket,
        "release": spec.releases,
        "thorough": thorough,
    }
    return [trait for trait, holds in held.items() if holds]


def _catalogue_page() -> str:
    faults = sorted(shipped_faults().items())
    specs = [fault.spec for _, (fault, _) in faults]
    tickets, deep = sum(bool(spec.ticket) for spec in specs), sum(spec.deep for spec in specs)
    lines = [
        "# The catalogue",
        "",
        "<!-- Generated from faults/ by `make generated`. -->",
        "",
        f"There are {len(specs)} Faults: {len(specs) - tickets} incidents and {tickets} tickets. "
        f"In the {deep} deep ones, neither the pods' status nor the events point at the cause.",
        "[Faults](faults.md) describes their format, and [Certification](certification.md) says what thorough means.",
    ]
    for family in get_args(Family):
        rows = []
        for name, (fault, file) in (entry for entry in faults if entry[1][0].spec.family == family):
            spec, certificate = fault.spec, last_certificate(fault, file)
            traits = _traits(spec, thorough=bool(certificate and certificate.thorough))
            cells = [", ".join(words) for words in (traits, spec.parameters, spec.fixes, spec.traps)]
            link = f"[{name}](../../{file.relative_to(ROOT).as_posix()})"
            rows.append(f"| {' | '.join([link, spec.summary.replace('|', '&#124;'), *cells])} |")
        if rows:
            header = ["| fault | what happens | traits | parameters | fixes | traps |", "|---|---|---|---|---|---|"]
            lines += ["", f"## {family}", "", *header, *rows]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for path, text in contents().items():
        path.write_text(text, "utf-8")
