"""The collector follows one container's log, against a server that answers as a kubelet does."""

import asyncio

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from kubedrill.files.json_files import read_lines
from kubedrill.kube import streams
from kubedrill.observers.collector.logs import LogStore, Tails
from kubedrill.observers.journal import Journal
from kubedrill.record.telemetry import LogOutage

ONE, TWO = "2026-05-29T15:10:06.5+08:00 one\n", "2026-05-29T15:10:06.6+08:00 two\n"
NO_WATCHER = "failed to create fsnotify watcher: too many open files"


@pytest.fixture
def tail(tmp_path, monkeypatch):
    """Takes the server's replies, each a body or a status. Returns the stored lines and the pods with an outage."""
    monkeypatch.setattr(streams, "authorization", dict)
    store, outages = LogStore(Journal("logs", tmp_path)), Journal("outages", tmp_path)

    async def follow(replies, state):
        async def answer(request):
            reply = replies.pop(0)
            return web.Response(status=reply) if isinstance(reply, int) else web.Response(text=reply)

        app = web.Application()
        app.router.add_get("/api/v1/namespaces/shop/pods/cart/log", answer)
        status = {"containerStatuses": [{"name": "app", "restartCount": 0, "state": {state: {}}}]}
        pod = {"metadata": {"namespace": "shop", "name": "cart", "uid": "1"}, "spec": {}, "status": status}
        async with (
            asyncio.timeout(60),
            TestServer(app) as server,
            aiohttp.ClientSession(server.make_url(""), raise_for_status=True) as api,
            asyncio.TaskGroup() as jobs,
        ):
            Tails(api, store, outages, jobs, pause_s=0).follow(pod)
        assert not replies
        return [text for _, _, text in store.lines], [outage.pod for outage in read_lines(outages.path, LogOutage)]

    return lambda replies, state="running": asyncio.run(follow(replies, state))


def test_a_node_with_no_inotify_instance_left_loses_no_line(tail):
    assert tail([ONE + NO_WATCHER] * 40 + [ONE + TWO]) == (["one", "two"], [])


def test_a_container_that_has_ended_is_read_once(tail):
    assert tail([ONE + NO_WATCHER], "terminated") == (["one"], [])


def test_a_short_outage_loses_no_line(tail):
    assert tail([500] * 10 + [ONE]) == (["one"], [])


def test_a_long_outage_is_recorded(tail):
    assert tail([500] * 40 + [ONE]) == (["one"], ["cart"])


@pytest.mark.parametrize("reply", [404, 400, "unable to retrieve container logs for containerd://0a1b"])
def test_a_container_that_is_gone_is_no_outage(tail, reply):
    assert tail([reply] * 5) == ([], [])
