"""What the operator makes of a script's exit, and of its handover."""

from kubedrill.files.json_files import read_lines
from kubedrill.record.run import ERRORS_FILE, FailedEpisode
from tests.durability.drill import REPAIR

SCRIPT = f"""
if [ ! -e notes ]; then
  touch notes /tmp/hidden /dev/shm/hidden ~/hidden; sleep 600
fi
echo "left: $(ls notes /tmp/hidden /dev/shm/hidden ~/hidden 2> /dev/null | xargs)."
{REPAIR}
rm -rf /tmp/.[!.]* /tmp/*
echo "429 insufficient_quota"; exit 75
"""


def test_a_provider_that_fails_after_a_handover_is_an_error_that_keeps_the_log(new_drill):
    drill = new_drill("provider")
    drill.start(SCRIPT, "--retries=0", "--handover=20")
    result = drill.result()
    assert (result.status, result.error_source, result.solved) == ("error", "provider", False), result
    assert result.error.endswith("after 1 write. Its log ends: 429 insufficient_quota")
    (failed,) = read_lines(drill.out / ERRORS_FILE, FailedEpisode)
    assert "left: notes." in (drill.out / failed.kept / "agent.log").read_text()
