import pytest

from japanese_learning_mcp.services.insight.dashboard import dashboard
from japanese_learning_mcp.services.state import derived
from support import sql

ITSELF = [
    ("見落とす:みおとす", "見落とした 見落さない みおとす ミオトス みおとして miotoshita 见落とす 见落とした 見落とせる 「見落とす」 見落とす（みおとす）"),
    ("経済:けいざい", "经济 經濟 けいざい keizai"),
    ("勉強:べんきょう", "勉強する 勉強しました 勉強（する）"),
    ("分かる:わかる", "わかる 分る わからない"),
    ("開ける:あける", "開けた"),
    ("高い:たかい", "高かった 高くない"),
]  # fmt: skip
ANOTHER = [
    ("開く:あく", "開ける 開けた"),
    ("見る:みる", "見せる 見える 診る"),
    ("立つ:たつ", "立てました"),
    ("動く:うごく", "動かす 動かした"),
    ("付く:つく", "付ける"),
    ("風:かぜ", "風邪"),
    ("ボール:", "ボート"),
    ("製作:せいさく", "制作"),
    ("空:そら", "空[から] 空（から） kanji:空"),
    ("そうだ（伝聞）:", "そうだ（様態）"),
    ("はし:", "箸"),
    ("ビル:", "ビール"),
]


def assert_shown_nowhere(tutor, cli, tmp_path, word):
    results = [
        tutor.get_item(item_id=word),
        tutor.search_items(query=word),
        tutor.search_history(),
        tutor.get_briefing(),
        tutor.resource("profile"),
        tutor.resource("recent-mistakes"),
    ]
    assert "confused_with" not in str(results)
    assert [match["state"] for match in tutor.analyze_text(text=word)["matches"]] == ["learning"]
    cli("export", "-o", tmp_path / "notebook.md")
    assert "Confused with" not in (tmp_path / "notebook.md").read_text(encoding="utf-8")
    assert tutor.memory.read(dashboard).confusions == []


@pytest.mark.parametrize(("word", "texts"), ITSELF)
def test_a_word_is_not_confused_with_itself(tutor, word, texts):
    item = tutor.save(*word.split(":"))
    for text in texts.split():
        recorded = tutor.slip(item["id"], confused_with=text)
        assert "confused_with" not in recorded, text
        assert "itself" in recorded["warning"]
        assert "mistake_id" not in tutor.review(item["id"], 1, confused_with=text)


@pytest.mark.parametrize(("word", "texts"), ANOTHER)
def test_a_word_that_only_looks_like_it_is_another(tutor, word, texts):
    item = tutor.save(*word.split(":"))
    for text in texts.split():
        assert tutor.slip(item["id"], confused_with=text)["mistake"].get("confused_with") == text


def test_one_that_an_earlier_version_stored_is_shown_nowhere_and_hides_no_other(tutor, cli, tmp_path, database):
    tutor.save("橋")
    tutor.slip("橋", confused_with="箸", occurred_at=tutor.clock.after(days=-1))
    for word in "見落とす 話す 貸す 返す 消す 押す 出す 渡す 直す 探す".split():
        tutor.save(word)
        tutor.slip(word, confused_with="別")
    past_form = "SELECT replace(expression, 'す', 'した') FROM items WHERE items.seq = item"
    sql(database, f"UPDATE mistakes SET confused_text = ({past_form}) WHERE confused_text = '別'")
    with tutor.memory.transaction(write=True) as txn:
        derived.rebuild(txn)
    assert [row["expression"] for row in tutor.get_briefing()["confusions"]] == ["橋"]
    tutor.undo_change(id=tutor.search_history(item_id="橋")["mistakes"][0]["id"])
    assert_shown_nowhere(tutor, cli, tmp_path, "見落とす")


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("箸", "箸"),
        ("見逃した", "見逃す"),
        ("みのがして", "見逃す:みのがす"),
        ("子ども", "子供:こども"),
        ("分かる", "わかる"),
        ("空[から]", "空:から"),
    ],
)
def test_a_word_that_is_saved_later_shows_the_confusion_too(tutor, text, word):
    tutor.save("橋")
    about_bridge = tutor.slip("橋", confused_with=text)["mistake"]["id"]
    about_nothing = tutor.slip(None, confused_with=text)["mistake"]["id"]
    other = tutor.save(*word.split(":"))
    [confusion] = tutor.get_item(item_id="橋")["confusions"]
    assert confusion["confused_with_id"] == other["id"]
    assert tutor.get_item(item_id=other["id"])["confusions"] == [confusion]
    found = [mistake["id"] for mistake in tutor.search_history(item_id=other["id"])["mistakes"]]
    assert found == [about_nothing, about_bridge]


@pytest.mark.parametrize("saved_first", [True, False])
@pytest.mark.parametrize(("kept", "merged"), [("橋", "箸"), ("箸", "橋")])
def test_a_merge_ends_a_confusion_until_it_is_undone(tutor, cli, tmp_path, saved_first, kept, merged):
    tutor.save("橋")
    if saved_first:
        tutor.save("箸")
    tutor.slip("橋", confused_with="箸")
    tutor.save("箸")
    merge = tutor.merge_items(keep_item_id=kept, merge_item_id=merged)
    assert_shown_nowhere(tutor, cli, tmp_path, kept)
    tutor.undo_change(id=merge["change_id"])
    assert [row["confused_with"] for row in tutor.get_item(item_id="箸")["confusions"]] == ["箸"]


def test_a_kanji_of_the_same_spelling_does_not_take_the_words_place(tutor):
    tutor.save("橋")
    tutor.slip("橋", confused_with="箸")
    word = tutor.save("箸")
    tutor.save("箸", item_type="kanji")
    assert tutor.get_item(item_id="橋")["confusions"][0]["confused_with_id"] == word["id"]
    assert tutor.get_item(item_id="kanji:箸")["confusions"] == []
