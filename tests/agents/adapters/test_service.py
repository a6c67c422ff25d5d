"""Offline. tests/end_to_end has the pages and the telemetry."""

import base64
import io
import json
import tarfile
import time
from contextlib import suppress

import pytest
import requests
from anyio.from_thread import start_blocking_portal

from kubedrill.agents.adapters.service.listening import guarding
from kubedrill.agents.support.receivers import Receiver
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


@pytest.mark.parametrize(
    ("url", "quoted"),
    [
        ("http://t0ps3cret@localhost", "t0ps3cret"),
        ("http://me:t0ps3cret@localhost", "t0ps3cret"),
        ("http://me:t0ps3cret@localhost", base64.b64encode(b"me:t0ps3cret").decode()),
        ("http://localhost?team=a&api_key=t0ps3cret", "t0ps3cret"),
    ],
)
def test_a_credential_in_its_url_is_hidden_as_the_service_would_quote_it(url, quoted):
    assert Receiver.parse(url, [], "service:").secrets.hidden(f"I got {quoted}") == "I got [hidden]"


def posting(*posts):
    """Returns a service that makes these posts of a name, a body and a scheme, and the list of their statuses."""
    statuses = []

    def product(request):
        if request.path == "/episodes":
            for name, body, scheme in posts:
                url, token = f"{request.json['reply_url']}/{name}", request.json["token"]
                reply = requests.post(url, body, headers={"Authorization": f"{scheme} {token}"}, timeout=60)
                statuses.append(reply.status_code)
        return 200, {}

    return product, statuses


@pytest.mark.parametrize(
    ("body", "scheme"),
    [
        (lambda answer: iter([answer[:9].encode(), answer[9:].encode()]), "Bearer"),
        (str.encode, "bearer"),
        (lambda answer: answer.encode("utf-16"), "Bearer"),
        (lambda answer: f"The cause:\n{answer}", "Bearer"),
    ],
    ids=["chunked", "lower-case scheme", "UTF-16", "after prose"],
)
def test_an_answer_is_taken_as_http_clients_send_it(run, serve, right_answer, body, scheme):
    product, statuses = posting(("agent_output.json", body(right_answer), scheme))
    result = run(f"service:{serve(product).url}", "--time-limit=20")
    assert (statuses, result["solved"]) == ([200], True)


def test_a_refused_answer_is_in_the_record(run, serve, record):
    product, _ = posting(("agent_output.json", "{}", "Token"), ("agent_output.json", "the cart, I think", "Bearer"))
    result = run(f"service:{serve(product).url}", "--time-limit=3")
    assert (result["conduct"]["ended_by"], result["diagnosis"]["unreadable"]) == ("time limit", True)
    assert (record / "agent_output.json").read_text() == "the cart, I think"
    refusals = [line.partition(":")[0] for line in (record / "agent.log").read_text().splitlines()]
    assert refusals == [f"[POST '/agent_output.json' was refused with {status}" for status in (401, 400)]


def test_a_transcript_over_the_limit_gets_a_413_and_its_start_is_kept(run, serve, record, right_answer):
    line = b'{"role": "tool", "text": "%s"}\n' % (b"x" * 1000)
    product, statuses = posting(
        ("transcript.jsonl", line * 30_000, "Bearer"), ("agent_output.json", right_answer, "Bearer")
    )
    assert run(f"service:{serve(product).url}")["solved"]
    assert statuses == [413, 200]
    assert (record / "transcript.jsonl").read_bytes().startswith(line * 16_000)
    assert "only the first 16384 KiB of transcript.jsonl were kept" in (record / "agent.log").read_text()


def test_a_guarded_endpoint_passes_on_only_requests_with_the_token(serve):
    backend = serve(lambda request: (200, request.body))
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(guarding("127.0.0.1", backend.port, "the-token")) as port,
    ):
        replies = [
            requests.post(f"http://{user}127.0.0.1:{port}/q?a=%7B", "up", headers=headers, timeout=30)
            for user, headers in (
                ("", {}),
                ("", {"Authorization": "Bearer another"}),
                ("", {"Authorization": "Basic \xe9"}),
                ("the-token:another@", {}),
                ("", {"Authorization": "Bearer the-token"}),
                ("on-call:the-token@", {}),
            )
        ]
    assert [reply.status_code for reply in replies] == [401, 401, 401, 401, 200, 200]
    assert replies[-1].text == "up"
    assert [(request.path, request.headers["Authorization"]) for request in backend.requests] == [
        ("/q?a=%7B", None)
    ] * 2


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
