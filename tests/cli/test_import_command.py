"""The flags and the summary of `import`. What each kind of file gives is tested in tests/importers."""

import pytest

from support import Refused, stored_items


@pytest.fixture
def words(tmp_path):
    path = tmp_path / "words.csv"
    path.write_bytes("単語,読み,意味\n見落とす,みおとす,to overlook\n経済,けいざい,economy\nLesson 2\n".encode("cp932"))
    return path


def test_the_summary_names_the_encoding_the_columns_and_what_was_not_taken(tutor, cli, words):
    tutor.save("経済", "けいざい", meaning_en="mine")
    lines = cli("import", words, as_json=False).splitlines()
    assert lines[:-1] == [
        "Imported: 1 created, 1 updated, 0 unchanged, 1 skipped; 0 reviews.",
        "  Read as cp932.",
        "  words.csv: expression=単語, reading=読み, meaning=意味",
        "Skipped (1):",
        "  words.csv, row 4: it looks like a heading, not a word (Lesson 2)",
        "Conflicts (1):",
        '  words.csv, row 3: 経済 keeps meaning_en "mine", not "economy"',
        "Due now: 0.",
    ]
    assert lines[-1].startswith("To take it all back: japanese-learning-mcp undo ")


def test_the_report_names_each_encoding_once(cli, words, tmp_path):
    (tmp_path / "x.csv").write_text("橋,はし\n", encoding="utf-8")
    (tmp_path / "y.csv").write_text("箸,はし\n", encoding="utf-8")
    assert cli("import", tmp_path / "*.csv")["encoding"] == "cp932, utf-8"


def test_a_backup_is_made_first_unless_it_is_a_dry_run(tutor, cli, words, database):
    tutor.save("橋")
    cli("import", words, "--dry-run")
    assert list(database.parent.rglob("*import*")) == []
    cli("import", words)
    assert len(list(database.parent.rglob("*import*"))) == 1


def test_map_takes_word_for_expression_and_refuses_an_unknown_field(cli, words, database):
    with pytest.raises(Refused, match="must be FIELD=COLUMN"):
        cli("import", words, "--map", "colour=2")
    cli("import", words, "--map", "Word = 2")
    assert stored_items(database, "expression") == [("みおとす",), ("けいざい",)]


def test_a_whole_memory_is_not_imported_beside_another_file(tutor, cli, words, tmp_path):
    tutor.save("橋")
    cli("export", "-o", tmp_path / "all.jsonl")
    with pytest.raises(Refused, match="on its own"):
        cli("import", words, tmp_path / "all.jsonl")
