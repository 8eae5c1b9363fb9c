import pytest

WORDS = "見落とす:みおとす 見逃す:みのがす 見落す: 橋:はし 箸:はし 歯:は 主人:しゅじん 丈夫:じょうぶ 開く:あく 開ける:あける 北:きた 来る:くる"


@pytest.fixture(autouse=True)
def words(tutor):
    for word in WORDS.split():
        tutor.save(*word.split(":"))


@pytest.mark.parametrize(
    ("wanted", "answer", "how", "other"),
    [
        ("見落とす", "見逃した", {}, "見逃す"),
        ("見落とす", "「みのがしました。」", {}, "見逃す"),
        ("見落とす", "见逃す", {}, "見逃す"),
        ("見逃す", "见逃す", {}, None),
        ("開く", "開ける", {}, "開ける"),
        ("開く", "開けました", {}, "開ける"),
        ("見落とす", "見落す", {}, None),
        ("見落す", "見落とした", {}, None),
        ("見落とす", "みおとして", {}, None),
        ("見落とす", "はし", {}, None),
        ("橋", "はし", {}, None),
        ("来る", "きた", {}, None),
        ("橋", "は", {"problem": "particle"}, None),
        ("主人", "丈夫", {"activity": "reading"}, None),
        ("主人", "丈夫", {"activity": "listening"}, None),
        ("主人", "は", {"problem": "reading"}, None),
    ],
)
def test_an_answer_is_a_confusion_only_if_it_names_one_other_word(tutor, wanted, answer, how, other):
    assert tutor.slip(wanted, answer, **how).get("confused_with", {}).get("expression") == other


def test_a_chinese_meaning_in_a_recognition_review_is_no_confusion(tutor):
    tutor.save("主人", meaning_zh="丈夫")
    for skill in ("recognition", "mixed"):
        assert "confused_with" not in tutor.review("主人", 1, skill, user_answer="丈夫")
    assert tutor.review("主人", 1, "recall", user_answer="丈夫")["confused_with"]["expression"] == "丈夫"


def test_in_a_mixed_review_another_word_is_still_a_confusion(tutor):
    tutor.save("橋", meaning_zh="桥")
    assert tutor.review("橋", 1, "mixed", user_answer="箸")["confused_with"]["expression"] == "箸"


def test_confusions_are_counted_by_direction(tutor):
    assert tutor.slip("橋", "箸")["confused_with"]["count"] == 1
    assert tutor.slip("橋", "箸")["confused_with"]["count"] == 2
    assert tutor.slip("箸", "橋")["confused_with"]["count"] == 1
    confusions = tutor.get_item(item_id="橋")["confusions"]
    seen = [(row["expression"], row["confused_with"], row["count"]) for row in confusions]
    assert seen == [("橋", "箸", 2), ("箸", "橋", 1)]


def test_an_unsaved_word_is_kept_as_text_and_joins_its_item_later(tutor):
    assert tutor.slip("橋", confused_with="端")["confused_with"] == {"expression": "端", "count": 1}
    edge = tutor.save("端")
    assert tutor.slip("橋", "端")["confused_with"] == {"id": edge["id"], "expression": "端", "count": 2}
    assert "itself" in tutor.refusal("submit_review", item_id="橋", review_type="recall", score=1, confused_with="橋")


def test_a_confusion_stays_open_until_productive_passes_on_two_later_days(tutor, clock):
    tutor.slip("橋", "箸")
    still_open = []
    for days, skill in [(0, "recall"), (1, "recognition"), (1, "usage"), (0, "speaking"), (1, "recall")]:
        clock.advance(days=days)
        tutor.review("橋", 4, skill)
        still_open.append(len(tutor.get_briefing()["confusions"]))
    assert still_open == [1, 1, 1, 1, 0]
    tutor.slip("橋", "箸")
    assert tutor.get_briefing()["confusions"][0]["count"] == 2


def test_the_briefing_has_the_most_repeated_of_the_latest_confusions(tutor, clock):
    for word in WORDS.split():
        clock.advance(minutes=1)
        tutor.slip(word.split(":")[0], confused_with="端")
    tutor.slip("主人", confused_with="端", occurred_at=clock.after(days=-1))
    confused = [row["expression"] for row in tutor.get_briefing()["confusions"]]
    assert confused == ["主人", "来る", "北", "開ける", "開く"]


def test_a_word_that_the_right_answer_holds_too_is_no_confusion(tutor):
    tutor.save("忙しい", "いそがしい")
    tutor.save("～んです", item_type="grammar")
    graded = tutor.review("～んです", 1, "speaking", user_answer="忙しいなんです", expected_answer="忙しいんです")
    assert graded["mistake_id"]
    assert "confused_with" not in graded
