import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from japanese_learning_mcp.db import backups
from support import Refused, discrepancies, run_command, sql, stored_items, tutor_on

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


def days_of(database):
    return [path.stem.split("daily-")[1] for path in backups.copies_of(database, "daily")]


def test_each_study_days_first_write_is_preceded_by_a_backup(tutor, clock, database):
    for day in range(3):
        tutor.save(f"語{day}")
        tutor.save(f"句{day}")
        clock.advance(days=1)
    assert [len(stored_items(path, "id")) for path in backups.copies_of(database, "daily")] == [0, 2, 4]


def test_seven_dailies_are_kept_then_one_a_month_for_three_months_and_every_manual_one(tutor, clock, cli, database):
    tutor.save("橋")
    manual = cli("backup")["path"]
    for days in [10] * 15 + [1] * 6:
        clock.advance(days=days)
        tutor.review("橋", 4)
    week = ["2026-07-30", "2026-07-31", *(f"2026-08-0{day}" for day in range(1, 6))]
    assert days_of(database) == ["2026-05-01", "2026-06-10", "2026-07-10", *week]
    assert [str(path) for path in backups.copies_of(database, "manual")] == [manual]


def test_dailies_from_a_clock_that_was_ahead_do_not_push_out_later_ones(tutor, clock, database):
    tutor.save("橋")
    for days in [365] + [1] * 7 + [-365] + [1] * 6:
        clock.advance(days=days)
        tutor.review("橋", 4)
    assert days_of(database) == [*(f"2026-03-{day:02}" for day in range(9, 16)), "2027-03-02"]


def test_no_output_replaces_a_database(tutor, cli, tmp_path):
    tutor.save("橋")
    cli("backup", "-o", tmp_path / "b.html")
    sql(tmp_path / "anki.html", "CREATE TABLE notes (id)")
    for path in (tmp_path / "b.html", tmp_path / "anki.html"):
        before = path.read_bytes()
        for command in (["export", "--format", "csv"], ["dashboard"], ["worksheet"], ["demo"]):
            with pytest.raises(Refused, match="is a database"):
                cli(*command, "-o", path, as_json=False)
        assert path.read_bytes() == before


def test_a_backup_is_renewed_only_by_one_that_holds_all_of_it(tutor, cli, tmp_path):
    nightly = tmp_path / "nightly.db"
    tutor.save("橋")
    earlier = cli("backup")["path"]
    cli("backup", "-o", nightly)
    tutor.save("箸")
    cli("backup", "-o", nightly)
    cli("restore", earlier)
    with pytest.raises(Refused, match="that this memory lacks"):
        cli("backup", "-o", nightly)
    assert stored_items(nightly, "expression") == [("橋",), ("箸",)]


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
