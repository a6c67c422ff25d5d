import json

import pytest


@pytest.fixture
def report(invoke):
    """Returns what `report --json` prints."""

    def report(*arguments):
        done = invoke("report", *arguments, "--json")
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout)

    return report
