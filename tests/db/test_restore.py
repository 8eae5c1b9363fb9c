from pathlib import Path

import pytest

from japanese_learning_mcp.db import backups
from support import Process, Refused, run_command, stored_items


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


def cut_short(data):
    return data[: len(data) // 2]


def overwritten(data, start=8192, length=8192):
    return data[:start] + b"\xff" * length + data[start + length :]


def emptied(_data):
    return b""


def replaced_by_text(_data):
    return b"text" * 99


@pytest.mark.parametrize("spoil", [cut_short, overwritten, emptied, replaced_by_text])
def test_a_damaged_backup_is_refused_before_anything_is_replaced(tutor, cli, database, tmp_path, spoil):
    tutor.save("橋")
    copy = tmp_path / "copy.db"
    cli("backup", "-o", copy)
    copy.write_bytes(spoil(copy.read_bytes()))
    before = database.read_bytes()
    with pytest.raises(Refused, match=r"damaged|empty|not a database"):
        cli("restore", copy)
    assert database.read_bytes() == before


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_database_can_be_restored_over(cli, database, tmp_path, start):
    cli("profile", "--language", "zh")
    cli("backup", "-o", tmp_path / "copy.db")
    damaged = overwritten(database.read_bytes(), start, 40_000)
    database.write_bytes(damaged)
    assert run_command(database, "doctor").returncode == 1
    cli("restore", tmp_path / "copy.db")
    assert cli("profile")["profile"]["language"] == "zh"
    assert [path.read_bytes() for path in backups.copies_of(database, "damaged")] == [damaged]


def test_restoring_the_oldest_automatic_copy_does_not_rotate_it_away(tutor, cli, database):
    tutor.save("橋")
    copy = cli("backup")["path"]
    oldest = cli("restore", copy)["previous"]
    for _ in range(backups.KEPT_PER_REASON - 1):
        cli("restore", copy)
    cli("restore", oldest)
    assert oldest in map(str, backups.copies_of(database))


def test_the_only_copy_of_the_newest_work_outlives_any_number_of_restores(tutor, cli, database):
    tutor.save("橋")
    copy = cli("backup")["path"]
    tutor.save("箸")
    newest_work = cli("restore", copy)["previous"]
    for _ in range(backups.KEPT_PER_REASON + 2):
        cli("restore", copy)
    assert stored_items(Path(newest_work), "expression") == [("橋",), ("箸",)]
    assert len(backups.copies_of(database, "restore")) == backups.KEPT_PER_REASON + 1
    assert "warning" not in tutor.get_briefing()
