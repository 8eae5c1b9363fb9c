import pytest

from japanese_learning_mcp.cli.main import run
from support import Refused


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["profile", "--add-note", "a", "--add-note", "b"], 'takes one value, not both "a" and "b"'),
        (["import", "x.apkg", "--deck", "N1", "--deck", "N2"], "takes one value"),
        (["history", "--limit", "20", "--limit", "3"], "takes one value"),
        (["import", "x.csv", "--tag", " "], "is empty"),
        (["backup", "-o", ""], "is empty"),
    ],
)
def test_a_value_that_would_be_dropped_is_refused(capsys, database, words, complaint):
    with pytest.raises(SystemExit):
        run(words)
    assert complaint in capsys.readouterr().err
    assert not database.exists()


def test_a_flag_may_be_repeated_with_the_same_value(cli):
    assert cli("profile", "--new-per-day", "0", "--new-per-day", "0")["profile"]["new_per_day"] == 0


@pytest.mark.parametrize("flag", ["--target-level=unknown", "--desired-retention=0"])
def test_profile_refuses_what_a_tool_would_take_for_a_blank(cli, flag):
    with pytest.raises(Refused, match="cannot be"):
        cli("profile", flag)
