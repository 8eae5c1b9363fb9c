import csv
import re
from itertools import chain

import anki.lang
import pytest
from anki.collection import ImportCsvRequest

from benchmarks.anki_files import collection
from support import Refused, discrepancies, stored_items, tutor_on

NASTY = ["=1+1", "<script>alert(1)</script>", "'=quoted", '@a "b",\tc\n- d', "[sound:x.mp3] {{c1::y}} &amp; *z*"]
FIELDS = ("expression", "reading", "meaning_en", "meaning_zh", "item_type", "jlpt_level", "tags", "notes", "example")


@pytest.fixture
def export(tutor, cli, tmp_path):
    for word, text in zip(["空", "在る; 有る", "～本", "〜そうだ（伝聞）", "=日"], NASTY, strict=True):
        tutor.save(
            word, "そら", meaning_en=text, meaning_zh="天", notes=text, example=text, tags=["a", "-b"], jlpt_level="N3"
        )
    tutor.save("空", "から", homograph=True)
    tutor.save("日", item_type="kanji")
    tutor.record_session(
        mistakes=[
            {
                "activity_type": "speaking",
                "problem_type": "particle",
                "user_answer": "駅に会う<b>",
                "expected_answer": "駅で会う",
            }
        ],
        summary="# Talked about <i>trains</i>",
    )

    def write(kind):
        cli("export", "--format", kind, "-o", tmp_path / f"out.{kind}")
        return tmp_path / f"out.{kind}"

    return write


@pytest.mark.parametrize("kind", ["csv", "anki", "jsonl"])
def test_text_comes_back_unchanged(export, cli, database, tmp_path, monkeypatch, kind):
    path = export(kind)
    monkeypatch.setenv("JAPANESE_LEARNING_MCP_DB", str(tmp_path / "new.db"))
    cli("import", path)
    assert stored_items(tmp_path / "new.db", *FIELDS) == stored_items(database, *FIELDS)


@pytest.mark.parametrize("kind", ["csv", "anki"])
def test_importing_an_export_into_its_own_memory_changes_nothing(export, cli, kind):
    report = cli("import", export(kind))
    assert (report["created"], report["conflicts"]) == (0, [])


def test_csv_is_marked_as_utf8_and_holds_no_formula(export):
    path = export("csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        for cell in chain.from_iterable(csv.reader(file)):
            assert not cell.startswith(tuple("=+-@\t\r"))


def test_markdown_is_a_stable_notebook_in_which_text_stays_text(export):
    text = export("markdown").read_text(encoding="utf-8")
    assert [line for line in text.splitlines() if line.startswith("## ")] == [
        "## Profile",
        "## Items",
        "## Mistakes",
        "## Study journal",
    ]
    assert "<" not in text
    assert "&lt;script&gt;" in text
    assert r"\*z\*" in text
    assert "駅で会う" in text
    assert export("markdown").read_text(encoding="utf-8") == text


def test_real_anki_imports_items_and_mistakes_and_a_second_time_duplicates_nothing(export, tutor, tmp_path):
    def import_into(col):
        path = str(export("anki"))
        col.import_csv(ImportCsvRequest(path=path, metadata=col.get_csv_metadata(path, None)))
        return {note.guid: note for note in map(col.get_note, col.find_notes(""))}

    with collection(tmp_path / "c.anki2") as col:
        first = import_into(col)
        tutor.save("日", item_type="kanji", meaning_en="sun")
        second = import_into(col)
        assert len(first) == 8
        assert first.keys() == second.keys()
        assert len(col.find_notes("sun")) == 1
        assert len(col.find_notes('"deck:Japanese memory::Mistakes" 駅で会う')) == 1
        for note in second.values():
            assert "<script" not in note.cards()[0].answer()
            assert not note.cards()[0].answer_av_tags()


@pytest.mark.parametrize("language", ["en_US", "zh_CN", "zh_TW", "ja_JP", "de_DE"])
def test_anki_in_any_language_makes_one_card_of_each_note(export, tmp_path, request, language):
    anki.lang.set_lang(language)
    request.addfinalizer(lambda: anki.lang.set_lang("en_US"))
    path = str(export("anki"))
    with collection(tmp_path / "c.anki2") as col:
        basic, both_ways, *_ = sorted(model.id for model in col.models.all_names_and_ids())
        # The note type used last.
        col.set_config("curModel", both_ways)
        col.import_csv(ImportCsvRequest(path=path, metadata=col.get_csv_metadata(path, None)))
        assert col.card_count() == len(col.find_notes(f"mid:{basic}")) == 8


def test_jsonl_goes_only_into_an_empty_memory_and_exports_again_the_same(export, cli, tutor, tmp_path, monkeypatch):
    tutor.undo_change(id=tutor.review("日", 4)["change_id"])
    tutor.merge_items(keep_item_id="日", merge_item_id="空[から]")
    path = export("jsonl")
    with pytest.raises(Refused, match="empty memory"):
        cli("import", path)
    monkeypatch.setenv("JAPANESE_LEARNING_MCP_DB", str(tmp_path / "new.db"))
    assert "change_id" not in cli("import", path)
    cli("export", "-o", tmp_path / "again.jsonl")
    assert (tmp_path / "again.jsonl").read_bytes() == path.read_bytes()
    assert discrepancies(tmp_path / "new.db") == []
    with tutor_on(tmp_path / "new.db") as copy:
        assert copy.get_briefing() == tutor.get_briefing()


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        (r"(.*\n){3}\Z", "", "cut short"),
        (r"\A((?:.*\n){5}.{20})[\s\S]*", r"\1", "line 6"),
        ('"format_version":2', '"format_version":3', "newer version"),
        ('"operation"', '"x) VALUES (1); --"', "damaged"),
        ('"change":1}', '"change":99}', "missing"),
        ('"made_at":', '"made_at":"x","y":', "damaged"),
    ],
    ids=["last lines lost", "cut within line 6", "newer", "unknown column", "unknown change", "wrong type"],
)
def test_a_spoilt_jsonl_is_refused_whole(export, cli, tmp_path, monkeypatch, pattern, replacement, cause):
    path = export("jsonl")
    path.write_text(re.sub(pattern, replacement, path.read_text(encoding="utf-8")), encoding="utf-8")
    monkeypatch.setenv("JAPANESE_LEARNING_MCP_DB", str(tmp_path / "new.db"))
    with pytest.raises(Refused, match=cause):
        cli("import", path)
    assert cli("history")["changes"] == []


def test_an_export_never_replaces_the_database(export, cli, database):
    with pytest.raises(Refused, match="live database"):
        cli("export", "--format", "csv", "-o", database)


def test_the_anki_export_imported_where_it_came_from_changes_nothing(tutor, cli, tmp_path):
    tutor.save("橋", "はし", meaning_en="bridge", tags=["lesson 1"], source="chat")
    cli("export", "-o", tmp_path / "notes.txt")
    assert cli("import", tmp_path / "notes.txt")["unchanged"] == 1


@pytest.mark.parametrize(("name", "cause"), [("deck.apkg", "End the name in .txt"), ("new/", "is a folder")])
def test_a_name_that_would_mislead_is_refused(tutor, cli, tmp_path, name, cause):
    tutor.save("橋")
    with pytest.raises(Refused, match=cause):
        cli("export", "--format", "anki", "-o", f"{tmp_path}/{name}")


@pytest.fixture
def exported(cli, tmp_path):
    """The text of an export, in the format that a file's name asks for."""

    def export_as(name):
        cli("export", "-o", tmp_path / name)
        return (tmp_path / name).read_text(encoding="utf-8-sig")

    return export_as


def test_the_anki_export_leaves_out_archived_items(tutor, exported):
    tutor.save("橋")
    tutor.save("箸", status="archived")
    text = exported("notes.txt")
    assert "橋" in text
    assert "箸" not in text


@pytest.mark.parametrize(("answer", "is_asked_by_its_word"), [("はし", True), ("橋", False)])
def test_the_front_of_a_mistake_never_gives_its_answer_away(tutor, exported, answer, is_asked_by_its_word):
    tutor.save("橋")
    tutor.slip("橋", "きょう", activity="review", expected_answer=answer)
    assert ("<div class=prompt>(橋)</div>" in exported("notes.txt")) == is_asked_by_its_word


def test_csv_gives_the_mastery_of_each_skill(tutor, exported):
    tutor.save("橋")
    tutor.review("橋", 5)
    [row] = csv.DictReader(exported("items.csv").splitlines())
    assert float(row["recognition_mastery"]) == pytest.approx(tutor.item("橋")["mastery"]["recognition"], abs=0.005)
    assert row["recall_mastery"] == "0.000"


def test_jsonl_has_no_line_end_within_a_record(tutor, exported):
    tutor.save("橋", notes="one\u2028two\u2029three")
    text = exported("all.jsonl")
    assert r"one\u2028two\u2029three" in text
    assert len(text.splitlines()) == text.count("\n")


def test_markdown_lists_relations_and_marks_examples_that_a_model_wrote(tutor, exported):
    tutor.save("橋", example="橋を渡る。", example_source="llm_generated")
    tutor.save("箸")
    tutor.add_relation(from_item_id="橋", to_item_id="箸", relation_type="confusable_with", explanation="same sound")
    text = exported("notebook.md")
    assert "- Example: 橋を渡る。 (model-written, unverified)\n" in text
    assert "- Relation: 橋 confusable with 箸: same sound\n" in text
