"""What people do to the file by accident, and what they are told then."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from japanese_learning_mcp.db import backups
from support import ROOT, Process, Refused, run_command, sql, stored_items, tutor_on, vocabulary
from terminal import backup_named_in


def study(database, clock, words):
    """One word a day, each through a server of its own, so that the file is free in between."""
    for word in words:
        with tutor_on(database, clock) as tutor:
            result = tutor.upsert_item(**vocabulary(word))
        clock.advance(days=1)
    return result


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
    assert stored_items(backup_named_in(warning), "expression") == [("一",), ("二",), ("三",)]


def test_a_memory_that_the_first_release_restored_over_is_no_loss(database, clock, cli, tmp_path):
    study(tmp_path / "old computer" / "m.db", clock, "甲乙")
    study(database, clock, "試")
    cli("restore", tmp_path / "old computer" / "m.db")
    sql(database, "DELETE FROM given_up")
    for copy in backups.copies_of(database):
        sql(copy, "DELETE FROM schema_migrations WHERE version > 1")
    assert "warning" not in study(database, clock, "丙")


def test_an_older_file_put_back_is_warned_of_until_it_has_gone_further_and_the_newer_backups_stay(database, clock, cli):
    study(database, clock, "甲乙丙丁")
    _, one_word, _, three_words = backups.copies_of(database)
    shutil.copyfile(one_word, database)
    assert backup_named_in(study(database, clock, "一")["warning"]) == three_words
    assert "warning" not in study(database, clock, "二三四五六七八九")
    assert three_words.name in backup_check(cli)["detail"]


def test_work_that_a_restore_threw_away_is_not_what_a_later_loss_brings_back(database, clock, cli):
    study(database, clock, "甲")
    good = cli("backup")["path"]
    study(database, clock, "一二三四五")
    cli("restore", good)
    study(database, clock, "乙丙")
    database.unlink()
    named = backup_named_in(study(database, clock, "丁")["warning"])
    assert stored_items(named, "expression") == [("甲",), ("乙",)]


def test_damage_after_a_recovery_leads_to_the_real_memory_whatever_the_files_times(database, clock, cli):
    study(database, clock, "甲乙丙丁")
    fullest = backups.copies_of(database)[-1]
    database.unlink()
    study(database, clock, "一二")
    cli("restore", fullest)
    os.utime(fullest, (0, 0))
    database.write_bytes(b"x" * 9000)
    with pytest.raises(Refused) as refused:
        cli("history")
    assert backup_named_in(str(refused.value)) == fullest


def test_a_loss_that_no_backup_can_mend_is_still_said(database, clock):
    study(database, clock, "甲")
    database.unlink()
    assert "an earlier one at this path is gone" in study(database, clock, "乙")["warning"]
    assert "warning" not in study(database, clock, "丙")


def test_the_backups_of_a_database_with_a_longer_name_are_not_this_ones(database, clock):
    study(database.with_name(f"{database.name}.kid"), clock, "甲乙")
    assert "warning" not in study(database, clock, "一")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_backup_folder_that_cannot_be_read_stops_neither_an_upgrade_nor_study(database):
    # Root ignores permissions unless it gives up that power.
    prefix = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    if prefix and not shutil.which("setpriv"):
        pytest.skip("root cannot be made to respect permissions here")
    folder = backups.folder_of(database)
    folder.mkdir(mode=0, parents=True)
    try:
        with closing(sqlite3.connect(database)) as conn:
            conn.executescript((ROOT / "tests" / "fixtures" / "format1.sql").read_text(encoding="utf-8"))
        with Process(database, prefix=prefix) as server:
            saved = server.upsert_item(**vocabulary("甲"))
            assert "backup failed" in saved["warning"]
            assert server.found("甲") == ["甲"]
        assert str(folder) in run_command(database, "undo", saved["change_id"], "--erase", prefix=prefix).stdout
        assert "[problem] backups" in run_command(database, "doctor", prefix=prefix).stdout
    finally:
        folder.chmod(0o700)
    assert sql(database.with_name("japanese.db.format-1.db"), "SELECT max(version) FROM schema_migrations") == [(1,)]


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
        assert "No sound backup" in tutor.refusal("search_items", query="甲")
