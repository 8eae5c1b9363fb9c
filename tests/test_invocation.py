"""Each message that gives a command is followed to the letter, in a terminal of its own."""

import json
import sys

import pytest

from japanese_learning_mcp import config, invocation
from japanese_learning_mcp.cli.commands import history_command
from japanese_learning_mcp.cli.main import COMMANDS, run
from japanese_learning_mcp.db import backups
from japanese_learning_mcp.services.memory import Memory
from support import ROOT, Clock, Refused, instant, sql, stored_items, tutor_on
from terminal import AWKWARD_NAME, advised, type_in


@pytest.fixture
def database(tmp_path):
    return tmp_path / AWKWARD_NAME / "japanese.db"


@pytest.fixture
def terminal(tmp_path):
    """Its variable names another memory, and its folder holds a module that has the program's name."""
    other = tmp_path / "other.db"
    (tmp_path / "japanese_learning_mcp.py").write_text("raise SystemExit('the wrong program')", encoding="utf-8")
    yield lambda line: type_in(line, tmp_path, JAPANESE_LEARNING_MCP_DB=str(other))
    assert not other.exists()


@pytest.fixture
def backup(database, cli, tmp_path):
    """A copy of the memory, which holds one word."""
    with tutor_on(database) as tutor:
        tutor.save("橋")
    cli("backup", "-o", tmp_path / "copy.db")
    return tmp_path / "copy.db"


def damage(database):
    database.write_bytes(database.read_bytes()[:5000])


def crash(*_):
    raise RuntimeError("unforeseen")


def test_the_restore_in_a_tools_error_mends_the_servers_memory(database, backup, cli, terminal):
    cli("backup")
    damage(database)
    with tutor_on(database) as tutor:
        terminal(advised(tutor.refusal("search_items", query="橋")))
        assert tutor.found("橋") == ["橋"]


def test_a_restore_names_its_database_though_the_server_had_no_variable(database, backup, cli, terminal, monkeypatch):
    cli("backup")
    database.unlink()
    monkeypatch.delenv(config.DB_VARIABLE)
    with tutor_on(database) as tutor:
        terminal(advised(tutor.get_briefing()["warning"]))
        assert tutor.found("橋") == ["橋"]


def test_a_backup_from_elsewhere_takes_the_place_of_file(database, backup, terminal):
    damage(database)
    for copy in backups.copies_of(database):
        copy.unlink()
    with tutor_on(database) as tutor:
        terminal(advised(tutor.refusal("get_briefing")).replace("FILE", backup.name))
        assert tutor.found("橋") == ["橋"]


def test_a_backup_that_was_given_to_import_can_be_restored(database, backup, cli, terminal):
    database.unlink()
    with pytest.raises(Refused) as refused:
        cli("import", backup)
    terminal(advised(str(refused.value)).replace("FILE", backup.name))
    assert stored_items(database, "expression") == [("橋",)]


def test_the_last_line_of_an_import_takes_it_back(database, cli, terminal, tmp_path):
    (tmp_path / "list.csv").write_text("箸,はし\n", encoding="utf-8")
    printed = cli("import", tmp_path / "list.csv", as_json=False)
    assert stored_items(database, "expression") == [("箸",)]
    terminal(printed.partition("To take it all back: ")[2].strip())
    assert stored_items(database, "expression") == []


def test_doctors_repair_repairs(database, backup, cli, terminal):
    sql(database, "DELETE FROM item_keys")
    with pytest.raises(Refused) as refused:
        cli("doctor", as_json=False)
    assert "[ok] derived state" in terminal(advised(str(refused.value)))


def test_doctors_undo_takes_back_a_review_in_the_future(database, cli, terminal):
    with tutor_on(database, Clock(instant("2090-01-01T12:00:00Z"))) as tutor:
        tutor.review(tutor.save("橋")["id"], 4)
    [(review,)] = sql(database, "SELECT id FROM reviews")
    terminal(advised(cli("doctor", as_json=False)).replace(" undo ID", f" undo {review}").replace("'ID'", review))
    assert sql(database, "SELECT id FROM reviews WHERE withdrawn_by IS NULL") == []


def test_after_a_crash_a_tool_and_a_command_give_the_same_working_doctor(database, terminal, monkeypatch, capsys):
    monkeypatch.setattr(history_command, "run", crash)
    assert run(["history"]) == 1
    line = advised(capsys.readouterr().err)
    monkeypatch.setattr(Memory, "read", crash)
    with tutor_on(database) as tutor:
        assert advised(tutor.refusal("get_briefing")) == line
    assert f"Database: {database}" in terminal(line)


def test_without_a_chosen_database_a_line_sets_no_variable(monkeypatch, tmp_path):
    monkeypatch.delenv(config.DB_VARIABLE)
    line = invocation.command_line("--version")
    assert config.DB_VARIABLE not in line
    assert type_in(line, tmp_path).startswith("japanese-learning-mcp ")


def test_a_server_without_a_console_advises_the_python_that_has_one(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "pythonw.exe"))
    assert str(tmp_path / "python.exe") in invocation.command_line("doctor")


@pytest.mark.parametrize("manifest", [None, "{", "[]", json.dumps({"name": "a browser extension"})])
def test_an_upgrade_names_the_environment_unless_it_is_our_bundles(monkeypatch, tmp_path, manifest):
    monkeypatch.setattr(sys, "prefix", str(tmp_path / ".venv"))
    if manifest:
        (tmp_path / "manifest.json").write_text(manifest, encoding="utf-8")
    assert invocation.how_to_upgrade().endswith(f"installed in {tmp_path / '.venv'}")


def test_no_message_gives_a_command_by_the_bare_name():
    bare = [f"{invocation.PROGRAM} {command}" for command in COMMANDS]
    for path in (ROOT / "src").rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        assert not [line for line in bare if line in text], f"{path.name}: use invocation.command_line"
