"""Real processes on real files, when things go wrong."""

import os
import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from japanese_learning_mcp import config
from japanese_learning_mcp.db import connection
from support import ROOT, Process, Refused, discrepancies, dying_server, init_db, run_command, sql, tutor_on

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions or limits")

SERVER_WITH_A_QUOTA = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))
from japanese_learning_mcp.server import main
main()
"""


def test_paths_with_a_tilde_spaces_japanese_and_missing_folders_work(home):
    path = "~/日本語 の/100% #1?/記憶.db"
    if os.name == "nt":
        path = path.replace("?", "")
    assert init_db(path).returncode == 0
    [database] = home.rglob("記憶.db")
    assert run_command(database, "backup").returncode == 0


def test_the_default_path_is_in_the_checkout_wherever_the_process_starts(tmp_path, monkeypatch):
    monkeypatch.setenv(config.DB_VARIABLE, "")
    monkeypatch.chdir(tmp_path)
    assert config.database_path() == ROOT.resolve() / "data" / "japanese_learning.db"


@pytest.mark.parametrize("encoding", ["cp1252", "gbk", "ascii"])
def test_a_console_that_is_not_utf8_breaks_neither_the_server_nor_a_command(database, encoding):
    with Process(database, PYTHONIOENCODING=encoding, PYTHONUTF8="0", LC_ALL="C") as server:
        assert server.save("𠮟る")["expression"] == "𠮟る"
    assert run_command(database, "history", PYTHONIOENCODING=encoding).returncode == 0
    assert "\\ud842\\udf9f" in run_command(database, "history", "--json", PYTHONIOENCODING=encoding).stdout


def test_six_servers_start_on_a_missing_file_and_every_write_is_stored(database):
    def write(number):
        for turn in range(10):
            servers[number].save(f"語{number}-{turn}")
            servers[number].save("共通")
            servers[number].review("共通", 4)

    with ExitStack() as stack, ThreadPoolExecutor(6) as pool:
        servers = [stack.enter_context(Process(database)) for _ in range(6)]
        list(pool.map(write, range(6)))
    assert sql(database, "SELECT count(*) FROM items") == [(61,)]
    assert sql(database, "SELECT count(*) FROM reviews") == [(60,)]
    assert discrepancies(database) == []
    assert [server.log for server in servers] == [""] * 6


def test_a_server_that_dies_mid_write_keeps_each_acknowledged_write_once(database):
    session = {
        "items": [{"item_type": "kanji", "expression": "橋", "notes": "長" * 5000}],
        "summary": "s",
        "idempotency_key": "k",
    }
    with dying_server(database, "INSERT INTO receipts") as dying:
        dying.save("箸")
        dying.review("箸", 4)
        with pytest.raises(EOFError):
            dying.record_session(**session)
    assert Path(f"{database}-journal").exists()
    with tutor_on(database) as server:
        assert server.found("") == ["箸"]
        assert len(server.get_item(item_id="箸")["reviews"]) == 1
        assert "replayed" not in server.record_session(**session)
    assert discrepancies(database) == []


@posix_only
def test_a_read_only_folder_still_reads_and_says_why_it_cannot_write(database):
    # Root ignores permissions unless it gives up that power.
    prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if prefix and not shutil.which("setpriv"):
        pytest.skip("root cannot be made to respect permissions here")
    with tutor_on(database) as tutor:
        tutor.save("橋")
    before = database.read_bytes()
    database.parent.chmod(0o500)
    try:
        with Process(database, prefix=prefix) as server:
            assert server.found("橋") == ["橋"]
            assert "read-only" in server.refusal("upsert_item", item_type="kanji", expression="箸")
        assert "read-only" in run_command(database.with_name("new.db"), "profile", prefix=prefix).stderr
    finally:
        database.parent.chmod(0o700)
    assert database.read_bytes() == before


def fill_until_refused(server, database):
    """Save long items until one is refused, check that this changed nothing, and return the message."""
    server.greet()
    for count in range(500):
        before = database.read_bytes()
        try:
            server.save(f"語{count}", notes="長" * 5000)
        except Refused as refusal:
            assert database.read_bytes() == before
            assert len(server.found("", limit=100)) == count
            return str(refusal)
    raise AssertionError("the disk never filled")


@posix_only
def test_a_full_disk_is_named_and_writing_resumes_once_there_is_room(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=1500k", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("a small disk cannot be mounted here")
    try:
        (disk / "ballast").write_bytes(b"x" * 300_000)
        with Process(disk / "m.db") as server:
            assert "the disk is full" in fill_until_refused(server, disk / "m.db")
            (disk / "ballast").unlink()
            assert server.save("橋")["expression"] == "橋"
        assert discrepancies(disk / "m.db") == []
    finally:
        subprocess.run(["umount", disk], check=True)


@posix_only
def test_a_quota_is_named_too(database):
    with Process(database, command=["-c", SERVER_WITH_A_QUOTA]) as server:
        assert "full" in fill_until_refused(server, database)


def test_a_held_lock_gives_a_clear_busy(database, monkeypatch):
    monkeypatch.setattr(connection, "BUSY_SECONDS", 0.05)
    database.parent.mkdir()
    with tutor_on(database) as tutor, closing(sqlite3.connect(database)) as other:
        tutor.save("橋")
        other.execute("BEGIN IMMEDIATE")
        assert "busy" in tutor.refusal("upsert_item", item_type="kanji", expression="箸")
        assert tutor.found("") == ["橋"]
