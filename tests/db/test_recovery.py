"""What people do to the file by accident, and what they are told then."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from japanese_learning_mcp.db import backups
from support import Refused, sql, stored_items, tutor_on, vocabulary


def study(database, clock, words):
    """One word a day, each through a server of its own, so that the file is free in between."""
    for word in words:
        with tutor_on(database, clock) as tutor:
            result = tutor.upsert_item(**vocabulary(word))
        clock.advance(days=1)
    return result


def backup_named_in(text):
    return Path(re.search(r'restore "(.+?)"', text)[1])


def backup_check(cli):
    [check] = [check for check in cli("doctor")["checks"] if check["name"] == "backups"]
    return check


def emptied(database):
    database.write_bytes(b"")


@pytest.mark.parametrize("lose", [Path.unlink, emptied])
def test_a_lost_memory_is_named_everywhere_and_its_backups_outlast_the_next_ones(database, clock, cli, lose):
    study(database, clock, "甲乙丙")
    earlier = backups.copies_of(database)
    lose(database)
    clock.advance(days=-1)
    receipt = study(database, clock, "一二三四五六七八九十")
    assert set(earlier) < set(backups.copies_of(database))
    with tutor_on(database, clock) as tutor:
        reads = [tutor.get_briefing(), tutor.get_due_reviews(), tutor.search_items(query="甲")]
        assert {result["warning"] for result in reads} == {receipt["warning"].replace("items: 9)", "items: 10)")}
        assert backup_named_in(reads[0]["warning"]) == earlier[-1]
        cli("restore", earlier[-1])
        assert tutor.found("") == ["乙", "甲"]
        assert "warning" not in tutor.get_briefing()
        assert "warning" not in tutor.upsert_item(**vocabulary("丁"))


def test_the_commands_name_the_backup_of_a_lost_memory(database, clock, cli, tmp_path):
    study(database, clock, "甲乙")
    fullest = backups.copies_of(database)[-1]
    database.unlink()
    with pytest.raises(Refused, match="is gone") as refused:
        cli("backup")
    assert backup_named_in(str(refused.value)) == fullest
    check = backup_check(cli)
    assert (check["status"], backup_named_in(check["detail"])) == ("warning", fullest)
    assert backup_named_in(cli("profile", "--language", "zh", as_json=False)) == fullest
    (tmp_path / "list.csv").write_text("箸,はし\n", encoding="utf-8")
    assert backup_named_in(cli("import", tmp_path / "list.csv", as_json=False)) == fullest


def test_moving_the_backups_away_ends_the_warning(database, clock):
    study(database, clock, "甲乙")
    database.unlink()
    with tutor_on(database, clock) as tutor:
        assert "seems lost" in tutor.get_briefing()["warning"]
        backups.folder_of(database).rename(database.with_name("old"))
        assert "warning" not in tutor.get_briefing()


def test_restoring_the_new_memorys_own_backup_does_not_end_the_warning(database, clock, cli):
    study(database, clock, "甲乙")
    database.unlink()
    study(database, clock, "一")
    cli("restore", cli("backup")["path"])
    assert "seems lost" in study(database, clock, "二")["warning"]


def test_a_memory_replaced_on_purpose_is_no_loss_but_losing_its_successor_is(database, clock, cli, tmp_path):
    study(database, clock, "甲乙")
    study(tmp_path / "laptop" / "m.db", clock, "一二三")
    for _ in range(2):
        cli("restore", tmp_path / "laptop" / "m.db")
        assert "warning" not in study(database, clock, "四")
    database.unlink()
    warning = study(database, clock, "五")["warning"]
    assert len(stored_items(backup_named_in(warning), "id")) == 4


def test_a_memory_that_the_first_release_restored_over_is_no_loss(database, clock, cli, tmp_path):
    study(tmp_path / "old computer" / "m.db", clock, "甲乙")
    study(database, clock, "試")
    cli("restore", tmp_path / "old computer" / "m.db")
    sql(database, "DELETE FROM replaced_memories")
    assert "warning" not in study(database, clock, "丙")


def test_backups_with_work_that_a_copied_back_file_lacks_are_kept(database, clock, cli):
    study(database, clock, "甲乙丙丁")
    _, one_word, _, three_words = backups.copies_of(database)
    shutil.copyfile(one_word, database)
    assert "warning" not in study(database, clock, "一二三四五六七八九")
    assert three_words.name in backup_check(cli)["detail"]


def zero_a_page_of(database, table):
    with closing(sqlite3.connect(database)) as conn:
        [(size,)] = conn.execute("PRAGMA page_size")
        [(page,)] = conn.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,))
    with database.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))


def test_damage_is_called_so_with_the_latest_sound_backup(database, clock, cli):
    study(database, clock, "甲乙丙")
    _, sound, spoilt = backups.copies_of(database)
    zero_a_page_of(spoilt, "examples")
    zero_a_page_of(database, "edits")
    with tutor_on(database, clock) as tutor:
        messages = [tutor.review("甲", 4)["warning"], tutor.refusal("upsert_item", **vocabulary("丁"))]
    for command in ("backup", "doctor"):
        with pytest.raises(Refused) as refused:
            cli(command, as_json=False)
        messages.append(str(refused.value))
    for message in messages:
        assert "is damaged" in message
        assert "free space" not in message
        assert backup_named_in(message) == sound
    assert backups.copies_of(database, "daily")[1:] == [sound, spoilt]
    cli("restore", sound)
    assert stored_items(database, "expression") == [("甲",)]


def test_damage_without_a_backup_says_that_there_is_none(database, clock):
    study(database, clock, "甲")
    zero_a_page_of(database, "items")
    with tutor_on(database, clock) as tutor:
        assert "no sound backup" in tutor.refusal("search_items", query="甲")
