"""What is known of a cluster between commands. The file exists only once the cluster is whole."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from kubedrill.cluster.home import Home
from kubedrill.model.images import Images


class State(BaseModel, frozen=True):
    stand_ins: bool
    architecture: str
    node_image: str
    nodes: list[str]
    # A hash of the settings that only a new cluster can take on.
    definition: str
    images: Images


def load(home: Home) -> State | None:
    try:
        return State.model_validate_json(_path(home).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def save(home: Home, state: State) -> None:
    draft = _path(home).with_suffix(".draft")
    draft.write_text(state.model_dump_json(indent=2))
    draft.replace(_path(home))


def forget(home: Home) -> None:
    _path(home).unlink(missing_ok=True)


def _path(home: Home) -> Path:
    return home.path / "cluster.json"
