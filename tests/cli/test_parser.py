"""A flag without effect is named. It is not refused, because the first release took it."""

import pytest

from japanese_learning_mcp.cli.main import run


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (
            ["profile", "--add-note", "a", "--add-note", "b"],
            '--add-note takes one value, so "b" is used and "a" is not.',
        ),
        (["profile", "--target-level=unknown"], '--target-level "unknown" changes nothing.'),
        (["profile", "--desired-retention=0"], '--desired-retention "0" changes nothing.'),
        (["import", "w.csv", "--map", "word=2", "--map", "expression=1"], "--map gives two columns for expression"),
    ],
)
def test_a_value_that_is_dropped_is_named(capsys, tmp_path, monkeypatch, words, complaint):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "w.csv").write_text("橋,はし\n", encoding="utf-8")
    assert run(words) == 0
    assert complaint in capsys.readouterr().err


def test_a_flag_may_be_repeated_with_the_same_value(capsys):
    assert run(["profile", "--new-per-day", "0", "--new-per-day", "0"]) == 0
    printed = capsys.readouterr()
    assert "new_per_day: 0" in printed.out
    assert printed.err == ""
