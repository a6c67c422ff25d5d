import json
import subprocess
import sys

import pytest

from kubedrill.agents.baselines.builtin import builtin_script


def blamed(task):
    subprocess.run([sys.executable, "-"], input=builtin_script("triage"), text=True, cwd=task, check=True, timeout=120)
    return [factor["name"] for factor in json.loads((task / "agent_output.json").read_text())["contributing_factors"]]


@pytest.mark.parametrize(("severity", "visits_fail"), [("warning", True), ("critical", False)])
def test_it_goes_by_the_customers_visits_and_not_by_the_severity(captured, severity, visits_fail):
    for page in (captured / "snapshot/alerts").iterdir():
        page.write_text(page.read_text().replace('"critical"', f'"{severity}"'))
    for table in [] if visits_fail else (captured / "snapshot/metrics").glob("service_*"):
        header, *rows = (line.split("\t") for line in table.read_text().splitlines())
        for row in (row for row in rows if "journey_visits_total" in row):
            row[header.index("value")] = "0"
        table.write_text("".join("\t".join(row) + "\n" for row in (header, *rows)))
    assert bool(blamed(captured)) is visits_fail
