import pytest

from japanese_learning_mcp.cli.main import COMMANDS
from support import Refused, run_command, sql


def test_history_profile_and_undo_from_a_terminal(tutor, cli):
    tutor.save("橋")
    changed = cli("profile", "--target-level", "n1", "--new-per-day", "5", "--add-note", "likes trains")
    assert changed["profile"]["target_level"] == "N1"
    assert changed["profile"]["notes"] == ["likes trains"]
    cli("undo", changed["change_id"])
    assert cli("profile")["profile"]["new_per_day"] == 10
    changes = cli("history")["changes"]
    assert [(change["operation"], change["undone"]) for change in changes] == [
        ("undo_change", False),
        ("update_profile", True),
        ("upsert_item", False),
    ]
    assert "橋" in cli("history", as_json=False)


def test_doctor_finds_stale_derived_state_and_a_second_database_and_repairs(tutor, cli, database, home):
    tutor.save("橋")
    tutor.review("橋", 4)
    cli("backup", "-o", home / ".japanese-learning-mcp" / "japanese_learning.db")
    sql(database, "UPDATE item_state SET recall = 1")
    sql(database, "DELETE FROM item_keys")
    with pytest.raises(Refused, match="the state of 橋 differs from its history"):
        cli("doctor")
    checks = {check["name"]: check["status"] for check in cli("doctor", "--repair")["checks"]}
    assert checks["derived state"] == "ok"
    assert checks["handshake"] == "ok"
    assert checks["second database"] == "warning"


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
    assert done.returncode == 1
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1
