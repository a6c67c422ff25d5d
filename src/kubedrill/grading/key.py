"""The answer key of a Plan. It comes from what was injected, never from what was observed."""

import re

from kubedrill.model.base import ref_of, split_ref
from kubedrill.model.key import Group, Key
from kubedrill.model.kinds import CLUSTER_KINDS, OFFSPRING
from kubedrill.model.plan import Plan


def key_of(plan: Plan) -> Key:
    causes = [cause.any_of for fault in plan.faults.values() for cause in fault.causes]
    blamed = {ref for cause in causes for ref in cause}
    applied = [ref_of(step.apply) for step in plan.setup + plan.changes if step.apply]
    workloads = [part.workload for part in plan.scenario.shop.all()]
    workloads += [ref for ref in applied if ref.partition("/")[0] in OFFSPRING]
    # Bystanders are listed too, so that naming a victim and its pod is one mistake and not two.
    entities = causes + [[ref] for ref in dict.fromkeys(workloads) if ref not in blamed]

    merged = [[group for ref in refs for group in _groups(ref, plan, ref in blamed)] for refs in entities]
    frontend = plan.scenario.shop["frontend"].workload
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
            for name, fault in plan.faults.items()
            for ref in (cause.any_of[0] for cause in fault.causes)
        ],
        # ITBench's schema has a closed list of alert names, and this is its name for failing customers.
        alerts=[{"id": "RequestErrorRate", "group_id": frontend, "metadata": {}}] if plan.faults else [],
        recommended_actions=[
            {"solution": {"id": fix, "actions": [step.summary for step in steps]}}
            for fault in plan.faults.values()
            for fix, steps in fault.fixes.items()
        ],
    )


def _groups(ref: str, plan: Plan, root_cause: bool) -> list[Group]:
    namespace, kind, name = split_ref(ref)
    members = {ref: (kind, "")} | {f"{ref}/{child}": (child, tail) for child, tail in OFFSPRING.get(kind, {}).items()}
    return [
        Group(
            id=id_,
            kind=member_kind,
            namespace=None if kind in CLUSTER_KINDS else namespace or plan.namespaces.shop,
            filter=[f"^{re.escape(name)}{tail}$"],
            root_cause=root_cause and id_ == ref,
        )
        for id_, (member_kind, tail) in members.items()
    ]
