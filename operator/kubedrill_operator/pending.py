"""Pending: makes an Episode's only Plan from its Scenario and Faults. Later edits to those do not affect it."""

import json
import time
from collections.abc import Callable
from dataclasses import replace

from pydantic import ValidationError

from kubedrill.apps.custom.confining import images_of
from kubedrill.apps.custom.resolving import objects_of
from kubedrill.apps.custom.secrets import values_to_hide
from kubedrill.episode.context import APP_SECRETS, HIDDEN_VALUES
from kubedrill.errors import InputError
from kubedrill.files.atomic import write_whole
from kubedrill.kube import releases
from kubedrill.kube.api import APP, EPISODE, FAULT, SCENARIO
from kubedrill.model.base import SHOP, KubeObject
from kubedrill.model.conditions.spec import Conditions
from kubedrill.model.episode import EpisodeSpec, Namespaces, Phase
from kubedrill.model.faults.spec import FaultSpec
from kubedrill.model.objects import Kind
from kubedrill.model.plan import Plan
from kubedrill.model.problems import ProblemsError, problems_in
from kubedrill.model.resources import AppResource, Scenario
from kubedrill.planning.access import under_conditions
from kubedrill.planning.filling.releases import releases_of
from kubedrill.planning.planner import Site, make_plan
from kubedrill.record.folder import RecordFolder
from kubedrill.record.types import State
from kubedrill.waiting import DeadlineError, Progress, wait_until
from kubedrill_operator.installation import Installation

# One `kubectl apply` may create an Episode a moment before its Scenario.
_ARRIVAL_S = 15


def plan_episode(
    installation: Installation, uid: str, spec: EpisodeSpec, sleep: Callable[[float], None], say_waiting: Progress
) -> Plan:
    if spec.after:
        if spec.capture:
            raise InputError("a shop that is taken over gives no snapshot, so it cannot be captured")
        plan = predecessor(installation, spec.after)[0].read_plan()
        if plan is None or plan.name != spec.scenario:
            raise InputError(f"the Episode {spec.after} did not play the Scenario {spec.scenario}")
        if plan.has_business:
            raise InputError("a shop with a business cannot be taken over, since nothing takes a ledger's entries back")
        if plan.app.cloud:
            raise InputError("a shop with an AWS account cannot be taken over, since nothing puts the account back")
        # The gateway is reused too, and keeps the conditions that it was started with.
        if plan.conditions != Conditions() or spec.conditions != Conditions():
            raise InputError("a shop cannot be taken over under conditions")
        return plan.model_copy(update={"after": spec.after, "time_limit_s": spec.time_limit_s})

    def arrived(kind: Kind, name: str) -> KubeObject:
        if found := installation.api.get(kind, name):
            return found
        say_waiting(what := f"the {kind.name} {name}")
        try:
            return wait_until(what, lambda: installation.api.get(kind, name), timeout_s=_ARRIVAL_S, sleep=sleep)
        except DeadlineError:
            raise InputError(f"there is no {kind.name} {name}; apply it, and then create the Episode again") from None

    try:
        scenario = Scenario.model_validate(arrived(SCENARIO, spec.scenario))
        faults = {use.name: FaultSpec.model_validate(arrived(FAULT, use.name)["spec"]) for use in scenario.spec.uses}
        app = None if scenario.spec.app == SHOP else AppResource.model_validate(arrived(APP, scenario.spec.app))
    except ValidationError as error:
        problems = ProblemsError(problems_in(error))
        raise InputError(f"the Scenario {spec.scenario} or a Fault of it is wrong: {problems}") from None
    built = releases.built(installation.api)
    for name, fault in faults.items():
        if fault.scope == "cluster" and not installation.allows_cluster_scope:
            raise InputError(f"the Fault {name} has cluster scope, which this installation does not allow")
        if fault.scope == "cluster" and not spec.allow_cluster_scope:
            raise InputError(f"the Fault {name} has cluster scope; set spec.allowClusterScope if you trust it")
        if any(installation.images.release_tag(edits) not in built for edits in releases_of(fault).values()):
            raise InputError(f"the releases of the Fault {name} are not built; run `kubedrill up` with its file")
    if scenario.spec.type == "ticket" and (spec.capture or spec.conditions.read_only):
        raise InputError("a ticket has no diagnosis, so it cannot be captured, nor played with read-only access")
    site = Site(installation.images, installation.node, Namespaces.of(uid), time.time())
    if app:
        site = replace(site, mirrored=releases.mirrored(installation.api, app.name))
        objects = objects_of(app.spec, site.namespaces.shop)
        if missing := [image for image in images_of(objects) if image not in site.mirrored]:
            raise InputError(f"the image {missing[0]} is not mirrored; run `kubedrill up --app` with the App's file")
        installation.folders(uid)[1].save(
            APP_SECRETS, State(objects=[obj for obj in objects if obj["kind"] == "Secret"])
        )
        write_whole(installation.folders(uid)[1].part(HIDDEN_VALUES), json.dumps(values_to_hide(objects)))
    plan = make_plan(scenario, faults, site, spec.pace, app)
    return under_conditions(plan, spec.conditions).model_copy(update={"time_limit_s": spec.time_limit_s})


def predecessor(installation: Installation, name: str) -> tuple[RecordFolder, RecordFolder]:
    """Returns the record and the scratch folder of the Episode that spec.after names."""
    found = installation.api.get(EPISODE, name)
    spec = EpisodeSpec.model_validate(found["spec"]) if found else None
    if not (found and spec and spec.keep and found.get("status", {}).get("phase") == Phase.GRADED):
        raise InputError(f"there is no graded Episode {name} with keep set, whose shop could be taken over")
    return installation.folders(found["metadata"]["uid"])
