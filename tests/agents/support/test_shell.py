from kubedrill.agents.support import shell
from kubedrill.sandbox.workbench import Workbench

# The first command runs on with nobody reading its output, as after a broken stream.
BREAKS_ONCE = """
if [ -e broken ]; then exec "$@"; fi
touch broken; cat > command
"$@" < command > /dev/null 2>&1 &
until [ -e begun ]; do sleep 0.05; done
"""


def test_a_command_whose_stream_breaks_runs_once_and_gives_its_result(tmp_path):
    workbench = Workbench(["env", f"--chdir={tmp_path}", "bash", "-c", BREAKS_ONCE, "bash"])
    output = shell.run(workbench, "echo once >> begun; sleep 0.5; cat begun; exit 3", timeout_s=30)
    assert (output.text, output.exit_code) == ("once\n", 3)
