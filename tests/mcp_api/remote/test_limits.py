"""What strangers can and cannot do to the server."""

import json
import socket
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from japanese_learning_mcp.access import registrations
from japanese_learning_mcp.mcp_api.remote import limits
from over_http import CALLBACK, PING
from support import sql

PATHS = ["/mcp", "/register", "/authorize", "/pair", "/token", "/revoke", "/.well-known/oauth-authorization-server"]


def raw(site, head, body=b""):
    """The status that answers a request of which only this much is sent."""
    with socket.create_connection(("127.0.0.1", site.port), timeout=30) as connection:
        connection.sendall("\r\n".join([*head, "Host: tunnel.test", "", ""]).encode() + body)
        return int(connection.recv(4096).split()[1])


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Host", "other.test", 421),
        ("Host", "tunnel.test.other.test", 421),
        ("Host", "tunnel.test:8443", 421),
        ("Host", "localhost:80@other.test", 421),
        ("Origin", "https://other.test", 403),
        ("Origin", "http://tunnel.test", 403),
        ("Origin", "http://localhost.other.test:80", 403),
        ("Origin", "null", 403),
    ],
)
def test_a_foreign_host_or_origin_is_refused_everywhere_even_with_a_token(site, header, value, status):
    token = site.paired().access
    assert {site.send(token, path=path, **{header: value}).status_code for path in PATHS} == {status}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "tunnel.test"},
        {"Host": "Tunnel.test:443"},
        {"Host": "localhost:8765"},
        {"Origin": "https://tunnel.test"},
        {"Origin": "https://claude.ai"},
    ],
)
def test_the_tunnels_name_and_loopback_pass_but_no_page_may_read_the_answer(site, headers):
    answer = site.send(site.paired().access, **headers)
    assert answer.status_code == 200
    assert "access-control-allow-origin" not in answer.headers


@pytest.mark.parametrize("path", ["/register", "/pair", "/token", "/revoke"])
def test_a_large_form_is_refused_before_it_is_sent(site, path):
    assert raw(site, [f"POST {path} HTTP/1.1", f"Content-Length: {16 * 1024 + 1}"]) == 413
    chunk = b"4001\r\n" + b"a" * 0x4001 + b"\r\n"
    assert raw(site, [f"POST {path} HTTP/1.1", "Transfer-Encoding: chunked"], chunk) == 413


def test_a_large_call_is_refused_before_it_is_sent_and_a_strangers_is_never_read(site):
    token = site.paired().access
    head = ["POST /mcp HTTP/1.1", f"Content-Length: {4 * 1024 * 1024 + 1}"]
    assert raw(site, [*head, f"Authorization: Bearer {token}"]) == 413
    assert raw(site, ["POST /mcp HTTP/1.1", "Content-Length: 100"]) == 401
    assert site.send(token, {**PING, "params": {"_meta": {"padding": "a" * 4_000_000}}}).status_code == 200


def test_a_form_that_never_arrives_is_given_up(site, monkeypatch):
    monkeypatch.setattr(limits, "FORM_SECONDS", 0.1)
    assert raw(site, ["POST /token HTTP/1.1", "Content-Length: 100"], b"a") == 408


def test_a_file_upload_or_a_form_of_many_fields_is_refused(site):
    assert site.http.post("/token", data={"resource": [site.origin] * 21}).status_code == 400
    assert site.http.post("/token", files={"client_id": b"a"}).status_code == 415


@pytest.mark.parametrize("uris", [None, [f"{CALLBACK}{number}" for number in range(11)], [CALLBACK.ljust(501, "a")]])
def test_a_registration_has_few_and_short_redirects(site, uris):
    assert site.register(redirect_uris=uris).json()["error"] == "invalid_redirect_uri"


def test_strangers_get_sixty_requests_and_then_one_a_second(site, clock):
    assert [site.register().status_code for _ in range(62)] == [201] * 60 + [429] * 2
    assert site.register().headers["retry-after"] == "60"
    clock.now += 2
    assert [site.register().status_code for _ in range(3)] == [201, 201, 429]
    clock.advance(days=-1)
    site.register()
    clock.now += 1
    assert site.register().status_code == 201


def test_no_flood_locks_a_paired_client_out(site, clock):
    visitor, stranger = site.paired(), site.visitor()
    clock.advance(minutes=61)
    floods = [
        site.register,
        stranger.authorize,
        lambda: site.http.post("/pair", data={"code": "AAAA-AAAA"}),
        lambda: stranger.refresh("guess", client_id=visitor.id),
        lambda: stranger.post("/revoke", client_id="unknown"),
    ]
    for flood in floods:
        assert [flood().status_code for _ in range(61)][-1] == 429
    assert {site.send("guess").status_code for _ in range(100)} == {401}
    assert site.send(visitor.access).status_code == 401
    assert site.http.get("/.well-known/oauth-authorization-server").status_code == 200
    assert visitor.refresh().status_code == 200
    assert all(site.admits(visitor.access) for _ in range(100))


def test_new_registrations_push_out_only_the_oldest_unpaired_ones(site, monkeypatch):
    monkeypatch.setattr(registrations, "MOST_UNPAIRED", 5)
    paired, oldest = site.paired(), site.visitor()
    newer = [site.visitor() for _ in range(5)]
    assert sql(site.file.path, "SELECT count(*) FROM clients") == [(6,)]
    assert oldest.authorize().status_code == 400
    assert paired.refresh().status_code == 200
    assert site.admits(newer[0].pair().access)


_TEXT = st.text(max_size=20) | st.sampled_from(
    [CALLBACK, "code", "S256", "authorization_code", "refresh_token", "\x00", "http://[", "none"]
)
_NAMES = [
    "client_id",
    "client_secret",
    "redirect_uri",
    "response_type",
    "code_challenge",
    "code",
    "code_verifier",
    "grant_type",
]
_NAMES += ["refresh_token", "token", "ticket", "resource", "scope", "state", "client_name", "redirect_uris"]


def test_no_request_of_a_strangers_crashes_the_server(site, clock):
    visitor = site.visitor(token_endpoint_auth_method="client_secret_post")
    sound = {
        "client_id": visitor.id,
        "client_secret": visitor.secret,
        "response_type": "code",
        "code_challenge": "c" * 43,
    }

    @settings(max_examples=150, suppress_health_check=list(HealthCheck))
    @given(st.sampled_from(PATHS), st.dictionaries(st.sampled_from(_NAMES), _TEXT), st.binary(max_size=20))
    def send(path, changed, junk):
        clock.advance(minutes=1)
        values = sound | changed
        answers = [
            site.http.get(path, params=values),
            site.http.post(path, data=values),
            site.http.post(path, content=json.dumps({"redirect_uris": [CALLBACK], **changed})),
            site.http.post(
                path,
                content=junk,
                headers={"Content-Type": "application/x-www-form-urlencoded", "Authorization": b"Basic \xff"},
            ),
        ]
        assert [
            answer.status_code
            for answer in answers
            if answer.status_code >= 500 or "server_error" in str(answer.headers)
        ] == []

    send()


def test_the_server_listens_again_when_asyncio_closes_its_socket(site):
    token = site.paired().access
    (closing,) = site.web.servers
    closing.get_loop().call_soon_threadsafe(closing.close)
    for _ in range(600):
        if site.web.servers not in ([], [closing]):
            break
        time.sleep(0.05)
    assert raw(site, ["GET /mcp HTTP/1.1", f"Authorization: Bearer {token}"]) == 405
    assert site.admits(token)
