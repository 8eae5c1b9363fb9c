import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from support import ROOT, environment, vocabulary

SECRET = "秘密のパスワードは swordfish"


def in_an_item(tutor):
    everywhere = {"expression": SECRET, "notes": SECRET * 150, "tags": [SECRET], "example": SECRET}
    return tutor.upsert_item(item_type="phrase", idempotency_key="a", **everywhere)["change_id"]


def in_an_edit(tutor):
    return tutor.upsert_item(**vocabulary("橋", notes=SECRET, source=SECRET))["change_id"]


def in_a_review(tutor):
    return tutor.review("橋", 1, "recall", user_answer=SECRET, notes=SECRET)["review"]["id"]


def in_a_filed_mistake(tutor):
    return tutor.review("橋", 1, "recall", user_answer=SECRET, idempotency_key="a")["mistake_id"]


def in_a_mistake(tutor):
    return tutor.slip("橋", SECRET, confused_with=SECRET)["mistake"]["id"]


def in_a_session(tutor):
    return tutor.record_session(summary=SECRET)["session_id"]


def in_a_relation(tutor):
    return tutor.relate("橋", "箸", "contains", explanation=SECRET)["relation"]["id"]


def in_the_profile(tutor):
    return tutor.update_profile(add_note=SECRET)["change_id"]


@pytest.mark.parametrize("undone_first", [False, True])
@pytest.mark.parametrize(
    "store_secret",
    [
        in_an_item,
        in_an_edit,
        in_a_review,
        in_a_filed_mistake,
        in_a_mistake,
        in_a_session,
        in_a_relation,
        in_the_profile,
    ],
)
def test_erased_text_is_nowhere_in_the_files_bytes_and_its_backups_are_named(
    tutor, cli, database, store_secret, undone_first
):
    tutor.save("橋")
    tutor.save("箸")
    target = store_secret(tutor)
    edit = vocabulary("橋", notes="later", source="later", idempotency_key="b")
    later = tutor.upsert_item(**edit)
    copy = cli("backup")["path"]
    if undone_first:
        cli("undo", target)
    report = cli("undo", target, "--erase")
    assert [path for path in report["backups"] if "daily" not in path] == [copy]
    assert report["still_in_use"] == []
    for part in ("秘密", "swordfish", "パスワード", "ぱすわ"):
        assert part.encode() not in database.read_bytes()
    retried = tutor.upsert_item(**edit)
    assert retried["change_id"] == later["change_id"]
    assert retried["replayed"] is True


@pytest.mark.parametrize("undone_first", [False, True])
@pytest.mark.parametrize("kind", ["examples", "relations"])
def test_erase_wipes_the_twins_that_were_shown_as_one_row(tutor, cli, database, kind, undone_first):
    tutor.save("犬")
    for word, text in (("猫", SECRET), ("ねこ", SECRET.replace("パスワード", "ぱすわーど"))):
        if kind == "examples":
            tutor.save(word, example=text)
        else:
            tutor.save(word)
            tutor.relate(word, "犬", explanation=text)
            tutor.relate(word, "犬", explanation=f"{text}!")
    tutor.merge_items(keep_item_id="猫", merge_item_id="ねこ")
    [shown] = tutor.get_item(item_id="猫")[kind]
    if undone_first:
        cli("undo", shown["id"])
    cli("undo", shown["id"], "--erase")
    assert b"swordfish" not in database.read_bytes()


def test_erasing_one_row_of_an_undone_change_spares_its_other_rows(tutor, cli, database):
    saved = tutor.record_session(items=[vocabulary("猫", example=SECRET), vocabulary("犬", example="犬がいる。")])
    [example] = tutor.get_item(item_id="猫")["examples"]
    cli("undo", saved["change_id"])
    cli("undo", example["id"], "--erase")
    assert b"swordfish" not in database.read_bytes()
    assert "犬がいる。".encode() in database.read_bytes()


def test_erase_names_the_later_change_that_copied_the_text(tutor, cli):
    tutor.save("分かる", notes="mine")
    tutor.save("わかる")
    edit = tutor.upsert_item(item_type="vocabulary", expression="わかる", notes=SECRET)
    merge = tutor.merge_items(keep_item_id="分かる", merge_item_id="わかる")
    assert cli("undo", edit["change_id"], "--erase")["still_in_use"] == [
        {"change_id": merge["change_id"], "text": SECRET}
    ]


@pytest.mark.parametrize("to_earlier_format", ["ALTER TABLE reviews DROP COLUMN notes", "DROP TABLE sessions"])
def test_a_backup_that_lacks_a_column_or_table_is_named_only_if_it_holds_text(tutor, cli, to_earlier_format):
    tutor.save("橋")
    without_text = tutor.review("橋", 4)["change_id"]
    with_text = tutor.review("橋", 4, user_answer=SECRET)["change_id"]
    backup = tutor.memory.back_up_before("import")
    later_session = tutor.record_session(summary="話した")["session_id"]
    with closing(sqlite3.connect(backup)) as conn:
        conn.execute(to_earlier_format)
    assert cli("undo", without_text, "--erase")["backups"] == []
    assert cli("undo", later_session, "--erase")["backups"] == []
    assert cli("undo", with_text, "--erase")["backups"] == [str(backup)]


def test_a_note_of_a_large_session_is_traced_into_every_item_that_it_was_merged_into(tutor, cli):
    words = [f"語{number}" for number in range(120)]
    tutor.record_session(items=[vocabulary(word, notes="mine") for word in words])
    rows = [
        vocabulary(word, notes=f"{word} {SECRET}", tags=[f"{word} tag"], example=f"{word}だ。") for word in words[:108]
    ]
    session = tutor.record_session(items=rows)
    merges = [
        tutor.merge_items(keep_item_id=kept, merge_item_id=merged)["change_id"]
        for kept, merged in zip(words[108:], words, strict=False)
    ]
    printed = cli("undo", session["change_id"], "--erase", as_json=False)
    assert "other changes repeat some of it" in printed
    assert [merge for merge in merges if merge not in printed] == []
    assert "may still hold it" in cli("undo", session["change_id"], "--erase")["warning"]


@pytest.mark.parametrize("note", ["王小", "王\n小"])
def test_a_short_note_is_traced_as_whole_lines_only(tutor, cli, note):
    tutor.save("分かる", notes="mine")
    tutor.save("わかる")
    tutor.save("橋", notes=f"大{note}川")
    edit = tutor.upsert_item(**vocabulary("わかる", notes=note))
    merge = tutor.merge_items(keep_item_id="分かる", merge_item_id="わかる")
    named = cli("undo", edit["change_id"], "--erase")["still_in_use"]
    assert named == [{"change_id": merge["change_id"], "text": note}]


def test_every_kept_item_is_named(tutor, cli):
    words = [f"語{number}" for number in range(45)]
    session = tutor.record_session(items=[vocabulary(word, notes=SECRET) for word in words])
    tutor.update_items(item_ids=words, add_tags=["later"])
    assert [kept["expression"] for kept in cli("undo", session["change_id"], "--erase")["kept"]] == words


def test_an_explanation_is_erased_from_a_relation_that_was_undone_by_its_own_id(tutor, cli, database):
    tutor.save("橋")
    tutor.save("箸")
    relation = tutor.relate("橋", "箸")["relation"]["id"]
    explained = tutor.relate("橋", "箸", explanation=SECRET)["change_id"]
    cli("undo", relation)
    cli("undo", explained, "--erase")
    assert b"swordfish" not in database.read_bytes()


def files_with_the_secret(folder):
    return [path for path in sorted(folder.rglob("*")) if path.is_file() and b"swordfish" in path.read_bytes()]


@pytest.mark.parametrize(
    ("command", "fatal_statement"),
    [
        (["backup"], "integrity_check"),
        (["backup", "-o", "elsewhere/b.db"], "integrity_check"),
        (["restore", "b.db"], "foreign_keys = OFF"),
    ],
)
def test_what_a_killed_command_left_is_deleted(tutor, cli, tmp_path, command, fatal_statement):
    secret = in_a_session(tutor)
    cli("backup", "-o", tmp_path / "b.db")
    (tmp_path / "temp").mkdir()
    variables = environment(tutor.memory.path, TMPDIR=str(tmp_path / "temp"))
    dying = [sys.executable, ROOT / "tests" / "dying_server.py", fatal_statement, *command]
    assert subprocess.run(dying, env=variables, cwd=tmp_path).returncode == 9
    (tmp_path / "b.db").unlink()
    assert len(files_with_the_secret(tmp_path)) == 2
    assert cli("undo", secret, "--erase")["backups"] == []
    assert files_with_the_secret(tmp_path) == []
    assert list(tmp_path.rglob(".*")) == []


def test_copies_made_by_hand_are_named_too(tutor, cli, database, tmp_path):
    secret = in_a_session(tutor)
    shutil.copyfile(database, database.with_name("japanese - 副本.db"))
    shutil.copyfile(database, database.parent / "backups" / "mine.bak")
    (database.parent / "backups" / "readme.txt").write_text("not a database", encoding="utf-8")
    named = cli("undo", secret, "--erase")["backups"]
    assert sorted(map(Path, named)) == files_with_the_secret(tmp_path)
    assert len(named) == 2


def test_an_erased_word_is_named_where_a_later_change_saved_it(tutor, cli):
    tutor.save("橋")
    slip = tutor.slip("橋", "秘密子", expected_answer="橋")["change_id"]
    saved = tutor.upsert_item(**vocabulary("秘密子"))["change_id"]
    assert cli("undo", slip, "--erase")["still_in_use"] == [{"change_id": saved, "text": "秘密子"}]
