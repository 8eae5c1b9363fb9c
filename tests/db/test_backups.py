import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from japanese_learning_mcp.db import backups
from support import discrepancies, run_command, sql, stored_items, tutor_on

THREE_REVIEWS = [{"item_id": "橋", "review_type": "recall", "score": 4}] * 3


def test_a_backup_under_four_writing_servers_is_consistent(database, tmp_path):
    copy = tmp_path / "copy.db"
    stop = threading.Event()

    def write(server):
        while not stop.is_set():
            server.record_session(reviews=THREE_REVIEWS)

    with ExitStack() as stack, ThreadPoolExecutor(4) as pool:
        servers = [stack.enter_context(tutor_on(database)) for _ in range(4)]
        for server in servers:
            server.save("橋")
            server.record_session(reviews=THREE_REVIEWS)
        writers = [pool.submit(write, server) for server in servers]
        try:
            done = run_command(database, "backup", "-o", copy)
        finally:
            stop.set()
        for writer in writers:
            writer.result()
    assert done.returncode == 0
    assert discrepancies(copy) == []
    [(reviews,)] = sql(copy, "SELECT count(*) FROM reviews")
    assert reviews >= 12
    assert reviews % 3 == 0


def test_each_study_days_first_write_is_preceded_by_a_backup_and_seven_are_kept(tutor, clock, cli, database):
    for day in range(9):
        tutor.save(f"語{day}")
        tutor.save(f"句{day}")
        if day == 0:
            manual = cli("backup")["path"]
        clock.advance(days=1)
    daily = backups.copies_of(database, "daily")
    assert [len(stored_items(path, "id")) for path in daily] == [4, 6, 8, 10, 12, 14, 16]
    assert [str(path) for path in backups.copies_of(database, "manual")] == [manual]


def test_a_backup_to_a_missing_folder_makes_it(tutor, cli, tmp_path):
    tutor.save("橋")
    path = cli("backup", "-o", f"{tmp_path}/new/")["path"]
    assert [str(file) for file in (tmp_path / "new").iterdir()] == [path]


def test_imports_that_change_nothing_do_not_rotate_away_the_copy_from_before(tutor, cli, database, tmp_path):
    tutor.save("橋")
    (tmp_path / "list.csv").write_text("箸,はし\n", encoding="utf-8")
    for _ in range(backups.KEPT_PER_REASON + 2):
        cli("import", tmp_path / "list.csv")
    assert [len(stored_items(path, "id")) for path in backups.copies_of(database, "import")] == [1, 2]


def test_a_failed_daily_backup_warns_and_the_write_is_saved(tutor, database, caplog):
    database.parent.mkdir()
    backups.folder_of(database).write_bytes(b"a file in the way")
    assert "backup failed" in tutor.upsert_item(item_type="kanji", expression="橋")["warning"]
    assert "Cannot use" in caplog.text
    assert tutor.found("") == ["橋"]


@pytest.mark.skipif(os.name != "posix", reason="Windows files inherit their folder's permissions")
def test_data_files_are_private(tutor, cli, database, tmp_path):
    tutor.save("橋")
    (tmp_path / "list.csv").write_text("箸,はし\n", encoding="utf-8")
    cli("import", tmp_path / "list.csv")
    cli("backup")
    cli("export", "-o", database.with_name("all.jsonl"))
    paths = [database.parent, *database.parent.rglob("*")]
    assert len(paths) == 7
    assert {path.stat().st_mode & 0o077 for path in paths} == {0}
