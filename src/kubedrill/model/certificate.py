"""The proof that a Fault and its grading are sound. It lies beside the Fault's file."""

from pathlib import Path
from typing import Literal, Self

from kubedrill.model.base import Data, digest
from kubedrill.model.record import DamagedError, read_model
from kubedrill.model.resources import Fault

# Raise one when its behaviour changes. Every certificate is then stale until its Fault is certified again.
SHOP_VERSION = 2
"""Of shop/, manifests/shop/ and the noise."""
GRADING_VERSION = 2
"""Of the customers, the phases, grading/ and the checks of certification."""


class Subject(Data):
    """What a certificate is tied to."""

    fault: str
    digest: str
    shop_version: int
    grading_version: int

    @classmethod
    def of(cls, fault: Fault) -> Self:
        return cls(
            fault=fault.name, digest=digest(fault.spec), shop_version=SHOP_VERSION, grading_version=GRADING_VERSION
        )


class Certificate(Data):
    version: Literal[1] = 1
    subject: Subject
    thorough: bool
    checks: dict[str, str]
    """The evidence of each check. All of them passed."""


def certificate_path(fault: Fault, file: Path) -> Path:
    return file.with_name(f"{fault.name}.certificate")


def current_certificate(fault: Fault, file: Path) -> Certificate | None:
    """None if there is none, or if it is for another version of the Fault, the shop or the grading."""
    path = certificate_path(fault, file)
    try:
        certificate = read_model(path, Certificate) if path.exists() else None
    except DamagedError:
        return None
    return certificate if certificate and certificate.subject == Subject.of(fault) else None
