"""Offline. tests/episodes has the pages and the telemetry."""

import io
import json
import tarfile
import time
from contextlib import suppress

import requests

from tests.servers import example_service, refusing_port


def test_the_example_answers_and_hears_the_end(run):
    with example_service() as (service, url):
        result = run(f"service:{url}")
        assert json.loads(service.stdout.readline())["ended"]["reason"] == "submission"
    assert (result["conduct"]["ended_by"], result["provenance"]["sandboxed"]) == ("submission", False)
    assert result["diagnosis"]["evidence"] == "missed NetworkPolicy/shop-postage-inbound"


def test_the_protocol(run, serve, right_answer, all_saved):
    seen = {}

    def product(request):
        if request.path == "/v1/episodes":
            url, headers = request.json["reply_url"], {"Authorization": f"Bearer {request.json['token']}"}
            snapshot = requests.get(request.json["snapshot_url"], headers=headers, timeout=60).content
            seen["files"] = tarfile.open(fileobj=io.BytesIO(snapshot)).getnames()  # noqa: SIM115
            seen["statuses"] = [
                requests.post(f"{url}/{name}", body, headers=given, timeout=60).status_code
                for name, body, given in (
                    ("agent_output.json", right_answer, {}),
                    ("agent_output.json", "the cart, I think", headers),
                    ("result.json", "{}", headers),
                    ("transcript.jsonl", request.headers["Authorization"], headers),
                    ("usage.json", '{"turns": 7}', headers),
                    ("agent_output.json", right_answer, headers),
                    ("agent_output.json", '{"contributing_factors": []}', headers),
                )
            ]
        return 202, {}

    service = serve(product)
    result = run(f"service:{service.url}/v1/", "--service-header=Authorization: Bearer product-key")
    assert seen["statuses"] == [401, 400, 404, 200, 200, 200, 409]
    assert "snapshot/topology.json" in seen["files"]
    assert (result["solved"], result["usage"]["turns"]) == (True, 7)
    opened, ended = service.requests
    assert (ended.path, ended.headers["Authorization"]) == (
        f"/v1/episodes/{opened.json['id']}/end",
        "Bearer product-key",
    )
    assert "blocked-ingress" not in opened.body.decode()
    assert "product-key" not in all_saved()


def test_a_silent_service_runs_out_of_time_and_is_told(run, serve):
    service = serve(lambda _: (200, {}))
    result = run(f"service:{service.url}", "--time-limit=1")
    assert (result["status"], result["conduct"]["ended_by"]) == ("graded", "time limit")
    assert service.requests[-1].json["reason"] == "time limit"


def test_a_service_that_is_down_is_an_error_and_no_failure(run):
    with refusing_port() as port:
        result = run(f"service:http://127.0.0.1:{port}", exit_code=1)
    assert (result["status"], result["error_source"], result["diagnosis"]) == ("error", "provider", None)


def test_a_service_gains_no_time_by_being_slow_to_acknowledge(run, serve, right_answer):
    def product(request):
        if request.path == "/episodes":
            time.sleep(2)
            url, headers = request.json["reply_url"], {"Authorization": f"Bearer {request.json['token']}"}
            with suppress(requests.ConnectionError):
                requests.post(f"{url}/agent_output.json", right_answer, headers=headers, timeout=30)
        return 200, {}

    result = run(f"service:{serve(product).url}", "--time-limit=1")
    assert (result["conduct"]["ended_by"], result["solved"]) == ("time limit", False)
