import zipfile

import pytest

from benchmarks.anki_files import add_note, add_note_type, add_reviews, collection, export_package
from japanese_learning_mcp.clock import DAY, iso
from japanese_learning_mcp.importers import parsed
from support import REAL_DATA, START, Refused, discrepancies, needs_real_data, stored_items, tutor_on
from terminal import type_in

THEN = START * 1000
EVERY_COLUMN = dict.fromkeys(("with_html", "with_tags", "with_deck", "with_notetype", "with_guid"), True)
SENTENCE = "誤字を<b>見落とした</b>。"
YOMITAN = (
    '<div class="yomitan-glossary"><ol><li data-dictionary="J"><i>(★, J)</i> <span>verb</span>'
    '<ul data-sc-content="glossary"><li>overlook</li></ul><div data-sc-content="attribution">JMdict</div></li></ol></div>'
)
NOTE_TYPES = {
    "Kaishi": {"Word": "見落とす", "Word Reading": "みおとす", "Word Meaning": "overlook", "Word Audio": "[sound:a.mp3]", "Sentence": SENTENCE},
    "Core": {"Core-Index": "7", "Expression": SENTENCE, "Reading": "誤字[ごじ]を 見落[みお]とした。", "Vocabulary-Kanji": "見落とす", "Vocabulary-Kana": "みおとす", "Vocabulary-English": "overlook"},
    "Lapis": {"Expression": "見落とす", "ExpressionFurigana": "見落[みお]とす", "ExpressionReading": "みおとす", "MainDefinition": "<div><style>li{}</style><ul><li>overlook</li></ul></div>", "Sentence": SENTENCE, "IsSentenceCard": "x", "Glossary": "long", "FreqSort": "9"},
    "Kiku": {"Expression": "見落とす", "ExpressionReading": "みおとす", "MainDefinition": YOMITAN, "Sentence": SENTENCE},
    "One back": {"Front": "見落とす", "Back": f"みおとす<br>overlook<br><br>{SENTENCE}"},
    "Word repeated": {"Front": "見落とす", "Back": f"見落[みお]とす<br>overlook<div>{SENTENCE}</div>"},
    "Word and reading repeated": {"Front": "見落とす", "Back": f"見落とす<br>みおとす<br>overlook<br>{SENTENCE}"},
    "Sentence in front": {"Front": f"見落とす<br><br>{SENTENCE}", "Back": "みおとす<br>overlook"},
    "Kana in front": {"Front": "みおとす", "Back": f"見落とす<br>overlook<br>{SENTENCE}"},
    "Sentence first behind": {"Front": "見落[みお]とす", "Back": f"{SENTENCE}<br>overlook"},
    "Id first": {"F1": "a1b2-c0", "F2": "見落[みお]とす", "F3": "overlook", "F4": SENTENCE},
    "JPMN": {"Key": "見落とす (2)", "Word": "見落とす", "WordReading": "見落[みお]とす", "PrimaryDefinition": "overlook", "Sentence": SENTENCE},
    "AJATT": {"SentKanji": SENTENCE, "SentFurigana": "誤字[ごじ]を 見落[みお]とした。", "SentEng": "I missed a typo.", "VocabKanji": "見落とす", "VocabFurigana": "見落[みお;0]とす", "VocabDef": "overlook"},
    "Japanese Support": {"Expression": "見落とす", "Meaning": "overlook", "Reading": "<ruby>見落<rp>(</rp><rt>みお</rt><rp>)</rp></ruby>とす", "Example": SENTENCE},
    "Chinese names": {"序号": "1", "释义": "overlook", "单词": "見落とす", "假名": "みおとす", "例句": SENTENCE},
    "Unknown names": {"F1": "overlook", "F2": SENTENCE, "F3": "みおとす", "F4": "<div>見落とす&nbsp;</div>", "F5": "<img src='a>b.png'>"},
}  # fmt: skip


@pytest.mark.parametrize("file", ["c.anki2", "notes.txt"])
@pytest.mark.parametrize("name", NOTE_TYPES)
def test_each_note_type_gives_the_word_with_the_sentence_as_its_example(tmp_path, cli, database, name, file):
    if (name, file) == ("JPMN", "notes.txt"):
        pytest.skip("without field names, nothing tells JPMN's Key from its Word")
    fields = NOTE_TYPES[name]
    with collection(tmp_path / "c.anki2") as col:
        add_note_type(col, name, fields, ["{{" + next(iter(fields)) + "}}"])
        add_note(col, name, fields)
        col.export_note_csv(out_path=str(tmp_path / "notes.txt"), limit=None, **EVERY_COLUMN)
    cli("import", tmp_path / file)
    assert stored_items(database, "expression", "reading", "meaning_en", "example") == [
        ("見落とす", "みおとす", "overlook", "誤字を見落とした。")
    ]


@pytest.fixture
def col(tmp_path):
    with collection(tmp_path / "c.anki2") as opened:
        front = "<ruby>二<rt>ふた</rt></ruby>つ[sound:a.mp3]"
        forward, back = add_note(
            opened,
            "Basic (and reversed card)",
            {"Front": front, "Back": "<div>two</div>"},
            "日本語::N5",
            ["JLPT::N4", "N5"],
        )
        opened.sched.suspend_cards(add_note(opened, "Basic", {"Front": "橋", "Back": "はし<br>bridge"}, "日本語"))
        add_note(opened, "Cloze", {"Text": "駅{{c1::で::助詞}}会った。"}, "Grammar")
        add_note(opened, "Basic", {"Front": "mitochondria", "Back": "organelle"}, "Biology")
        add_reviews(
            opened,
            [
                (THEN, forward, 1, -600),
                (THEN + 1000, back, 2, 3),
                (THEN + 2000, forward, 4, 45),
                (THEN + 3000, forward, 0, 9),
            ],
        )
        opened.forward = forward
        yield opened


@pytest.mark.parametrize("kind", ["new", "legacy", "colpkg", "open collection"])
def test_every_kind_of_package_brings_notes_history_decks_tags_and_suspension(tmp_path, col, cli, database, kind):
    path = tmp_path / {"colpkg": "deck.colpkg", "open collection": "c.anki2"}.get(kind, "deck.apkg")
    if kind == "colpkg":
        col.export_collection_package(str(path), include_media=False, legacy=False)
    elif kind != "open collection":
        export_package(col, path, legacy=kind == "legacy")
    before = {file: file.read_bytes() for file in tmp_path.glob(f"{path.name}*")}
    report = cli("import", path)
    assert {file: file.read_bytes() for file in tmp_path.glob(f"{path.name}*")} == before
    assert (report["created"], report["reviews"], [row["row"] for row in report["skipped"]]) == (3, 3, [4])
    assert stored_items(
        database, "expression", "reading", "meaning_en", "item_type", "status", "jlpt_level", "source"
    ) == [
        ("二つ", "ふたつ", "two", "vocabulary", "learning", "N5", "日本語::N5"),
        ("橋", "はし", "bridge", "vocabulary", "archived", "unknown", "日本語"),
        ("駅で会った。", None, None, "phrase", "backlog", "unknown", "Grammar"),
    ]
    with tutor_on(database) as tutor:
        reviews = [(review["review_type"], review["score"]) for review in tutor.get_item(item_id="二つ")["reviews"]]
        assert reviews == [("recognition", 5), ("recall", 3), ("recognition", 1)]
        for scheduler in ("fsrs", "fixed"):
            tutor.update_profile(scheduler=scheduler)
            assert tutor.item("二つ")["next_due_at"] == iso(START + 2 + 45 * DAY)


def test_a_newer_export_adds_only_what_is_new_even_after_a_correction(tmp_path, col, cli, database):
    first = cli("import", export_package(col, tmp_path / "deck.apkg"))
    with tutor_on(database) as tutor:
        tutor.save("2つ", "ふたーつ", item_id="二つ")
    add_reviews(col, [(THEN + 9000, col.forward, 3, 90)])
    add_note(col, "Basic", {"Front": "箸", "Back": "chopsticks"}, "日本語")
    second = cli("import", export_package(col, tmp_path / "deck.apkg"))
    assert (second["created"], second["updated"], second["unchanged"], second["reviews"]) == (1, 1, 2, 1)
    cli("undo", second["change_id"])
    cli("undo", first["change_id"])
    assert cli("import", tmp_path / "deck.apkg")["reviews"] == 4
    assert discrepancies(database) == []


def test_deck_and_status_flags(tmp_path, col, cli, database):
    path = export_package(col, tmp_path / "deck.apkg")
    assert len(cli("import", path, "--deck", "日本語", "--status", "backlog")["skipped"]) == 2
    assert stored_items(database, "expression", "status") == [("二つ", "backlog"), ("橋", "backlog")]
    with pytest.raises(Refused, match="Biology, Grammar"):
        cli("import", path, "--deck", "日本")


@pytest.mark.parametrize("column", ["Vokabel", "9"])
def test_a_map_that_fits_no_note_type_is_refused(tmp_path, col, cli, column):
    col.export_note_csv(out_path=str(tmp_path / "notes.txt"), limit=None, **EVERY_COLUMN)
    for path in (tmp_path / "notes.txt", export_package(col, tmp_path / "deck.apkg")):
        with pytest.raises(Refused, match=f"notes={column} names no column. The columns are 1 "):
            cli("import", path, "--map", f"notes={column}")


@pytest.mark.parametrize("with_html", [True, False])
def test_ankis_text_export_is_read_like_its_package(tmp_path, col, cli, database, with_html):
    about = dict.fromkeys(("with_tags", "with_deck", "with_notetype", "with_guid"), with_html)
    col.export_note_csv(out_path=str(tmp_path / "notes.txt"), limit=None, with_html=with_html, **about)
    cli("import", tmp_path / "notes.txt")
    assert {("橋", "はし", "bridge"), ("駅で会った。", None, None)} < set(
        stored_items(database, "expression", "reading", "meaning_en")
    )


def test_a_heavy_import_gives_the_command_that_switches_to_fsrs(tmp_path, cli):
    with collection(tmp_path / "c.anki2") as col:
        cards = [add_note(col, "Basic", {"Front": f"語{number}", "Back": "word"})[0] for number in range(700)]
        add_reviews(col, [(THEN + number, card, 3, 200) for number, card in enumerate(cards)])
    type_in(cli("import", tmp_path / "c.anki2")["advice"].partition("run: ")[2], tmp_path)
    assert cli("profile")["profile"]["scheduler"] == "fsrs"


def test_truncated_and_oversized_packages_are_refused(tmp_path, col, cli, monkeypatch):
    path = export_package(col, tmp_path / "deck.apkg")
    with zipfile.ZipFile(path) as whole, zipfile.ZipFile(tmp_path / "cut.apkg", "w") as cut:
        packed = whole.read("collection.anki21b")
        cut.writestr("collection.anki21b", packed[:-200])
    with pytest.raises(Refused, match="cut short"):
        cli("import", tmp_path / "cut.apkg")
    monkeypatch.setattr(parsed, "MOST_UNPACKED_BYTES", len(packed) + 1)
    with pytest.raises(Refused, match="2 GB"):
        cli("import", path)


@needs_real_data
@pytest.mark.parametrize("path", sorted((REAL_DATA / "anki").glob("*")), ids=lambda path: path.name)
def test_each_real_export_gives_its_eleven_notes_once(cli, database, path):
    report = cli("import", path)
    assert (report["created"], report["skipped"]) == (11, [])
    assert report["reviews"] == (0 if path.suffix == ".txt" else 17)
    assert cli("import", path)["unchanged"] == 11
    items = stored_items(database, "expression", "reading", "meaning_en", "meaning_zh", "example")
    assert items[5:7] == [
        ("図書館", "としょかん", "library", None, "図書館で本を借りた。"),
        ("経済", "けいざい", None, "经济", None),
    ]


def test_one_note_type_may_hold_cards_either_way_round_and_other_subjects(tmp_path, cli, database):
    with collection(tmp_path / "c.anki2") as col:
        for front, back in [("見る", "to see"), ("to eat", "食べる"), ("经济", "経済"), ("细胞", "生命的基本单位")]:
            add_note(col, "Basic", {"Front": front, "Back": back})
    assert [row["row"] for row in cli("import", tmp_path / "c.anki2")["skipped"]] == [4]
    assert stored_items(database, "expression") == [("見る",), ("食べる",), ("経済",)]


def test_an_empty_main_definition_falls_back_on_the_glossary(tmp_path, cli, database):
    with collection(tmp_path / "c.anki2") as col:
        add_note_type(col, "Lapis", ["Expression", "MainDefinition", "Glossary"], ["{{Expression}}"])
        add_note(col, "Lapis", {"Expression": "食べる", "MainDefinition": "eat", "Glossary": "eat; live on"})
        add_note(col, "Lapis", {"Expression": "見落とす", "MainDefinition": "", "Glossary": YOMITAN})
    cli("import", tmp_path / "c.anki2")
    assert stored_items(database, "meaning_en") == [("eat",), ("overlook",)]


def test_a_mandarin_deck_in_the_same_collection_is_skipped(tmp_path, cli, database):
    with collection(tmp_path / "c.anki2") as col:
        for front, back in [("我", "wǒ, I"), ("朋友", "péngyou, friend"), ("今天", "jīntiān, today")]:
            add_note(col, "Basic", {"Front": front, "Back": back}, "Mandarin")
        for front, back in [("餃子", "dumpling (jiǎozi)"), ("東京", "Tōkyō"), ("猫", "cat<br>ねこ")]:
            add_note(col, "Basic", {"Front": front, "Back": back})
    cli("import", tmp_path / "c.anki2")
    assert stored_items(database, "expression", "reading") == [("餃子", None), ("東京", None), ("猫", "ねこ")]


def test_the_header_of_a_text_export_gives_names_a_deck_and_tags_and_counts_as_lines(load, database):
    header = "#separator:tab\n#columns:Notes\tWord\tMeaning\n#deck:Mine\n#tags:a b\n"
    report = load(header + "old\t橋\tbridge\nnone\tof\tit\n", name="notes.txt")
    assert stored_items(database, "expression", "meaning_en", "notes", "source", "tags") == [
        ("橋", "bridge", "old", "Mine", ["a", "b"])
    ]
    assert [row["row"] for row in report["skipped"]] == [6]
