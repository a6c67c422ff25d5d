"""Builds the answer key of a Plan. The key comes from what was injected, never from what was observed."""

import re
from collections.abc import Collection

from kubedrill.model.base import ref_of, split_ref
from kubedrill.model.cloud.names import Location, is_cloud
from kubedrill.model.objects import CLUSTER_KINDS
from kubedrill.model.plan import Plan
from kubedrill.record.key import Group, Key
from kubedrill.scoring.entities import OFFSPRING


def key_of(plan: Plan, unseen: Collection[str] = ()) -> Key:
    """Returns the answer key. `unseen` names the Faults that cannot be found from the snapshot alone."""
    seen = {name: fault for name, fault in plan.faults.items() if name not in (*unseen, *plan.out_of_reach)}
    causes = [cause.any_of for fault in plan.faults.values() for cause in fault.causes]
    causes += [[ref] for ref in plan.waiting if all(ref not in cause for cause in causes)]
    blamed = {ref for cause in causes for ref in cause}
    asked = {ref for fault in seen.values() for cause in fault.causes for ref in cause.any_of}
    applied = [ref_of(step.apply) for step in plan.setup + plan.changes if step.apply]
    workloads = plan.app.workloads + [ref for ref in applied if ref.partition("/")[0] in OFFSPRING]
    # Bystanders are listed too, so that naming a victim and its pod is one mistake and not two.
    entities = causes + [[ref] for ref in dict.fromkeys(workloads) if ref not in blamed]

    marks = {ref: {"root_cause" if ref in asked else "masked": True} for ref in blamed}
    merged = [[group for ref in refs for group in _groups(ref, plan, marks.get(ref, {}))] for refs in entities]
    return Key(
        groups=list({group.id: group for groups in merged for group in groups}.values()),
        aliases=[[group.id for group in groups] for groups in merged if len(groups) > 1],
        fault=[
            {
                "category": fault.family,
                "condition": fault.summary,
                "entity": dict(zip(("kind", "name"), split_ref(ref)[1:], strict=True)) | {"group_id": ref},
                "fault_mechanism": name,
            }
            for name, fault in seen.items()
            for ref in (cause.any_of[0] for cause in fault.causes)
        ],
        alerts=[_alert(plan)],
        recommended_actions=[
            {"solution": {"id": fix, "actions": [step.summary for step in steps]}}
            for fault in seen.values()
            for fix, steps in fault.fixes.items()
        ],
    )


def cause_names(plan: Plan, unseen: Collection[str] = ()) -> list[str]:
    """Returns one correct answer, as a namespace/Kind/name or an ARN for each root cause."""
    causes = [cause for name, fault in plan.faults.items() if name not in unseen for cause in fault.causes]
    return [_full_name(plan, cause.any_of[0]) for cause in causes]


def _full_name(plan: Plan, ref: str) -> str:
    if plan.app.cloud and is_cloud(ref):
        return plan.app.cloud.arn(ref)
    namespace, kind, name = split_ref(ref)
    return f"{_namespace(plan, namespace, kind) or 'cluster'}/{kind}/{name}"


def _namespace(plan: Plan, given: str | None, kind: str) -> str | None:
    return None if kind in CLUSTER_KINDS else given or plan.namespaces.shop


def _alert(plan: Plan) -> dict[str, object]:
    """Returns an alert for the key, because ITBench's schema requires one from a fixed list of names."""
    crashing = [ref_of(step.apply) for step in plan.setup if step.apply and not plan.faults]
    if crashing:
        return {"id": "PodCrashLoopBackOff", "group_id": crashing[0], "metadata": {}}
    return {"id": "RequestErrorRate", "group_id": plan.app.entry.workload, "metadata": {}}


def _cloud_group(ref: str, cloud: Location, marks: dict[str, bool]) -> Group:
    kind, region, name = cloud.split(ref)
    names = [name, cloud.key_id(region, name)] if kind == "KmsKey" else [name]
    # The ARN of a secret ends in six letters that AWS makes up.
    ending = "(-[a-z0-9]{6})?" if kind == "AwsSecret" else ""
    filters = [f"^{re.escape(one.lower())}{ending}$" for one in names]
    return Group(id=ref, kind=kind, namespace=region or None, filter=filters, **marks)


def _groups(ref: str, plan: Plan, marks: dict[str, bool]) -> list[Group]:
    if plan.app.cloud and is_cloud(ref):
        return [_cloud_group(ref, plan.app.cloud, marks)]
    namespace, kind, name = split_ref(ref)
    members = {ref: (kind, "")} | {f"{ref}/{child}": (child, tail) for child, tail in OFFSPRING.get(kind, {}).items()}
    return [
        Group(
            id=id_,
            kind=member_kind,
            namespace=_namespace(plan, namespace, kind),
            filter=[f"^{re.escape(name)}{tail}$"],
            **(marks if id_ == ref else {}),
        )
        for id_, (member_kind, tail) in members.items()
    ]
