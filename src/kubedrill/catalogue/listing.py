"""Lists what is shipped, and says which Faults apply to an application and what rights their fixes need."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from kubedrill import assets
from kubedrill.catalogue.apps import LoadedApp, shipped_apps
from kubedrill.catalogue.certificates import last_certificate
from kubedrill.catalogue.resource_files import read_resources
from kubedrill.model.faults.spec import FaultSpec
from kubedrill.model.resources import Fault
from kubedrill.planning.access import needs_of
from kubedrill.planning.filling.complications import complicated
from kubedrill.planning.filling.portability import misfit
from kubedrill.planning.planner import filled_as_usual, usual_app
from kubedrill.record.suite_manifest import MANIFEST_FILE


@cache
def shipped_faults() -> Mapping[str, tuple[Fault, Path]]:
    return {f.name: (f, file) for f, file in read_resources(assets.ROOT / "faults") if isinstance(f, Fault)}


def shipped_specs() -> dict[str, FaultSpec]:
    return {name: fault.spec for name, (fault, _) in shipped_faults().items()}


def faults_of(app: LoadedApp | None) -> Mapping[str, tuple[Fault, Path]]:
    """Returns the shipped Faults, and those in the App's own folder."""
    own = read_resources(app.faults_folder) if app and app.faults_folder.is_dir() else []
    return {**shipped_faults(), **{fault.name: (fault, file) for fault, file in own if isinstance(fault, Fault)}}


def known_specs(app: LoadedApp | None) -> dict[str, FaultSpec]:
    """Returns the Faults that a Scenario may use without bringing them: the shipped ones, and any known App's."""
    folders = [file.with_name("faults") for name, file in shipped_apps().items() if not app or name != app.name]
    found = (fault for folder in folders if folder.is_dir() for fault, _ in read_resources(folder))
    of_apps = {fault.name: fault.spec for fault in found if isinstance(fault, Fault)}
    return of_apps | {name: fault.spec for name, (fault, _) in faults_of(app).items()}


def misfits(app: LoadedApp | None) -> dict[str, str | None]:
    """Returns why each Fault of `faults_of` does not apply to the application, or None for one that does."""
    usual = usual_app(app.resource if app else None)
    return {name: misfit(fault.spec, usual) for name, (fault, _) in sorted(faults_of(app).items())}


def catalogue_of(app: LoadedApp | None) -> dict[str, tuple[Fault, Path]]:
    """Returns the Faults that apply to the application."""
    faults = faults_of(app)
    return {name: faults[name] for name, reason in misfits(app).items() if not reason}


def once_certified(app: LoadedApp) -> list[Fault]:
    """Returns the Faults that have a certificate on the App. A stale one counts, or an upgrade would change a suite."""
    return [fault for fault, file in catalogue_of(app).values() if last_certificate(fault, file, app)]


def rights_needed(fault: FaultSpec, app: LoadedApp | None = None) -> dict[str, list[str]]:
    """Returns the rights in Kubernetes that each of a Fault's fixes uses."""
    fixes = filled_as_usual(complicated(fault), {}, app.resource if app else None).fixes
    return {name: sorted({str(need) for need in needs_of(steps)}) for name, steps in fixes.items()}


@cache
def shipped_paths() -> dict[str, Path]:
    """Returns the path of each shipped Fault, Scenario and suite, by name. Each file is named after what it holds."""
    scenarios = assets.ROOT / "scenarios"
    files = [*(assets.ROOT / "faults").rglob("*.yaml"), *scenarios.rglob("*.yaml")]
    return {path.stem: path for path in (*files, *(file.parent for file in scenarios.glob(f"*/{MANIFEST_FILE}")))}
