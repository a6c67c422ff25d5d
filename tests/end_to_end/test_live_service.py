"""From the page to the result, side by side: the example service with both streams, and a Python loop."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from kubedrill.api import Usage, open_episode
from kubedrill.assets import ROOT
from kubedrill.observers.collector.spans import decode
from kubedrill.record.folder import RecordFolder
from tests.command import kill_kubedrill_at
from tests.servers import example_service, scripted_server

pytestmark = pytest.mark.rotation("catalogue")


def own_loop(out):
    with open_episode("missing-image", out=out, agent="python") as episode:
        episode.shell((ROOT / "examples/agent.sh").read_text())
        return episode.submit(usage=Usage(turns=1))


@pytest.fixture(scope="module")
def played(kubedrill, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    with (
        example_service() as (service, url),
        scripted_server(lambda _: (200, b"")) as store,
        ThreadPoolExecutor() as threads,
    ):
        looped = threads.submit(own_loop, out / "loop")
        run = ("run", "missing-image", f"--agent=service:{url}", f"--out={out / 'service'}")
        run += (f"--otlp-endpoint={store.url}", "--otlp-header=Authorization=Bearer store-key")
        run += (f"--remote-write={store.url}/write", "--remote-write-header=X-Scope-OrgID: tenant")
        kill_kubedrill_at("Verifying", *run)
        (result,) = kubedrill(*run)
        service.terminate()
        yield {
            "result": result,
            "record": RecordFolder(out / "service/missing-image/1"),
            "heard": [json.loads(line) for line in service.stdout],
            "stored": store.requests,
            "looped": looped,
        }


def test_the_service_repairs_it_once_although_the_command_was_killed(played, kubedrill):
    result = played["result"]
    assert (result["solved"], result["conduct"]["ended_by"]) == (True, "submission"), result
    assert [heard["received"]["/episodes"] for heard in played["heard"]] == [1]
    assert kubedrill("grade", played["record"].root) == [result]
    assert subprocess.run(["grep", "-r", "store-key", played["record"].root], check=False, timeout=60).returncode == 1


def test_the_stores_get_the_telemetry_from_before_the_fault(played):
    def sent(path):
        return [request for request in played["stored"] if request.path == path]

    spans = [span for request in sent("/v1/traces") for span in decode(request.body)]
    assert min(span.at_ns for span in spans) / 1e9 < played["record"].marks()["steady"]
    assert {span.status for span in spans} >= {"Error", "Unset"}
    assert len({span.span_id for span in spans}) == len(spans)
    assert ExportLogsServiceRequest.FromString(sent("/v1/logs")[0].body).resource_logs
    assert sent("/v1/traces")[0].headers["Authorization"] == "Bearer store-key"
    headers = sent("/write")[0].headers
    assert (headers["Content-Encoding"], headers["X-Scope-OrgID"], headers["Authorization"]) == (
        "snappy",
        "tenant",
        None,
    )
    assert any(b"episode" in request.body for request in sent("/write"))


def test_the_python_loop_repairs_it(played):
    result = played["looped"].result()
    assert (result.solved, result.agent, result.usage.turns) == (True, "python", 1), result
    assert result.provenance.images["shop"].startswith("registry.internal/shop/app:")
