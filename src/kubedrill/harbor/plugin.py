"""The environment and the verifier for `harbor run --env ... --verifier ...`."""

import asyncio
import json
import shutil
import tomllib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from harbor.environments.base import BaseEnvironment, ExecResult
from harbor.environments.capabilities import EnvironmentCapabilities
from harbor.models.verifier.result import VerifierResult
from harbor.verifier.base import BaseVerifier

from kubedrill.errors import InputError
from kubedrill.export.harbor import LIVE_TASK_FILE
from kubedrill.harbor.trial import LiveTrial, TrialSettings

P = ParamSpec("P")
T = TypeVar("T")


class LiveEnvironment(BaseEnvironment):  # type: ignore[misc]
    """Opens an episode on this machine's cluster. `--environment-kwarg` takes `image`, `app`, `out` and `hosts`."""

    def __init__(
        self,
        *arguments: Any,
        image: str | None = None,
        app: str | None = None,
        out: str | None = None,
        hosts: str = "",
        **harbors: Any,
    ) -> None:
        super().__init__(*arguments, **harbors)
        job = self.trial_paths.trial_dir.resolve().parent
        self._settings = partial(
            TrialSettings,
            task=self.environment_dir / LIVE_TASK_FILE,
            # Harbor takes each folder in a job for a trial, so the episodes lie beside it.
            out=Path(out) if out else job.with_name(f"{job.name}-episodes"),
            hosts=[*self.network_policy.allowed_hosts, *filter(None, hosts.split(","))],
            image=image,
            app=app,
        )
        self.trial: LiveTrial | None = None
        # A trial may wait for a slot for an hour, and would starve the other trials of the event loop's few threads.
        self._threads = ThreadPoolExecutor(8)

    @staticmethod
    def type() -> str:
        return "kubedrill"

    @property
    def capabilities(self) -> EnvironmentCapabilities:
        return EnvironmentCapabilities(
            disable_internet=True,
            network_allowlist=True,
            network_allowlist_hostnames=True,
            network_allowlist_ipv4_addresses=True,
        )

    def _validate_definition(self) -> None:
        if not (self.environment_dir / LIVE_TASK_FILE).is_file():
            raise InputError(f"{self.environment_dir.parent} was not made by `kubedrill export harbor --live`")

    async def in_thread(self, work: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
        return await asyncio.wrap_future(self._threads.submit(work, *arguments, **named))

    @property
    def started(self) -> LiveTrial:
        assert self.trial, "Harbor starts an environment before it uses it"
        return self.trial

    async def start(self, force_build: bool) -> None:
        task = tomllib.loads((self.environment_dir.parent / "task.toml").read_text("utf-8"))
        agent = json.loads(self.trial_paths.config_path.read_text("utf-8")).get("agent", {})
        names = [agent.get("name") or agent.get("import_path") or "oracle", agent.get("model_name")]
        settings = self._settings(
            agent=f"harbor:{' '.join(filter(None, names))}", time_limit_s=int(task["agent"]["timeout_sec"])
        )
        self.trial = LiveTrial(settings, self.logger.debug)
        await self.in_thread(self.trial.start)

    async def stop(self, delete: bool) -> None:
        if self.trial:
            await asyncio.to_thread(self.trial.close)

    async def exec(
        self,
        command: str,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        timeout_sec: int | None = None,
        user: str | int | None = None,
    ) -> ExecResult:
        env, user = self._merge_env(env), self._resolve_user(user)
        done = await self.in_thread(self.started.exec, command, cwd=cwd, env=env, user=user, timeout_s=timeout_sec)
        stdout, stderr = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
        return ExecResult(stdout=stdout, stderr=stderr, return_code=done.returncode)

    async def upload_file(self, source_path: Path | str, target_path: str) -> None:
        await self.in_thread(self.started.upload, Path(source_path), target_path)

    async def upload_dir(self, source_dir: Path | str, target_dir: str) -> None:
        await self.in_thread(self.started.upload, Path(source_dir), target_dir)
        # Only Harbor's own agent `oracle` is given this folder.
        if target_dir == "/solution":
            await self.in_thread(self.started.add_reference, "/solution/reference.sh")

    async def download_file(self, source_path: str, target_path: Path | str) -> None:
        await self.in_thread(self.started.download_file, source_path, Path(target_path))

    async def download_dir(self, source_dir: str, target_dir: Path | str) -> None:
        await self.in_thread(self.started.download_folder, source_dir, Path(target_dir))


class LiveVerifier(BaseVerifier):  # type: ignore[misc]
    """Waits for the operator's grade, and gives Harbor its `reward`. No test runs in the agent's container."""

    async def verify(self) -> VerifierResult:
        if not isinstance(self.environment, LiveEnvironment):
            raise InputError(f"this verifier needs --env {__name__}:LiveEnvironment")
        result, folder = await self.environment.in_thread(self.environment.started.grade)
        shutil.copy(folder / "result.json", self.trial_paths.verifier_dir)
        return VerifierResult(rewards={"reward": result.reward})
