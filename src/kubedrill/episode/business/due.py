"""Runs what is due, for the gate `lasts`: a scale-up, the Fault's own steps, every CronJob, and a peak."""

from contextlib import suppress

from kubedrill.episode import observers_client
from kubedrill.episode.context import EpisodeContext
from kubedrill.episode.steps import take_steps
from kubedrill.kube.kubectl import KubectlError
from kubedrill.model.base import KubeObject
from kubedrill.waiting import DeadlineError

PEAK_FACTOR = 1.5

_SUFFIX = "-due"
_JOBS_S = 90


def begin(context: EpisodeContext) -> None:
    steps = [context.plan.business.scale_up, *context.plan.consequences.due]
    take_steps(context, "due", steps)
    for cron_job in (obj for obj in context.objects("CronJob") if not obj["spec"].get("suspend")):
        name = cron_job["metadata"]["name"]
        # The Job may be there from before a restart. One that a quota refuses leaves its work undone, as it would be.
        with suppress(KubectlError):
            context.shop_as_team.run("create", "job", f"--from=cronjob/{name}", name + _SUFFIX)
    observers_client.begin_peak(context, PEAK_FACTOR)


def await_jobs(context: EpisodeContext) -> None:
    """Waits for the Jobs to end. One that does not has left its work undone, which the audit then finds."""

    def running() -> str | None:
        names = (job["metadata"]["name"] for job in context.objects("Job") if not _has_ended(job))
        return ", ".join(name for name in names if name.endswith(_SUFFIX)) or None

    with suppress(DeadlineError):
        context.wait_for_pods("the periodic jobs have run", running, timeout_s=_JOBS_S, interval_s=2)
    context.mark("due")


def _has_ended(job: KubeObject) -> bool:
    conditions = job["status"].get("conditions", [])
    return any(one["type"] in ("Complete", "Failed") and one["status"] == "True" for one in conditions)
