"""A certificate records that a Fault and its grading passed certification on one application.

One for the shop is stored beside the Fault's file, and one for an App in that App's folder.
"""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field

from kubedrill.catalogue.apps import LoadedApp
from kubedrill.files.json_files import DamagedError, read_model
from kubedrill.fingerprints import fingerprint, grading_version, shop_version
from kubedrill.model.base import Data, digest
from kubedrill.model.resources import Fault


class Subject(Data):
    """The versions of everything that was certified. The certificate is stale as soon as any of them changes."""

    fault: str
    digest: str
    reference_fix: str | None = None
    """The name of the Fault's first fix. Some checks apply that one, and the digest ignores the order of the fixes."""
    shop_version: str | int
    grading_version: str | int
    testbed_version: str | None = None
    """The fingerprint of the cluster, its images and certification's own checks."""
    app: str | None = Field(None, exclude_if=lambda app: not app)
    """The name and the digest of the App, unless it is the shop."""

    @classmethod
    def of(cls, fault: Fault, app: LoadedApp | None = None) -> Self:
        return cls(
            fault=fault.name,
            digest=digest(fault.spec),
            reference_fix=next(iter(fault.spec.fixes), None),
            shop_version=shop_version(),
            grading_version=grading_version(),
            testbed_version=fingerprint("cluster", "certification"),
            app=f"{app.name} {app.resource.digest}" if app else None,
        )


class Certificate(Data):
    version: Literal[1] = 1
    subject: Subject
    thorough: bool
    checks: dict[str, str]
    """The evidence of each check, by its name. All of them passed."""


def certificate_path(fault: Fault, file: Path, app: LoadedApp | None = None) -> Path:
    return (app.certificates_folder if app else file.parent) / f"{fault.name}.certificate"


def last_certificate(fault: Fault, file: Path, app: LoadedApp | None = None) -> Certificate | None:
    """Returns the Fault's certificate, stale or not, or None if it is missing or damaged."""
    path = certificate_path(fault, file, app)
    try:
        return read_model(path, Certificate) if path.exists() else None
    except DamagedError:
        return None


def current_certificate(fault: Fault, file: Path, app: LoadedApp | None = None) -> Certificate | None:
    """Returns the Fault's certificate, or None if there is none or anything that it depends on has changed."""
    certificate = last_certificate(fault, file, app)
    return certificate if certificate and certificate.subject == Subject.of(fault, app) else None
