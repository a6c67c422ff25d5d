"""Names the workloads that have not finished rolling out, for the phases and resets that wait for them."""

from kubedrill.episode.context import EpisodeContext
from kubedrill.model.base import ref_of
from kubedrill.model.objects import is_rolled_out


def unready(context: EpisodeContext) -> str | None:
    ready = {ref_of(obj) for obj in context.objects("Deployment", "StatefulSet") if is_rolled_out(obj)}
    waiting = [part.workload for part in context.plan.app.components if part.workload not in ready]
    return f"{', '.join(waiting)} not ready" if waiting else None
