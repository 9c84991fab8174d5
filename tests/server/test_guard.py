import re

import httpx2
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from sayso.server.api import ROUTERS, build_api
from sayso.server.guard import Keys
from tests.support import TOKEN

ROUTES = [
    (method, re.sub(r"\{.*?\}", "x", route.path))
    for route in [*build_api().routes, *(route for router in ROUTERS for route in router.routes)]
    if hasattr(route, "path")
    for method in getattr(route, "methods", ["SOCKET"])
]
BEARER = {"Authorization": f"Bearer {TOKEN}"}


def status(server, method, path, headers):
    if method != "SOCKET":
        return httpx2.request(method, server.address + path, headers=headers, trust_env=False).status_code
    try:
        with connect(server.address.replace("http", "ws") + path, additional_headers=headers, proxy=None):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


def test_the_walk_covers_routes_sockets_and_the_page():
    assert {("GET", "/x"), ("GET", "/openapi.json"), ("GET", "/api/chats"), ("SOCKET", "/v1/realtime")} < set(ROUTES)


@pytest.mark.parametrize(
    ("method", "path"), sorted({*ROUTES, ("GET", "/unknown"), ("POST", "/healthz"), ("GET", "/signin")})
)
def test_every_route_needs_the_token_and_our_origin(server, method, path):
    open_to_all = (method, path) == ("GET", "/healthz")
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Cookie": f"{Keys(TOKEN).cookie_name}=wrong"}):
        assert status(server, method, path, headers) == (200 if open_to_all else 401)
    for origin in ("https://other.example", "http://127.0.0.1:1", "null"):
        assert status(server, method, path, BEARER | {"Origin": origin}) == 403


@pytest.mark.parametrize("host", ["other.example", "127.0.0.1.other.example", "localhost@other.example"])
def test_a_foreign_host_is_refused(server, host):
    assert status(server, "GET", "/healthz", {"Host": host}) == 403


def test_another_port_cannot_embed_our_responses(server):
    assert status(server, "GET", "/api/chats", BEARER | {"Sec-Fetch-Site": "same-site"}) == 403


def test_the_launch_link_signs_in_without_revealing_the_token(server):
    with httpx2.Client(trust_env=False, follow_redirects=True) as browser:
        page = browser.get(server.link)
    cookie = page.history[0].headers["set-cookie"]
    assert "<title>Sayso" in page.text
    assert TOKEN not in server.link + cookie
    assert "HttpOnly" in cookie
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"].replace("style-src-attr 'unsafe-inline'", "")
    assert status(server, "SOCKET", "/api/events", {"Cookie": cookie.split(";")[0], "Origin": server.address}) == 101


def test_the_link_on_the_command_line_works_once():
    keys = Keys(TOKEN)
    key = keys.single_use()
    assert [keys.redeem(key), keys.redeem(key), keys.redeem("")] == [True, False, False]
