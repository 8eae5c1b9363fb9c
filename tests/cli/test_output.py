import json
import subprocess
import sys

import pytest

from japanese_learning_mcp.cli.main import run
from japanese_learning_mcp.cli.output import say
from support import Refused, environment, vocabulary


def test_printed_text_cannot_steer_the_terminal(capsys):
    say("猫\x1b[2J\r\x9b\tcat\n犬")
    assert capsys.readouterr().out == "猫\\x1b[2J\\x0d\\x9b\tcat\n犬\n"


def test_an_error_spells_out_the_control_characters_of_a_file(cli, tmp_path):
    path = tmp_path / "words.csv"
    path.write_text("単語,意味\x1b[2J\n橋,bridge\n", encoding="utf-8")
    with pytest.raises(Refused) as refused:
        cli("import", path, "--map", "reading=none\x1b[1m")
    assert "\x1b" not in str(refused.value)
    assert "none\\x1b[1m" in str(refused.value)


def test_an_error_about_the_command_line_spells_them_out(capsys):
    with pytest.raises(SystemExit):
        run(["history", "\x1b[2J"])
    assert "unrecognized arguments: \\x1b[2J" in capsys.readouterr().err


def test_a_tools_error_spells_them_out(tutor):
    tutor.save("橋\x1b[2J", "はし")
    assert "橋\\x1b[2J[はし]" in tutor.refusal("upsert_item", **vocabulary("橋\x1b[2J", reading="きょう"))


def test_json_output_escapes_them_and_keeps_the_value(cli):
    printed = cli("profile", "--add-note", "a\x9b2J\x7f", "--json", as_json=False)
    assert printed.isascii()
    assert json.loads(printed)["profile"]["notes"] == ["a\x9b2J\x7f"]


def test_the_servers_log_spells_them_out(database):
    script = (
        "import logging; from japanese_learning_mcp import server; server.main();"
        "logging.getLogger('mcp').error('bad %s', '\\x9b2J', exc_info=ValueError('\\x1b]0;'))"
    )
    logged = subprocess.run([sys.executable, "-c", script], input=b"", capture_output=True, env=environment(database))
    assert logged.stderr.decode().splitlines() == ["bad \\x9b2J", "ValueError: \\x1b]0;"]
