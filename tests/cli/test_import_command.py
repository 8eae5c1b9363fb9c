"""The flags and the summary of `import`. What each kind of file gives is tested in tests/importers."""

import openpyxl
import pytest

from japanese_learning_mcp.services.transfer.importing import chosen_columns
from support import ROOT, Refused, stored_items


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
        "Sample:",
        "  見落とす (vocabulary) | reading: みおとす | meaning_en: to overlook",
        "  経済 (vocabulary) | reading: けいざい | meaning_en: economy",
        "Skipped (1):",
        "  words.csv, row 4: it looks like a heading, not a word (Lesson 2)",
        "Conflicts (1):",
        '  words.csv, row 3: 経済 keeps meaning_en "mine", not "economy"',
        "Due now: 0.",
    ]
    assert lines[-1].startswith("To take it all back: ")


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


def test_map_can_name_one_table_for_each_of_several_columns():
    warnings = []
    pairs = ["expression=1", "word=3@2", "expression=語@10", "meaning=me@home", "notes=@2", "reading=1@２", "word=4@2"]
    assert chosen_columns(pairs, warnings.append) == {
        "expression": "1",
        "expression@2": "4",
        "expression@10": "語",
        "meaning": "me@home",
        "notes": "@2",
        "reading": "1@２",
    }
    assert warnings == ["--map gives two columns for expression@2, and the last is used."]


def test_lists_take_the_place_of_files(cli, words):
    repeated = cli("import", "--list", "hiragana", "--list", "katakana", "--dry-run")
    assert cli("import", "--list", "hiragana", "katakana")["created"] == repeated["created"] >= 92
    with pytest.raises(Refused, match="n5-words"):
        cli("import")
    with pytest.raises(Refused, match="not together"):
        cli("import", words, "--list", "hiragana")


def test_a_whole_memory_is_not_imported_beside_another_file(tutor, cli, words, tmp_path):
    tutor.save("橋")
    cli("export", "-o", tmp_path / "all.jsonl")
    with pytest.raises(Refused, match="on its own"):
        cli("import", words, tmp_path / "all.jsonl")


@pytest.mark.parametrize(
    "flag",
    "--status=mastered --item-type=kanji --jlpt-level=N1 --tag=a --deck=a --encoding=gbk --map=word=1".split(),
)
def test_a_whole_memory_refuses_the_flags_for_rows(cli, database, flag):
    with pytest.raises(Refused, match=f"Leave out {flag.partition('=')[0]}"):
        cli("import", ROOT / "tests" / "fixtures" / "format1.jsonl", flag)
    assert not database.exists()


def test_a_workbook_has_no_encoding(cli, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["橋", "はし"])
    book.save(tmp_path / "words.xlsx")
    [warning] = cli("import", tmp_path / "words.xlsx", "--encoding", "gbk")["warnings"]
    assert "--encoding was not used" in warning


def test_status_says_when_it_passed_over_saved_items(cli, words):
    assert cli("import", words, "--status", "learning")["warnings"] == []
    [warning] = cli("import", words, "--status", "mastered")["warnings"]
    assert "--status is for new items. 2 rows" in warning


@pytest.mark.parametrize(
    ("folder", "pattern", "count"),
    [
        ("[日语]N1", "*.csv", 3),
        (".", "[日语]N1/*.csv", 3),
        (".", "[日语]*/*.csv", 3),
        ("[日语]N1", "[新]*.csv", 1),
        ("[日语]N1", "[12].csv", 2),
    ],
)
def test_brackets_in_a_name_do_not_spoil_a_pattern(cli, tmp_path, monkeypatch, folder, pattern, count):
    (tmp_path / "[日语]N1").mkdir()
    for name, word in {"1": "橋", "2": "箸", "[新]3": "端", "~$1": "嘴"}.items():
        (tmp_path / "[日语]N1" / f"{name}.csv").write_text(f"{word},はし\n", encoding="utf-8")
    monkeypatch.chdir(tmp_path / folder)
    assert cli("import", pattern)["created"] == count
