"""Offline, in the real engine."""

import pytest

from kubedrill.assets import ROOT
from tests.servers import refusing_port

pytestmark = pytest.mark.usefixtures("engine")


@pytest.fixture
def image(tmp_path):
    def image(script, command='["bash", "/agent.sh"]'):
        (tmp_path / "agent").mkdir()
        (tmp_path / "agent/agent.sh").write_text(script)
        (tmp_path / "agent/Dockerfile").write_text(f"ARG WORKBENCH\nFROM $WORKBENCH\nCOPY agent.sh /\nCMD {command}\n")
        return "image:agent"

    return image


def test_the_example_is_graded_with_its_transcript_and_unknown_usage(run, record):
    result = run(f"image:{ROOT / 'examples/image'}")
    assert result["diagnosis"]["wrong"] == ["shop-fcad5aa7/Deployment/shop-products"]
    assert (result["agent"], result["usage"]["turns"], result["provenance"]["sandboxed"]) == ("image:image", None, True)
    assert result["provenance"]["images"]["agent"].startswith("sha256:")
    assert "I read the page" in (record / "transcript.jsonl").read_text()


def test_it_reaches_the_declared_host_and_sees_nothing_of_this_machine(run, image, serve, record, tmp_path, all_saved):
    declared, other = serve(lambda request: (200, request.body * 2)), serve(lambda _: (200, b""))
    script = f"""
        head -c 3000000 /dev/urandom > sent
        curl -sS -m 60 -H "Expect:" -H "Authorization: $KEY" --data-binary @sent http://localhost:{declared.port} > got
        cat sent sent | cmp - got && echo "echoed with $KEY"
        curl -s -m 5 {other.url} || echo "refused $?"
        touch snapshot/new 2>&1
        ls /sys/class/net; env; cat /proc/self/mountinfo
        find / -xdev -name 'ground_truth*' -o -name result.json 2>/dev/null
    """
    run(image(script), f"--allow-host=localhost:{declared.port}", "--agent-env=KEY=sk-very-secret")
    seen = (record / "agent.log").read_text()
    assert seen.splitlines()[:2] == ["echoed with [hidden]", "refused 7"]
    assert "Read-only file system" in seen.splitlines()[2]
    assert (declared.requests[0].headers["Authorization"], other.requests) == ("sk-very-secret", [])
    assert not [
        word for word in ("eth0", "ground_truth", "result.json", "blocked-ingress", str(tmp_path)) if word in seen
    ]
    assert "sk-very-secret" not in all_saved()


def test_the_time_limit_ends_it_and_leaves_no_container(run, image, right_answer, engine):
    before = engine.docker.containers(stopped_too=True)
    result = run(
        image(f"echo '{right_answer}' > agent_output.json; kill -INT 1; kill -KILL 1; sleep 600"), "--time-limit=8"
    )
    assert (result["conduct"]["ended_by"], result["solved"]) == ("time limit", True)
    assert engine.docker.containers(stopped_too=True) <= before


def test_a_declared_host_that_is_down_is_the_providers_error(run, image):
    with refusing_port() as port:
        result = run(image(f"curl -m 20 http://127.0.0.1:{port}"), f"--allow-host=127.0.0.1:{port}", exit_code=1)
    assert (result["error_source"], f"could not reach 127.0.0.1:{port}" in result["error"]) == ("provider", True)


def test_an_image_that_cannot_start_is_not_graded(run, image):
    result = run(image("", '["/no/such/program"]'), exit_code=1)
    assert "did not start" in result["error"]
