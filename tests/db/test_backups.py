import os
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from japanese_learning_mcp.cli.main import COMMANDS
from japanese_learning_mcp.db import backups
from support import Process, Refused, discrepancies, run_command, stored_items

SECRET = "秘密のパスワードは swordfish"


def test_a_backup_under_four_writing_servers_is_consistent(database, tmp_path):
    stop = threading.Event()

    def write(server):
        while not stop.is_set():
            server.record_session(reviews=[{"item_id": "橋", "review_type": "recall", "score": 4}] * 3)

    with ExitStack() as stack, ThreadPoolExecutor(4) as pool:
        servers = [stack.enter_context(Process(database)) for _ in range(4)]
        for server in servers:
            (
                server.save("橋"),
                server.record_session(reviews=[{"item_id": "橋", "review_type": "recall", "score": 4}] * 3),
            )
        writing = [pool.submit(write, server) for server in servers]
        done = run_command(database, "backup", "-o", tmp_path / "copy.db")
        stop.set()
        [each.result() for each in writing]
    assert done.returncode == 0 and discrepancies(tmp_path / "copy.db") == []
    with closing(sqlite3.connect(tmp_path / "copy.db")) as conn:
        assert conn.execute("SELECT count(*) % 3, count(*) >= 12 FROM reviews").fetchone() == (0, 1)


def test_a_running_server_sees_a_restore_and_what_it_replaced_is_kept(database, cli):
    with Process(database) as server:
        server.save("橋")
        copy = cli("backup")["path"]
        server.save("箸")
        previous = cli("restore", copy)["previous"]
        server.save("端")
        assert server.found("") == ["端", "橋"]
        cli("restore", previous)
        assert server.found("") == ["箸", "橋"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + b"\xff" * 8192 + data[16384:],
        lambda _: b"",
        lambda _: b"text" * 99,
    ],
)
def test_a_damaged_backup_is_refused_before_anything_is_replaced(tutor, cli, database, tmp_path, spoil):
    tutor.save("橋")
    cli("backup", "-o", copy := tmp_path / "copy.db")
    copy.write_bytes(spoil(copy.read_bytes()))
    before = database.read_bytes()
    with pytest.raises(Refused, match=r"damaged|empty|not a database"):
        cli("restore", copy)
    assert database.read_bytes() == before


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_database_can_be_restored_over(cli, database, tmp_path, start):
    cli("profile", "--language", "zh")
    cli("backup", "-o", tmp_path / "copy.db")
    data = database.read_bytes()
    database.write_bytes(damaged := data[:start] + b"\xff" * 40_000 + data[start + 40_000 :])
    assert run_command(database, "doctor").returncode == 1
    cli("restore", tmp_path / "copy.db")
    assert cli("profile")["profile"]["language"] == "zh"
    assert [path.read_bytes() for path in backups.copies_of(database, "damaged")] == [damaged]


def test_each_study_days_first_write_is_preceded_by_a_backup_and_seven_are_kept(tutor, clock, cli, database):
    manual = None
    for day in range(9):
        tutor.save(f"語{day}"), tutor.save(f"句{day}")
        manual = manual or cli("backup")["path"]
        clock.advance(days=1)
    daily = backups.copies_of(database, "daily")
    assert [len(stored_items(path, "id")) for path in daily] == [4, 6, 8, 10, 12, 14, 16]
    assert [str(path) for path in backups.copies_of(database, "manual")] == [manual]


def test_a_backup_to_a_missing_folder_makes_it(tutor, cli, tmp_path):
    tutor.save("橋")
    path = cli("backup", "-o", f"{tmp_path}/new/")["path"]
    assert [str(file) for file in (tmp_path / "new").iterdir()] == [path]


def test_restoring_the_oldest_automatic_copy_does_not_rotate_it_away(tutor, cli, database):
    tutor.save("橋")
    copy = cli("backup")["path"]
    oldest, *_ = [cli("restore", copy)["previous"] for _ in range(7)]
    cli("restore", oldest)
    assert oldest in map(str, backups.copies_of(database))


def test_imports_that_change_nothing_do_not_rotate_away_the_copy_from_before(tutor, cli, database, tmp_path):
    tutor.save("橋")
    (tmp_path / "list.csv").write_text("箸,はし\n", encoding="utf-8")
    for _ in range(backups.KEPT_PER_REASON + 2):
        cli("import", tmp_path / "list.csv")
    assert [len(stored_items(path, "id")) for path in backups.copies_of(database, "import")] == [1, 2]


def test_a_failed_daily_backup_warns_and_the_write_is_saved(tutor, database):
    database.parent.mkdir()
    backups.folder_of(database).write_bytes(b"a file in the way")
    assert "backup failed" in tutor.upsert_item(item_type="kanji", expression="橋")["warning"]


@pytest.mark.skipif(os.name != "posix", reason="Windows files inherit their folder's permissions")
def test_data_files_are_private(tutor, cli, database, tmp_path):
    tutor.save("橋")
    (tmp_path / "list.csv").write_text("箸,はし\n", encoding="utf-8")
    cli("import", tmp_path / "list.csv"), cli("backup"), cli("export", "-o", database.with_name("all.jsonl"))
    paths = [database.parent, *database.parent.rglob("*")]
    assert len(paths) == 7 and {path.stat().st_mode & 0o077 for path in paths} == {0}


WRITES = {
    "item": lambda t: t.upsert_item(item_type="phrase", expression=SECRET, notes=SECRET * 150, tags=[SECRET], example=SECRET, idempotency_key="a")["change_id"],
    "edit": lambda t: t.upsert_item(item_type="vocabulary", expression="橋", notes=SECRET, source=SECRET)["change_id"],
    "review": lambda t: t.review("橋", 1, "recall", user_answer=SECRET, notes=SECRET)["review"]["id"],
    "filed mistake": lambda t: t.review("橋", 1, "recall", user_answer=SECRET, idempotency_key="a")["mistake_id"],
    "mistake": lambda t: t.slip("橋", SECRET, confused_with=SECRET)["mistake"]["id"],
    "session": lambda t: t.record_session(summary=SECRET)["session_id"],
    "relation": lambda t: t.add_relation(from_item_id="橋", to_item_id="箸", relation_type="contains", explanation=SECRET)["relation"]["id"],
    "profile": lambda t: t.update_profile(add_note=SECRET)["change_id"],
}  # fmt: skip


@pytest.mark.parametrize("undone_first", [False, True])
@pytest.mark.parametrize("kind", WRITES)
def test_erased_text_is_nowhere_in_the_files_bytes_and_its_backups_are_named(tutor, cli, database, kind, undone_first):
    tutor.save("橋"), tutor.save("箸")
    target = WRITES[kind](tutor)
    later = tutor.upsert_item(
        item_type="vocabulary", expression="橋", notes="later", source="later", idempotency_key="b"
    )
    copy = cli("backup")["path"]
    if undone_first:
        cli("undo", target)
    report = cli("undo", target, "--erase")
    assert [path for path in report["backups"] if "daily" not in path] == [copy] and report["still_in_use"] == []
    assert not [
        part for part in ("秘密", "swordfish", "パスワード", "ぱすわ") if part.encode() in database.read_bytes()
    ]
    retried = tutor.upsert_item(
        item_type="vocabulary", expression="橋", notes="later", source="later", idempotency_key="b"
    )
    assert (retried["change_id"], retried["replayed"]) == (later["change_id"], True)


@pytest.mark.parametrize("undone_first", [False, True])
@pytest.mark.parametrize("kind", ["examples", "relations"])
def test_erase_wipes_the_twins_that_were_shown_as_one_row(tutor, cli, database, kind, undone_first):
    tutor.save("犬")
    for word, text in (("猫", SECRET), ("ねこ", SECRET.replace("パスワード", "ぱすわーど"))):
        tutor.save(word, **({"example": text} if kind == "examples" else {}))
        if kind == "relations":
            for explanation in (text, f"{text}!"):
                tutor.add_relation(
                    from_item_id=word, to_item_id="犬", relation_type="similar_to", explanation=explanation
                )
    tutor.merge_items(keep_item_id="猫", merge_item_id="ねこ")
    [shown] = tutor.get_item(item_id="猫")[kind]
    if undone_first:
        cli("undo", shown["id"])
    cli("undo", shown["id"], "--erase")
    assert b"swordfish" not in database.read_bytes()


def test_erasing_one_row_of_an_undone_change_spares_its_other_rows(tutor, cli, database):
    items = [{"item_type": "vocabulary", "expression": word} for word in ("猫", "犬")]
    saved = tutor.record_session(items=[items[0] | {"example": SECRET}, items[1] | {"example": "犬がいる。"}])
    [example] = tutor.get_item(item_id="猫")["examples"]
    cli("undo", saved["change_id"])
    cli("undo", example["id"], "--erase")
    assert b"swordfish" not in database.read_bytes() and "犬がいる。".encode() in database.read_bytes()


def test_erase_names_the_later_change_that_copied_the_text(tutor, cli):
    tutor.save("分かる", notes="mine"), tutor.save("わかる")
    edit = tutor.upsert_item(item_type="vocabulary", expression="わかる", notes=SECRET)
    merge = tutor.merge_items(keep_item_id="分かる", merge_item_id="わかる")
    assert cli("undo", edit["change_id"], "--erase")["still_in_use"] == [
        {"change_id": merge["change_id"], "text": SECRET}
    ]


def test_history_profile_and_undo_from_a_terminal(tutor, cli):
    tutor.save("橋")
    changed = cli("profile", "--target-level", "n1", "--new-per-day", "5", "--add-note", "likes trains")
    assert (changed["profile"]["target_level"], changed["profile"]["notes"]) == ("N1", ["likes trains"])
    cli("undo", changed["change_id"])
    assert cli("profile")["profile"]["new_per_day"] == 10
    changes = cli("history")["changes"]
    assert [(c["operation"], c["undone"]) for c in changes] == [
        ("undo_change", False),
        ("update_profile", True),
        ("upsert_item", False),
    ]
    assert "橋" in cli("history", as_json=False)


def test_doctor_finds_stale_derived_state_and_a_second_database_and_repairs(tutor, cli, database, home):
    tutor.save("橋"), tutor.review("橋", 4)
    cli("backup", "-o", home / ".japanese-learning-mcp" / "japanese_learning.db")
    with closing(sqlite3.connect(database)) as conn, conn:
        conn.execute("UPDATE item_state SET recall = 1")
        conn.execute("DELETE FROM item_keys")
    with pytest.raises(Refused, match="the state of 橋 differs from its history"):
        cli("doctor")
    checks = {check["name"]: check["status"] for check in cli("doctor", "--repair")["checks"]}
    assert (checks["derived state"], checks["handshake"], checks["second database"]) == ("ok", "ok", "warning")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, capsys, command):
    with pytest.raises(SystemExit, match="0"):
        cli(command, "--help")
    assert command in capsys.readouterr().out


@pytest.mark.parametrize(
    "arguments",
    [["backup"], ["restore", "none.db"], ["import", "none.csv"], ["undo", "x"], ["profile", "--language", "fr"]],
)
def test_a_failure_is_one_line_and_a_non_zero_exit(database, arguments):
    done = run_command(database, *arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
