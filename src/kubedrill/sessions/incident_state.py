"""Saves the state of each open incident in kubedrill's home, and fetches its result when it has ended."""

from contextlib import suppress
from pathlib import Path
from typing import Self

from pydantic import ValidationError

from kubedrill.files.atomic import atomic_dir, write_whole
from kubedrill.files.json_files import read_model
from kubedrill.model.base import Data
from kubedrill.model.episode import Namespaces
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Provenance, Result
from kubedrill.record.types import AgentRecord
from kubedrill.runner.live.client import LiveEpisode
from kubedrill.trajectory import save_with_trajectory


class IncidentState(Data):
    """What the host knows of an open incident. It names the task, so it is kept out of the agent's folder."""

    episode: str
    namespaces: Namespaces
    folder: Path
    """The agent's working directory."""
    record: Path
    """The folder that the result is saved in. Whoever fetches it holds that folder's lock."""
    agent: str
    provenance: Provenance
    ports: dict[int, int] = {}
    is_collected: bool = False

    def path(self, home: Path) -> Path:
        return home / "openings" / f"{self.episode}.json"

    def save(self, home: Path) -> None:
        write_whole(self.path(home), self.model_dump_json())

    @classmethod
    def load(cls, path: Path) -> Self | None:
        """Returns None once the incident has been submitted, or if the file is not one that this version wrote."""
        with suppress(FileNotFoundError, ValidationError):
            return cls.model_validate_json(path.read_bytes())
        return None


def saved_states(home: Path) -> list[IncidentState]:
    return list(filter(None, map(IncidentState.load, sorted((home / "openings").glob("*.json")))))


def collect(episode: LiveEpisode, state: IncidentState) -> None:
    """Saves the record of an Episode that has ended, with what only the host knows, and deletes the Episode."""
    with atomic_dir(state.record) as whole:
        episode.download(whole)
        record = RecordFolder(whole)
        if agent_record := record.load("attempt.json", AgentRecord):
            named = {"agent": state.agent, "agent_digest": state.provenance.agent_digest}
            record.save("attempt.json", agent_record.model_copy(update=named))
        record.save("provenance.json", state.provenance)
        known = {"agent": state.agent, "provenance": state.provenance}
        result = read_model(record.result, Result).model_copy(update=known)
        save_with_trajectory(record, result)
    state.model_copy(update={"is_collected": True}).save(episode.testbed.cluster.home)
    episode.delete()
