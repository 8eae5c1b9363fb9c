"""Whoever was paired under a release stays paired in every later one."""

from uuid import UUID

import pytest

from japanese_learning_mcp.access.file import path_beside
from over_http import CALLBACK, Visitor, serving
from released import write_database
from support import Clock, instant

# The secrets behind the hashes in the fixture are small numbers.
CLIENT_SECRET, SPENT_REFRESH, ACCESS, REFRESH, TABLET = (f"{number:064x}" for number in (2, 6, 7, 8, 10))


@pytest.fixture
def chat(database):
    """The fixture's OAuth client, ten minutes after it refreshed its tokens."""
    write_database(path_beside(database), "access1.sql")
    registration = {"client_id": str(UUID(int=1)), "client_secret": CLIENT_SECRET, "redirect_uris": [CALLBACK]}
    with serving(database, Clock(instant("2026-03-04T13:10:00Z")), url="https://tunnel.test") as site:
        yield Visitor(site, registration)


def test_its_tokens_still_work_and_still_expire(chat):
    assert chat.site.admits(ACCESS)
    chat.site.file.clock.advance(days=30)
    assert not chat.site.admits(ACCESS)
    assert chat.site.admits(TABLET)
    assert chat.refresh(REFRESH).status_code == 200
    assert chat.save("橋")["expression"] == "橋"


def test_a_spent_token_is_still_known_and_the_client_can_pair_again(chat):
    assert chat.refresh(SPENT_REFRESH).status_code == 400
    assert not chat.site.admits(ACCESS)
    assert chat.site.admits(chat.pair().access)


def test_a_token_is_listed_and_revoked_by_its_old_id(chat, cli):
    [revoked] = cli("pair", "--revoke", "00000009")["revoked"]
    assert (revoked["name"], revoked["paired_at"]) == ("tablet", "2026-03-04T13:00:00Z")
    assert not chat.site.admits(TABLET)
