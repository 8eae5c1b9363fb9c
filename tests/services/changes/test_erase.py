import sqlite3
from contextlib import closing

import pytest

from support import vocabulary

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
def test_a_backup_that_lacks_a_column_or_table_is_named_only_if_it_holds_text(tutor, cli, database, to_earlier_format):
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
