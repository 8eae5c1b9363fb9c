import re

import pytest

from japanese_learning_mcp.access.file import path_beside
from japanese_learning_mcp.clock import iso, system_clock
from over_http import serving
from support import Clock, Refused, run_command, sql


@pytest.fixture
def site(database):
    with serving(database, Clock(system_clock())) as running:
        yield running


def test_the_printed_code_pairs_a_client(site, cli):
    visitor = site.visitor()
    printed = re.search(r"Pairing code: (\w{4}-\w{4})\n", cli("pair", as_json=False))[1]
    assert visitor.type_in(visitor.page(), printed).status_code == 303
    assert visitor.type_in(visitor.page(), cli("pair")["code"]).status_code == 303


def test_the_list_says_who_has_access_and_when_it_was_used(site, cli):
    clock = site.file.clock
    visitor = site.paired()
    site.visitor(client_name="only registered")
    token = cli("pair", "--token", "平板")["token"]
    clock.advance(minutes=30)
    site.send(visitor.access)
    chat, tablet = cli("pair", "--list")["pairings"]
    assert (chat["name"], chat["host"], chat["address"], chat["last_used_at"]) == (
        "A chat",
        "claude.ai",
        site.mcp_url,
        iso(clock.now),
    )
    assert (tablet["name"], tablet["host"], tablet["last_used_at"]) == ("平板", None, None)
    assert token not in cli("pair", "--list", as_json=False)


def test_a_pairing_that_has_run_out_is_not_listed(site, cli):
    site.file.clock.advance(days=-91)
    site.paired()
    assert "Nobody has access" in cli("pair", "--list", as_json=False)


def test_revoking_ends_access_at_once(site, cli):
    visitor, kept = site.paired(), site.paired()
    tablet = cli("pair", "--token", "tablet")
    assert site.admits(tablet["token"])
    first = cli("pair", "--list")["pairings"][0]["id"]
    cli("pair", "--revoke", first.upper(), "--revoke", tablet["id"])
    assert [site.admits(token) for token in (visitor.access, tablet["token"], kept.access)] == [False, False, True]
    assert visitor.refresh().status_code == 400


def test_an_unknown_id_is_an_error_that_stops_no_other(site, cli):
    tablet = cli("pair", "--token", "tablet")
    with pytest.raises(Refused, match=r'Ended: .*tablet.*\nNobody has the id "%"'):
        cli("pair", "--revoke", "%", "--revoke", tablet["id"])
    assert not site.admits(tablet["token"])


def test_a_name_cannot_forge_a_row_or_steer_the_terminal(site, cli):
    site.paired(client_name="A\n00000000  a token\x1b[2J\u202e\u2028\x9b")
    row, _advice = cli("pair", "--list", as_json=False).splitlines()
    assert row.endswith('named "A 00000000 a token [2J"')


@pytest.mark.parametrize("flags", [["--token", " "], ["--token", "a", "--list"], ["--revoke"]])
def test_bad_flags_make_no_token(database, flags):
    assert run_command(database, "pair", *flags).returncode != 0
    assert not path_beside(database).exists()


def test_a_damaged_or_newer_file_is_explained_and_left_alone(database, cli):
    cli("pair")
    sql(path_beside(database), "PRAGMA user_version = 2")
    with pytest.raises(Refused, match="newer version"):
        cli("pair")
    path_beside(database).write_bytes(b"damage" * 100)
    with pytest.raises(Refused, match=r"holds no study.* delete it, and pair again"):
        cli("pair", "--list")
    with pytest.raises(Refused, match=r"\[problem\] access: .* delete it"):
        cli("doctor", as_json=False)
    assert path_beside(database).read_bytes() == b"damage" * 100
