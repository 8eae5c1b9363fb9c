import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from japanese_learning_mcp.db import connection
from japanese_learning_mcp.japanese import dictionary
from japanese_learning_mcp.services import memory
from support import Process, sql, stored_items, tutor_on, vocabulary


def test_one_key_counts_once_for_an_hour_and_only_with_the_same_arguments(tutor, clock):
    tutor.save("橋", "はし")
    first = tutor.review("橋", 4, idempotency_key="k")
    clock.advance(minutes=59)
    assert tutor.review("橋", "4", idempotency_key="k") == {**first, "replayed": True}
    assert "other arguments" in tutor.refusal(
        "submit_review", item_id="橋", review_type="recall", score=4, idempotency_key="k"
    )
    assert len(tutor.get_item(item_id="橋")["reviews"]) == 1
    clock.advance(minutes=2)
    assert "replayed" not in tutor.review("橋", 4, idempotency_key="k")
    tutor.review("橋", 4)
    assert len(tutor.get_item(item_id="橋")["reviews"]) == 3


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let an open file be replaced")
def test_a_file_put_in_the_databases_place_is_read_from_the_next_call_on(tutor, database, tmp_path):
    with tutor_on(tmp_path / "other.db") as other:
        other.save("箸")
    tutor.save("橋")
    (tmp_path / "other.db").replace(database)
    assert tutor.found("") == ["箸"]


def test_backups_copied_over_the_file_of_a_live_server_are_each_seen(tutor, cli, database, tmp_path):
    tutor.save("橋")
    cli("backup", "-o", tmp_path / "first.db")
    tutor.save("箸")
    cli("backup", "-o", tmp_path / "second.db")
    for _ in range(3):
        shutil.copyfile(tmp_path / "first.db", database)
        assert tutor.found("") == ["橋"]
        shutil.copyfile(tmp_path / "second.db", database)
        tutor.save("端")
        assert tutor.found("") == ["端", "箸", "橋"]
        assert sql(database, "PRAGMA integrity_check") == [("ok",)]


def test_a_key_whose_review_was_undone_by_its_id_stores_it_again_and_then_counts_once(tutor):
    tutor.save("橋")
    tutor.undo_change(id=tutor.review("橋", 1, user_answer="はち", idempotency_key="k")["review"]["id"])
    assert "replayed" not in tutor.review("橋", 1, user_answer="はち", idempotency_key="k")
    assert tutor.review("橋", 1, user_answer="はち", idempotency_key="k")["replayed"] is True
    assert len(tutor.get_item(item_id="橋")["reviews"]) == 1


def test_a_key_whose_session_was_partly_undone_is_refused_and_doubles_nothing(tutor):
    tutor.save("橋")
    session = {"reviews": [{"item_id": "橋", "review_type": "recall", "score": 4}] * 2, "idempotency_key": "k"}
    tutor.undo_change(id=tutor.record_session(**session)["reviews"][0]["id"])
    assert "part of it was then undone" in tutor.refusal("record_session", **session)
    assert len(tutor.get_item(item_id="橋")["reviews"]) == 1


def test_a_key_outlives_a_small_step_back_of_the_clock_but_not_a_wrong_year(tutor, clock):
    tutor.save("橋")
    tutor.review("橋", 4, idempotency_key="k")
    clock.advance(minutes=-2)
    assert tutor.review("橋", 4, idempotency_key="k")["replayed"] is True
    clock.advance(days=-365)
    assert "replayed" not in tutor.review("橋", 4, idempotency_key="k")


def test_a_write_cancelled_while_it_waits_for_the_lock_is_not_saved(database):
    call = {"name": "upsert_item", "arguments": vocabulary("箸")}
    database.parent.mkdir()
    with Process(database) as server, closing(sqlite3.connect(database)) as other:
        server.save("橋")
        other.execute("BEGIN IMMEDIATE")
        server.send(json.dumps({"jsonrpc": "2.0", "id": "w", "method": "tools/call", "params": call}).encode())
        # Each answer shows that the server has got as far as the message before it.
        assert server.found("") == ["橋"]
        server.send(b'{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"w"}}')
        assert server.found("") == ["橋"]
        other.rollback()
        server.save("端")
    assert stored_items(database, "expression") == [("橋",), ("端",)]
    assert server.log == ""


@pytest.mark.parametrize("brief_seconds", [0, 60])
@pytest.mark.parametrize(
    ("tool", "arguments", "rows", "slow_step"),
    [
        ("analyze_text", {"text": "橋を見た。"}, "matches", "tokenize"),
        ("search_items", {"query": "見た"}, "items", "conjugates_as"),
    ],
)
def test_another_server_can_write_while_a_read_computes_and_the_read_sees_one_state(
    tutor, database, monkeypatch, tool, arguments, rows, slow_step, brief_seconds
):
    monkeypatch.setattr(connection, "BUSY_SECONDS", 0.05)
    monkeypatch.setattr(memory, "_BRIEF_SECONDS", brief_seconds)
    undo_next = [tutor.upsert_item(**vocabulary("見る"))["change_id"]]
    assert len(tutor.call(tool, arguments)[rows]) == 1
    # A search is slow only while it loads the dictionary.
    monkeypatch.setattr(dictionary, "is_loaded", lambda: tool != "search_items")
    real_step = getattr(dictionary, slow_step)
    with tutor_on(database) as other:

        def write_meanwhile(*given):
            while undo_next:
                other.undo_change(id=undo_next.pop())
            return real_step(*given)

        monkeypatch.setattr(dictionary, slow_step, write_meanwhile)
        result = tutor.call(tool, arguments)
    assert undo_next == []
    assert result[rows] == []
