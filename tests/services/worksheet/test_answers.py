"""The key accepts every right answer, or the cue rules it out."""

import pytest

from japanese_learning_mcp.reports.worksheet import render_worksheet
from sheet_judge import read_page


def key_of(sheet):
    return " ".join(question.answer_cell for question in read_page(render_worksheet(sheet)))


def test_synonyms_that_begin_alike_are_both_right(due, sheet):
    due("recall", "今晩", "こんばん", "tonight, this evening")
    due("recall", "今夜", "こんや", "this evening, tonight")
    assert [question.also_right for question in sheet().questions] == [("今夜（こんや）",), ("今晩（こんばん）",)]
    assert "今夜（こんや）" in key_of(sheet())


def test_synonyms_that_begin_otherwise_are_ruled_out_by_the_first_kana(due, sheet):
    due("recall", "美しい", "うつくしい", "漂亮", "zh")
    due("recall", "綺麗", "きれい", "漂亮", "zh")
    assert [(question.opening, question.also_right) for question in sheet().questions] == [("う", ()), ("き", ())]


def test_a_synonym_that_is_only_in_the_lists_counts(due, only):
    due("recall", "探す", "さがす", "to look for")
    assert "捜す（さがす）" in only().also_right


def test_patterns_are_not_synonyms_for_sharing_the_word_before_a_gap(tutor, due, only):
    tutor.update_profile(language="zh")
    due("recall", "～場合は", None, "在……的情况下", "zh", item_type="grammar")
    assert (only().kind, only().also_right) == ("word", ())


def test_a_synonym_by_its_english_is_not_vouched_for_against_a_chinese_cue(due, only):
    due("recall", "見落とす", "みおとす", "漏掉", "zh")
    assert only().also_right == ()
    assert "見下ろす（みおろす）" in only().maybe_right


@pytest.mark.parametrize(
    ("word", "reading", "meaning", "hint", "answer", "also_right"),
    [
        ("運動", "うんどうする", "to exercise", None, "うんどう", ()),
        ("勉強する", "べんきょう", "to study", None, "べんきょうする", ()),
        ("擦る", "こする", "to rub", "to rub", "こする", ()),
        ("暖かい", "あたたか(い)", "warm", None, "あたたかい", ()),
        ("経験", "keiken", "experience", None, "keiken", ("けいけん",)),
        ("明日", "あした", "tomorrow", None, "あした", ("あす",)),
        ("辛い", "からい", "spicy", "spicy", "からい", ()),
        ("辛い", "からい", None, None, "からい", ("つらい",)),
    ],
)
def test_a_reading_is_that_of_the_printed_word_in_any_sense_that_the_sheet_allows(
    due, only, word, reading, meaning, hint, answer, also_right
):
    due("recognition", word, reading, meaning)
    assert (only().kind, only().answer) == ("reading", answer)
    assert (only().hint, only().also_right) == (hint, also_right)


def test_a_kanji_is_read_in_any_of_its_ways_and_recalled_by_meaning_and_reading(due, sheet):
    due("recognition", "山", "やま", "mountain", item_type="kanji")
    due("recall", "川", "セン、かわ", "river", item_type="kanji")
    read, recalled = sheet().questions
    assert (read.directions, read.also_right) == (("any_reading",), ("サン", "セン"))
    assert (recalled.directions, recalled.answer) == (("one_kanji",), "川")
    assert "河" in recalled.also_right


def test_a_word_in_kana_means_whatever_sounds_like_it(due, sheet):
    due("recognition", "はし", None, "chopsticks")
    assert "bridge (橋)" in key_of(sheet())


def test_a_homograph_is_asked_for_its_meaning_with_its_reading(tutor, only):
    tutor.save("辛い", "つらい", meaning_en="painful")
    tutor.slip("辛い", "salty", "reading", "meaning")
    assert (only().kind, only().hint) == ("meaning", "つらい")


@pytest.mark.parametrize(
    ("kana", "ways"), [("し", "shi si"), ("ツ", "tsu tu"), ("を", "wo o"), ("ん", "n nn"), ("じゃ", "ja zya jya")]
)
def test_every_romanisation_is_right(due, only, kana, ways):
    saved, *others = ways.split()
    due("recognition", kana, None, saved, item_type="kana")
    assert (only().answer, set(only().also_right)) == (saved, set(others))


def test_a_kana_is_recalled_in_a_named_script_and_its_twin_is_right(due, only):
    due("recall", "ジ", None, "ji", item_type="kana")
    assert (only().directions, only().also_right) == (("in_katakana",), ("ヂ",))


def test_the_tutor_is_told_what_else_is_right_and_how_to_record_a_sentence(tutor, due, no_browser):
    due("recall", "今晩", "こんばん", "tonight")
    tutor.slip(None, "電車を乗ります", problem="particle", expected_answer="電車に乗ります")
    word, sentence = tutor.make_file(kind="worksheet")["questions"]
    assert word["also_right"] == ["今夜（こんや）"]
    [retry] = tutor.plan_practice()["retries"]
    assert sentence["mistake_id"] == retry["mistake_id"]
