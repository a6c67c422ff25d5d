import asyncio

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from kubedrill.model.apps.journeys import Exchange
from kubedrill.observers.customers.journeys import WrongReplyError
from kubedrill.observers.customers.scripted import Visitor


def site():
    polls = []

    async def login(request):
        reply = web.Response(status=302, headers={"Location": "/nowhere"})
        if (await request.post())["password"] == "s3cret":
            reply.set_cookie("session", "yes", secure=True)
        return reply

    async def post(request):
        if "session" not in request.cookies:
            raise web.HTTPUnauthorized
        return web.json_response({"id": 7, "next": "/evil.example/", **await request.json()}, status=201)

    async def page(request):
        polls.append(request)
        reply = web.StreamResponse()
        reply.enable_compression()
        await reply.prepare(request)
        await reply.write(f"<h1>{request.match_info['id'] if len(polls) > 1 else 'soon'}</h1>".encode())
        return reply

    async def huge(request):
        return web.Response(body=b"x" * 5_000_000)

    app = web.Application()
    app.add_routes(
        [web.post("/login", login), web.post("/posts", post), web.get("/posts/{id}", page), web.get("/huge", huge)]
    )
    return app


def visit(*requests):
    async def go():
        async with TestServer(site()) as server, aiohttp.ClientSession() as shared, asyncio.timeout(20):
            visitor = Visitor(shared, str(server.make_url("")), {"secret.admin.password": "s3cret"})
            await visitor.follow([Exchange.model_validate(request) for request in requests])
            return visitor

    return asyncio.run(go())


LOGIN = {"method": "POST", "path": "/login", "form": {"password": "${secret.admin.password}"}, "status": 302}
POST = {
    "method": "POST",
    "path": "/posts",
    "body": {"title": "${visit.id}"},
    "expect": {"/title": "${visit.id}"},
    "save": {"id": "/id", "next": "/next"},
    "accepted": {"posts": "${id}"},
}


def test_a_visit_logs_in_saves_values_and_waits_for_a_chunked_compressed_page():
    read = {"path": "/posts/${id}", "contains": ["<h1>${id}<"], "save": {"title": "<h1>(.*)</h1>"}, "eventually": True}
    visitor = visit(LOGIN, POST, read)
    assert (visitor.accepted, visitor.variables["title"]) == ([("posts", "7")], "7")


@pytest.mark.parametrize(
    ("requests", "error"),
    [
        ([POST], "HTTP 401 from POST /posts"),
        ([LOGIN | {"status": None}], "HTTP 302 from POST /login"),
        ([LOGIN, POST | {"expect": {"/id": 8}}], "/id is 7, not 8"),
        ([{"path": "/posts/1", "expect": {"/id": 1}}], "is no JSON with /id"),
        ([{"path": "/posts/1", "contains": ["${secret.admin.password}"]}], r"lacks '\$\{secret.admin.password\}'"),
        ([{"path": "/huge"}], "is longer than"),
        ([LOGIN, POST, {"path": "/${next}"}], r"HTTP 404 from GET /\$\{next\}"),
    ],
)
def test_a_wrong_reply_fails_the_visit_and_no_reply_leads_it_elsewhere(requests, error):
    with pytest.raises(WrongReplyError, match=error):
        visit(*requests)
