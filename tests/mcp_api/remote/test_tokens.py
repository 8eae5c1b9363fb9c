"""Which tokens open /mcp, and for how long."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from over_http import PING, serving
from support import sql


@pytest.mark.parametrize("token", [None, "x", "0" * 64, "' OR 1=1 --"])
@pytest.mark.parametrize("path", ["/mcp", "/mcp/"])
def test_no_request_passes_without_a_token(site, token, path):
    site.paired()
    assert site.send(token, path=path).status_code == 401


@pytest.mark.parametrize("method", ["GET", "HEAD", "DELETE", "OPTIONS", "PUT"])
def test_no_method_passes_without_a_token(site, method):
    assert site.http.request(method, "/mcp").status_code == 401


def test_the_address_works_with_a_slash_too(site):
    assert site.send(site.paired().access, path="/mcp/").json() == {"jsonrpc": "2.0", "id": 1, "result": {}}


def test_a_token_counts_only_in_the_header(site):
    token = site.paired().access
    assert site.http.post("/mcp", json=PING, params={"access_token": token}).status_code == 401


def test_no_kind_of_token_does_for_another(site):
    visitor = site.paired()
    code = visitor.authorization_code()
    assert [site.admits(each) for each in (code, visitor.refresh_token, site.code())] == [False] * 3
    assert [visitor.refresh(each).status_code for each in (code, visitor.access)] == [400] * 2
    assert visitor.exchange(visitor.refresh_token).status_code == 400


def test_an_access_token_lasts_an_hour_and_is_then_refreshed(site, clock):
    visitor = site.paired()
    clock.advance(minutes=59)
    assert site.admits(visitor.access)
    clock.advance(minutes=1)
    assert 'error="invalid_token"' in site.send(visitor.access).headers["www-authenticate"]
    before = visitor.refresh_token
    visitor.refresh()
    assert site.admits(visitor.access)
    assert visitor.refresh_token != before


def test_a_pairing_lasts_until_ninety_days_pass_without_use(site, clock):
    visitor = site.paired()
    for _ in range(3):
        clock.advance(days=89)
        assert visitor.refresh().status_code == 200
    assert sql(site.file.path, "SELECT count(*) FROM tokens") == [(3,)]
    clock.advance(days=90)
    assert visitor.refresh().json()["error"] == "invalid_grant"


def test_parallel_refreshes_all_succeed_and_any_of_them_goes_on(site, clock):
    visitor = site.paired()
    first = visitor.refresh_token
    with ThreadPoolExecutor(12) as threads:
        answers = [each.json() for each in threads.map(visitor.refresh, [first] * 12)]
    assert all(site.admits(each["access_token"]) for each in answers)
    clock.advance(minutes=61)
    assert visitor.refresh(answers[5]["refresh_token"]).status_code == 200


def test_a_refresh_token_reused_after_its_grace_ends_that_pairing_alone(site, clock):
    visitor, bystander = site.paired(), site.paired()
    copied = visitor.refresh_token
    visitor.refresh()
    clock.now += 60
    assert visitor.refresh(copied).status_code == 200
    clock.now += 1
    assert visitor.refresh(copied).json()["error"] == "invalid_grant"
    assert not site.admits(visitor.access)
    assert visitor.refresh().status_code == 400
    assert site.admits(bystander.access)
    assert site.admits(visitor.pair().access)


def test_a_clock_that_was_put_back_does_not_lengthen_the_grace(site, clock):
    visitor = site.paired()
    copied = visitor.refresh_token
    visitor.refresh()
    clock.advance(days=-1)
    assert visitor.refresh(copied).status_code == 400


def test_a_copy_that_was_refreshed_within_the_grace_is_noticed_later(site, clock):
    visitor = site.paired()
    copied = visitor.refresh_token
    thiefs = visitor.refresh(copied).json()["refresh_token"]
    visitor.refresh(copied)
    clock.advance(minutes=60)
    visitor.refresh()
    clock.advance(minutes=2)
    assert visitor.refresh(thiefs).status_code == 400
    assert not site.admits(visitor.access)


def test_another_client_can_neither_use_nor_end_a_pairing(site, clock):
    visitor, stranger = site.paired(), site.visitor()
    spent = visitor.refresh_token
    visitor.refresh()
    clock.advance(minutes=2)
    for token in (spent, visitor.refresh_token):
        assert stranger.refresh(token).status_code == 400
    for token in (visitor.access, visitor.refresh_token):
        stranger.post("/revoke", token=token)
    assert site.admits(visitor.access)


@pytest.mark.parametrize("kind", ["access", "refresh_token"])
def test_a_client_that_gives_up_a_token_ends_its_pairing(site, kind):
    visitor = site.paired()
    assert visitor.post("/revoke", token=getattr(visitor, kind)).status_code == 200
    assert not site.admits(visitor.access)
    assert visitor.refresh().status_code == 400


def test_tokens_work_only_at_the_address_that_issued_them(site, database, clock, cli):
    visitor = site.paired()
    anywhere = cli("pair", "--token", "tablet")["token"]
    with serving(database, clock, url="https://moved.test") as visitor.site:
        assert not visitor.site.admits(visitor.access)
        assert visitor.refresh().json()["error"] == "invalid_grant"
        clock.advance(days=1000)
        assert visitor.site.admits(anywhere)
        clock.advance(days=-1000)
    assert site.admits(visitor.access)


def test_tokens_do_not_open_another_memory_in_the_same_folder(site, database, clock, cli):
    tokens = [site.paired().access, cli("pair", "--token", "tablet")["token"]]
    with serving(database.with_suffix(".other"), clock, url=site.origin) as other:
        assert [other.admits(token) for token in tokens] == [False, False]


def test_no_file_holds_a_token_or_a_code(site, cli, tmp_path):
    visitor = site.paired()
    visitor.save("橋")
    hidden = [
        visitor.access,
        visitor.refresh_token,
        visitor.authorization_code(),
        cli("pair", "--token", "tablet")["token"],
    ]
    hidden.append(site.code().replace("-", ""))
    cli("backup")
    cli("export", "--format", "jsonl", "-o", tmp_path / "all.jsonl")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path for path in files if any(secret.encode() in path.read_bytes() for secret in hidden)] == []
    assert [path for path in files if visitor.id.encode() in path.read_bytes()] == [site.file.path]
    if os.name != "nt":
        assert site.file.path.stat().st_mode & 0o077 == 0


def test_a_restore_neither_revives_nor_ends_access(site, cli):
    revoked = site.paired()
    revoked.save("橋")
    backup = cli("backup")["path"]
    cli("pair", "--revoke", cli("pair", "--list")["pairings"][0]["id"])
    later = site.paired()
    later.save("川")
    cli("restore", backup)
    assert not site.admits(revoked.access)
    assert (later.found("橋"), later.found("川")) == (["橋"], [])


def test_deleting_the_file_ends_all_access(site):
    visitor = site.paired()
    site.file.path.unlink()
    assert not site.admits(visitor.access)
    assert visitor.refresh().json()["error"] == "invalid_client"
    assert site.admits(site.paired().access)


def test_a_damaged_file_admits_nobody_and_shows_no_path(site, database):
    visitor = site.paired()
    site.file.path.write_bytes(b"not a database" * 100)
    for refusal in (site.send(visitor.access), visitor.refresh(), site.register(), visitor.authorize()):
        assert refusal.status_code == 503
        assert database.name not in refusal.text
