"""What the home remembers of an incident that `open` left, and how its result is fetched."""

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


class Opening(Data):
    """An incident from `open` to `submit`. It names the task, so it is kept with the cluster and not with the agent."""

    episode: str
    namespaces: Namespaces
    folder: Path
    """The agent's working directory."""
    record: Path
    """Where the result goes. Whoever fetches it holds that folder's lock."""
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


def openings(home: Path) -> list[Opening]:
    return list(filter(None, map(Opening.load, sorted((home / "openings").glob("*.json")))))


def collect(episode: LiveEpisode, opening: Opening) -> None:
    """Saves the record of an Episode that has ended, with what only the host knows, and deletes the Episode."""
    with atomic_dir(opening.record) as whole:
        episode.download(whole)
        record = RecordFolder(whole)
        if attempt := record.load("attempt.json", AgentRecord):
            named = {"agent": opening.agent, "agent_digest": opening.provenance.agent_digest}
            record.save("attempt.json", attempt.model_copy(update=named))
        record.save("provenance.json", opening.provenance)
        result = read_model(record.result, Result)
        record.save_result(result.model_copy(update={"agent": opening.agent, "provenance": opening.provenance}))
    opening.model_copy(update={"is_collected": True}).save(episode.testbed.cluster.home)
    episode.delete()
