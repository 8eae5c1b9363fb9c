import pytest


def also_fits(tutor, word, **arguments):
    rows = tutor.get_due_reviews(review_type="recall", limit=100, **arguments)["items"]
    [row] = [row for row in rows if row["expression"] == word]
    return [other["expression"] for other in row.get("also_fits", [])]


@pytest.mark.parametrize(
    ("asked", "other", "is_rival"),
    [
        ("preparation", "Preparation", True),
        ("tonight, this evening", "this evening; tonight", True),
        ("preparation, setup", "preparation; provision", True),
        ("to prepare", "to arrange, prepare", True),
        ("to match", "match", False),
        ("准备", "预备，准备", True),
        ("to overlook, to fail to notice", "to miss, to overlook", False),
        ("to open (vi)", "to open (vt)", False),
        ("to miss (a train, a bus)", "a bus", False),
        ("preparation", "preparation for class", False),
    ],
)
def test_a_word_with_the_same_meaning_is_listed_and_is_no_confusion(tutor, asked, other, is_rival):
    tutor.save("準備", "じゅんび", meaning_en=asked)
    tutor.save("用意", "ようい", meaning_en=other)
    assert also_fits(tutor, "準備") == ["用意"] * is_rival
    graded = tutor.review("準備", 1, "recall", user_answer="ようい")
    assert ("confused_with" in graded) is not is_rival
    assert ("narrower cue" in graded.get("warning", "")) is is_rival
    assert bool(tutor.get_briefing()["confusions"]) is not is_rival


def test_only_the_meaning_that_is_shown_and_only_a_question_by_meaning_count(tutor):
    tutor.save("準備", meaning_en="preparation", meaning_zh="准备")
    tutor.save("予習", meaning_en="preparation", meaning_zh="预习")
    tutor.save("備", item_type="kanji", meaning_en="preparation")
    tutor.update_profile(language="zh")
    assert also_fits(tutor, "準備") == []
    tutor.update_profile(language="en")
    assert also_fits(tutor, "準備") == ["予習"]
    assert "also_fits" not in tutor.get_due_reviews()["items"][0]
    assert tutor.slip("準備", "予習")["confused_with"]["expression"] == "予習"
    assert tutor.review("準備", 1, "recall", confused_with="予習")["confused_with"]["count"] == 2


def test_a_rival_is_found_among_many_meanings_that_merely_hold_the_gloss(tutor):
    others = [{"item_type": "vocabulary", "expression": f"{n}", "meaning_en": f"go {n}, long ago"} for n in range(90)]
    tutor.record_session(items=others)
    tutor.save("行く", meaning_en="to go")
    tutor.save("いらっしゃる", meaning_en="to go, to come")
    assert also_fits(tutor, "行く") == ["いらっしゃる"]


def test_a_recall_follow_up_has_its_rivals_too(tutor):
    for word in ("準備", "用意"):
        tutor.save(word, meaning_en="preparation")
    tutor.review("準備", 1, "recall")
    tutor.review("準備", 4)
    assert tutor.get_briefing()["follow_ups"][0]["also_fits"][0]["expression"] == "用意"


def test_a_meaning_that_spells_the_word_is_pointed_out(tutor):
    tutor.save("図書館", "としょかん", meaning_zh="图书馆")
    tutor.save("手紙", "てがみ", meaning_zh="信")
    assert "warning" not in tutor.get_due_reviews()
    assert "write 図書館, so" in tutor.get_due_reviews(review_type="recall")["warning"]


def test_a_word_that_has_no_chinese_yet_is_compared_by_its_english(tutor):
    tutor.update_profile(language="zh")
    tutor.save("誰", "だれ", meaning_en="who", meaning_zh="谁")
    tutor.save("どなた", meaning_en="who")
    assert also_fits(tutor, "誰") == ["どなた"]
    assert [other["expression"] for other in tutor.get_item(item_id="誰")["also_fits"]] == ["どなた"]
    assert "confused_with" not in tutor.review("誰", 1, "recall", user_answer="どなた")
