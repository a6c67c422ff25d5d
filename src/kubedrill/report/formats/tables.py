"""Tables of text, which the terminal and the HTML page both show."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from kubedrill.report.statistics.intervals import Mean

# With more agents than this, each gets a row in place of a column.
_MAX_AGENT_COLUMNS = 5
_MAX_PAIRS = 15


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""
    share: Mean | None = None
    """A mean from 0 to 1, which the page also draws as an interval."""
    is_doubtful: bool = False
    """Whether the figure leaves episodes out, and so is shown as a warning and not as a headline."""
    episodes: Mapping[str, str] = field(default_factory=dict)
    """The filters that list the episodes behind the figure, by the names in `html.listing`."""


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    columns: list[str]
    rows: dict[str, list[Cell]]
    row_for_each: Literal["figure", "agent", "pair"] = "figure"
    """A table with a row for each figure has a column for each agent."""

    @property
    def has_many_pairs(self) -> bool:
        return self.row_for_each == "pair" and len(self.rows) > _MAX_PAIRS

    def legible(self) -> "Table":
        """Returns this table, turned on its side if it has too many agents for a column each."""
        if self.row_for_each != "figure" or len(self.columns) <= _MAX_AGENT_COLUMNS:
            return self
        rows = {agent: [cells[number] for cells in self.rows.values()] for number, agent in enumerate(self.columns)}
        return replace(self, columns=list(self.rows), rows=rows, row_for_each="agent")
