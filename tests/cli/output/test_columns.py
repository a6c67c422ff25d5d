from click.testing import CliRunner

from kubedrill.catalogue.listing import shipped_faults
from kubedrill.cli import main
from kubedrill.cli.output.columns import aligned


def test_each_column_is_as_wide_as_its_widest_cell():
    rows = [("pass", "dns", "it resolves"), ("FAIL", "network policy", "")]
    assert aligned(rows, indent=2) == ["  pass  dns             it resolves", "  FAIL  network policy"]
    assert aligned([]) == []


def test_a_cell_stays_text():
    assert aligned([("[red]a[/red]", ":smile: \x1b[2J")]) == ["[red]a[/red]  :smile: \\x1b[2J"]


def test_list_gives_each_fault_one_whole_line_in_a_narrow_terminal():
    lines = CliRunner().invoke(main, ["list"], env={"COLUMNS": "40"}).stdout.splitlines()
    for line, (name, (fault, _)) in zip(lines, sorted(shipped_faults().items()), strict=True):
        assert line.startswith(f"{name} ") and line.endswith(fault.spec.summary)
