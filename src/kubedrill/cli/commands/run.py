"""The `run` command."""

import json
import re
import shlex
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kubedrill.cli import approval_prompt, completion, condition_flags, options
from kubedrill.cli.output import terminal
from kubedrill.errors import InputError

if TYPE_CHECKING:
    from kubedrill.runner.estimate import Estimate
    from kubedrill.runner.live.telemetry_export import Telemetry

_AGENTS = "A baseline such as triage or idle, or script:FILE, stirrup:MODEL, image:REF, service:URL or host:COMMAND."
_APIS = click.Choice(["chat", "responses", "messages"])
_COUNT = click.IntRange(1, 10**8)


def _dollars(text: str) -> float:
    if not re.fullmatch(r"\s*\$?([0-9]{1,9}(\.[0-9]*)?|\.[0-9]+)\s*", text):
        raise ValueError(f"give dollars, such as 25 or 0.50, not {text[:40]!r}")
    return float(text.replace("$", ""))


@click.command()
@click.argument("scenarios", metavar="SCENARIO...", nargs=-1, required=True, shell_complete=completion.tasks)
@click.option("--agent", required=True, help=_AGENTS, shell_complete=completion.agents)
@click.option("--out", required=True, type=options.FOLDER, help="The folder for results. The same command resumes it.")
@click.option(
    "--repeats", type=click.IntRange(1, 1000), help="Episodes per task.  [default: 1, or 3 for a suite or offline]"
)
@click.option(
    "--parallel",
    type=options.AT_ONCE,
    help="How many agents work at once.  [default: one for each slot of the cluster, or 1 offline]",
)
@click.option(
    "--shard", default="1/1", metavar="I/N", help="Play only shard I of N. `report` merges the shards' folders."
)
@click.option(
    "--time-limit", type=options.SECONDS, default=1800, show_default=True, help="The agent's time limit, in seconds."
)
@click.option(
    "--retries",
    type=click.IntRange(0, 20),
    default=2,
    show_default=True,
    help="How often to retry an episode that ends in an error.",
)
@click.option(
    "--max-cost",
    type=_dollars,
    metavar="USD",
    help="Begin no episode once those in --out have cost this many dollars. The run can be resumed with more.",
)
@click.option("--dry-run", is_flag=True, help="Estimate the time and disk space, and play nothing.")
@click.option("--base-url", metavar="URL", help="stirrup: the address of the model's API.  [default: $OPENAI_BASE_URL]")
@click.option("--api", type=_APIS, help="stirrup: the kind of API.  [default: inferred from the address]")
@click.option(
    "--api-key-env",
    metavar="NAME",
    help="stirrup: the variable that holds the API key.  [default: the provider's own, or else OPENAI_API_KEY]",
)
@click.option("--max-turns", type=_COUNT, metavar="N", help="stirrup: the turn limit.  [default: 100]")
@click.option(
    "--max-tokens",
    type=_COUNT,
    metavar="N",
    help="stirrup: the token limit of one reply.  [default: 16384, or a quarter of the window if that is less]",
)
@click.option(
    "--context-window",
    type=_COUNT,
    metavar="N",
    help="stirrup: the model's context window, in tokens.  [default: 128000]",
)
@click.option("--reasoning-effort", metavar="LEVEL", help="stirrup: the reasoning effort, such as none, low or high.")
@click.option(
    "--prices",
    metavar="input=USD,output=USD",
    help="stirrup: dollars for a million tokens.  [default: the provider's list prices, if they are known]",
)
@click.option(
    "--agent-env",
    multiple=True,
    metavar="NAME[=VALUE]",
    help="image, host: pass a secret variable, whose value is not recorded.",
)
@click.option(
    "--agent-setting", multiple=True, metavar="NAME[=VALUE]", help="image, host: pass a variable, and record its value."
)
@click.option("--allow-host", multiple=True, metavar="HOST[:PORT]", help="image: a host that the agent may reach.")
@click.option(
    "--service-header", multiple=True, metavar="NAME=VALUE", help="service: a header to send with each request."
)
@click.option(
    "--listen", metavar="ADDRESS", help="service: the address at which it reaches this machine.  [default: 127.0.0.1]"
)
@click.option("--otlp-endpoint", metavar="URL", help="Stream traces and logs to this URL, over OTLP/HTTP.")
@click.option("--otlp-header", multiple=True, metavar="NAME=VALUE", help="A header to send to --otlp-endpoint.")
@click.option("--remote-write", metavar="URL", help="Stream metrics to this URL, by Prometheus remote write.")
@click.option("--remote-write-header", multiple=True, metavar="NAME=VALUE", help="A header to send to --remote-write.")
@condition_flags.flags
@options.app
@options.allow_cluster_scope
@options.as_json
def run(
    scenarios: tuple[str, ...],
    agent: str,
    out: Path,
    repeats: int | None,
    parallel: int | None,
    shard: str,
    time_limit: int,
    retries: int,
    max_cost: float | None,
    dry_run: bool,
    otlp_endpoint: str | None,
    otlp_header: tuple[str, ...],
    remote_write: str | None,
    remote_write_header: tuple[str, ...],
    flaky: bool,
    answer: str,
    access: str,
    approval: str | None,
    handover: int | None,
    app: str | None,
    allow_cluster_scope: bool,
    as_json: bool,
    **agent_flags: Any,
) -> None:
    """Page an agent with each SCENARIO, and grade what it does.

    A SCENARIO is the name of a Fault, a Scenario or a suite, a file, or a folder. Captured tasks, ITBench's
    snapshots and `sample` run offline, with no cluster.
    """
    from kubedrill.agents.adapters.stirrup.agent import ModelAgent
    from kubedrill.agents.selection import AgentFlags, choose_agent
    from kubedrill.cli.output import results
    from kubedrill.cli.output.board import watching
    from kubedrill.cluster import capacity
    from kubedrill.model.episode import AgentSpec
    from kubedrill.runner import runs
    from kubedrill.runner.estimate import estimate

    telemetry = _telemetry(otlp_endpoint, otlp_header, remote_write, remote_write_header)
    given = condition_flags.conditions_of(flaky, access, approval, handover, answer, time_limit)
    settings = runs.RunSettings(time_limit, given, telemetry, approval_prompt.ask if given.asks_a_person else None)
    schedule = runs.Schedule.find(
        scenarios, repeats, runs.Shard.parse(shard), allow_cluster_scope=allow_cluster_scope, app=app
    )
    chosen = choose_agent(agent, AgentFlags(**agent_flags), live=schedule.mode == "live")
    parallel = parallel or (capacity.expected_slots() if schedule.mode == "live" else 1)
    if dry_run:
        # Preparing an image could mean building it, so only a real run can tell whether it has changed.
        if agent.startswith("image:"):
            schedule.jobs(AgentSpec(name=agent, script=""), out, settings)
        else:
            responder = chosen if isinstance(chosen, AgentSpec) else chosen(lambda _: None)
            runs.saved_results(schedule.describe(responder, settings), schedule.jobs(responder, out, settings), out)
        _show_estimate(estimate(schedule, out, parallel=parallel, time_limit_s=time_limit), as_json=as_json)
        return
    if given.asks_a_person and schedule.mode == "live":
        approval_prompt.require_keyboard()
    with watching((label for _, label in schedule.episodes), prompts=given.asks_a_person) as (progress, finished):
        responder = chosen if isinstance(chosen, AgentSpec) else chosen(progress)
        jobs, about = schedule.jobs(responder, out, settings), schedule.describe(responder, settings)
        if isinstance(responder, ModelAgent) and len(runs.saved_results(about, jobs, out)) < len(jobs):
            responder.check(progress, needs_cost=max_cost is not None)
        outcome = runs.play_run(
            about, jobs, out, progress, finished, parallel=parallel, retries=retries, max_cost_usd=max_cost
        )
    if outcome.failed_tries:
        click.echo(
            f"Episodes that ended in an error, retries included: {outcome.failed_tries}. See {out / 'errors.jsonl'}.",
            err=True,
        )
    if outcome.given_up and (left := len(jobs) - len(outcome.results)):
        click.echo(f"{left} episodes were not played, since {outcome.given_up}.", err=True)
    results.show(outcome.results, as_json=as_json, advise=schedule.mode == "live" and len(jobs) == 1 and not app)
    if not as_json:
        click.echo(f"\nFor the report: {terminal.program()} report {shlex.quote(str(out))}")
    if len(outcome.results) < len(jobs):
        raise SystemExit(1)


def _telemetry(
    otlp: str | None, otlp_headers: tuple[str, ...], remote_write: str | None, remote_write_headers: tuple[str, ...]
) -> "Telemetry | None":
    from kubedrill.agents.support.receivers import Receiver
    from kubedrill.runner.live.telemetry_export import Telemetry

    def receiver(url: str | None, headers: tuple[str, ...], flag: str) -> Receiver | None:
        if headers and not url:
            raise InputError(f"headers were given for {flag}, but no {flag}")
        return Receiver.parse(url, headers, flag) if url else None

    # People often give the URL for traces, where the base URL is wanted.
    base = otlp and otlp.strip().removesuffix("/v1/traces")
    to = receiver(base, otlp_headers, "--otlp-endpoint"), receiver(remote_write, remote_write_headers, "--remote-write")
    return Telemetry(*to) if any(to) else None


def _show_estimate(estimate: "Estimate", *, as_json: bool) -> None:
    from rich.filesize import decimal

    if as_json:
        click.echo(json.dumps(asdict(estimate), indent=2))
        return
    basis = (
        f"based on {estimate.measured_on} finished episodes" if estimate.measured_on else "plus the agent's own time"
    )
    click.echo(f"{estimate.left} of {estimate.episodes} episodes are left to play, {estimate.at_once} at a time.")
    click.echo(f"Time: about {timedelta(seconds=estimate.time_s)}, {basis}.")
    click.echo(f"      {timedelta(seconds=estimate.most_time_s)} if the agent always uses its whole time limit.")
    click.echo(f"Disk: about {decimal(estimate.disk_bytes)}, of {decimal(estimate.free_bytes)} free.")
