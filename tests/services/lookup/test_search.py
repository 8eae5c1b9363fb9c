import pytest

WORDS = "見落とす:みおとす 掴む:つかむ 図書館:としょかん 経済:けいざい 東京:とうきょう 女:おんな 新聞:しんぶん 抹茶:まっちゃ 分かる:わかる 弁護士:べんごし 禁煙:きんえん こんにちは: コーヒー: 𠮟る:しかる 続く:つづく 引越し: 子ども:"


def test_whatever_a_learner_types_finds_its_word(tutor):
    for word in WORDS.split():
        tutor.save(*word.split(":"))
    cases = {
        "見落とした": ("見落とす", "form"),
        "見落としていた": ("見落とす", "form"),
        "ミオトス": ("見落とす", "reading"),
        "ﾐｵﾄｽ": ("見落とす", "reading"),
        "miotosu": ("見落とす", "reading"),
        "MIOTOSHITA": ("見落とす", "form"),
        "mioto": ("見落とす", "prefix"),
        "见落": ("見落とす", "prefix"),
        "見落す": ("見落とす", "form"),
        "見落した": ("見落とす", "form"),
        "落と": ("見落とす", "substring"),
        "摑む": ("掴む", "form"),
        "图书馆": ("図書館", "form"),
        "圖書館": ("図書館", "form"),
        "经济": ("経済", "form"),
        "辩护士": ("弁護士", "form"),
        "叱る": ("𠮟る", "form"),
        "tōkyō": ("東京", "reading"),
        "tokyo": ("東京", "form"),
        "onna": ("女", "reading"),
        "shimbun": ("新聞", "reading"),
        "sinbun": ("新聞", "reading"),
        "matcha": ("抹茶", "reading"),
        "kin'en": ("禁煙", "reading"),
        "konnichiwa": ("こんにちは", "reading"),
        "kōhī": ("コーヒー", "reading"),
        "tsuzuku": ("続く", "reading"),
        "こーひー": ("コーヒー", "expression"),
        "わかりません": ("分かる", "form"),
        "引っ越し": ("引越し", "form"),
        "子供": ("子ども", "form"),
    }
    for query, wanted in cases.items():
        items = tutor.search_items(query=query)["items"]
        assert [(item["expression"], item["match"]) for item in items] == [wanted], query


@pytest.mark.parametrize(
    ("saved", "item_type", "query"),
    [
        ("〜ようだ", "grammar", "ようです"),
        ("〜かねない", "grammar", "かねません"),
        ("〜わけにはいかない", "grammar", "わけにはいきませんでした"),
        ("〜すぎない", "grammar", "すぎません"),
        ("〜ことがない", "grammar", "ことがありません"),
        ("持って来る", "vocabulary", "持ってきた"),
        ("いらっしゃる", "vocabulary", "いらして"),
    ],
)
def test_polite_patterns_and_half_kana_compounds_are_found(tutor, saved, item_type, query):
    tutor.save(saved, item_type=item_type)
    assert tutor.found(query) == [saved]


def test_a_reading_saved_in_romaji_stands_for_its_kana(tutor):
    saved = tutor.save("経験", "keiken")
    assert tutor.found("けいけん") == ["経験"]
    assert tutor.save("経験", "けいけん")["id"] == saved["id"]
    assert "homograph" in tutor.refusal("upsert_item", item_type="vocabulary", expression="経験", reading="きょうけん")


def test_notes_are_searched_from_one_character_up(tutor):
    tutor.save("校正", notes="誤字を見落とす。経済的だ")
    for query in ("見", "経済", "見落とす"):
        assert tutor.found(query) == ["校正"]
    assert tutor.found("経済見") == []


def test_ranks_come_in_order_with_shorter_expressions_first_and_page_without_gaps(tutor):
    tutor.save("注", notes="はしの話")
    tutor.save("意", meaning_ja="はしの意味")
    tutor.save("かけはし")
    tutor.save("はしご車")
    tutor.save("はしご")
    tutor.save("橋", "はし")
    tutor.save("ハシ")
    items = tutor.search_items(query="はし")["items"]
    assert [item["match"] for item in items] == [
        "expression",
        "reading",
        "prefix",
        "prefix",
        "substring",
        "meaning",
        "notes",
    ]
    for offset, has_more in [(0, True), (3, True), (6, False)]:
        page = tutor.search_items(query="はし", limit=3, offset=offset)
        assert page["items"] == items[offset : offset + 3]
        assert page["has_more"] is has_more
    assert [item["expression"] for item in items[2:4]] == ["はしご", "はしご車"]


@pytest.mark.parametrize(
    "query", ["%", "_", '"', "a OR b", "*", "'; DROP TABLE items; --", "\\", "NEAR(", "^", "~", "(x)", "😀"]
)
def test_query_syntax_is_plain_text(tutor, query):
    tutor.save("甲", meaning_en="a b")
    tutor.save("乙", meaning_en=f"x{query}y")
    assert tutor.found(query) == ["乙"]


def test_archived_items_show_only_when_asked_for_or_named_exactly(tutor):
    tutor.save("見落とす", status="archived")
    tutor.save("見る", jlpt_level="N5")
    assert tutor.found("見") == tutor.found("") == tutor.found("", jlpt_level="N5") == ["見る"]
    assert tutor.found("見落とす") == tutor.found("見", status="archived") == ["見落とす"]
    assert tutor.found("見落とす", status="learning") == []


def test_an_exact_match_carries_its_history_and_ignores_the_label(tutor):
    tutor.save("〜そうだ（伝聞）", item_type="grammar")
    tutor.save("〜らしい", item_type="grammar")
    tutor.add_relation(from_item_id="そうだ(伝聞)", to_item_id="らしい", relation_type="similar_to")
    tutor.slip("〜そうだ（伝聞）", "降りそうだ", problem="grammar")
    [item] = tutor.search_items(query="そうだ")["items"]
    assert item["match"] == "expression"
    assert len(item["relations"]) == 1
    assert item["mistakes"][0]["user_answer"] == "降りそうだ"
    assert "mastery" in item
    assert tutor.found("伝聞") == ["〜そうだ（伝聞）"]


def test_an_edit_is_searchable_at_once_and_the_old_text_is_gone(tutor):
    tutor.save("橋", meaning_en="brige")
    tutor.save("橋", meaning_en="Bridge")
    assert tutor.found("brige") == []
    assert tutor.found("ＢＲＩＤＧＥ") == ["橋"]


def test_a_looser_match_is_brief_and_carries_its_notes_only_if_they_matched(tutor):
    tutor.save("橋", "はし", notes="over a river")
    tutor.review("橋", 1, "recall", user_answer="みち")
    [by_reading] = tutor.search_items(query="はし")["items"]
    assert by_reading.keys().isdisjoint({"notes", "mastery", "next_due_at", "relations", "mistakes"})
    for query in ("橋", "river"):
        [item] = tutor.search_items(query=query)["items"]
        assert item["notes"] == "over a river"


@pytest.mark.parametrize(
    ("copied", "word"),
    [("社\u2ed1", "社長"), ("\u2ed8空", "青空"), ("\u2eddべる", "食べる"), ("\u2fcaい", "黒い"), ("江\u2f3e", "江戸")],
)
@pytest.mark.parametrize("reverse", [False, True])
def test_a_word_with_a_radical_for_a_kanji_is_found_and_offered_but_is_another_item(tutor, copied, word, reverse):
    first, second = (copied, word) if reverse else (word, copied)
    saved = tutor.save(first)
    assert [item["id"] for item in tutor.search_items(query=second)["items"]] == [saved["id"]]
    result = tutor.upsert_item(item_type="vocabulary", expression=second)
    assert result["action"] == "created"
    assert [item["id"] for item in result["similar"]] == [saved["id"]]


def test_radicals_are_read_in_inflections_parts_and_meanings(tutor):
    tutor.save("食べる", "たべる")
    tutor.save("関\u2ec4弁")
    tutor.save("ドア", meaning_zh="门")
    assert tutor.found("\u2eddべなかった") == tutor.found("\u2eddべやがって") == ["食べる"]
    assert tutor.found("西") == tutor.found("\u2ec4") == ["関\u2ec4弁"]
    assert tutor.found("\u2ed4") == ["ドア"]
