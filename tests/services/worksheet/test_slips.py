"""Confusions and mistakes are asked so that one answer can be found, and under the skill that they test."""

import pytest


@pytest.fixture
def confuse(tutor):
    def save_both(meaning, other_meaning, words=("買う", "売る")):
        tutor.update_profile(language="zh")
        tutor.save(words[0], meaning_zh=meaning, example=f"昨日、車を{words[0]}。")
        tutor.save(words[1], meaning_zh=other_meaning, status="mastered")
        tutor.slip(words[0], confused_with=words[1])

    return save_both


def test_a_choice_has_a_cue_that_picks_one_and_shows_recognition(confuse, only):
    confuse("购入；交易", "出手；交易")
    assert (only().kind, only().hint, only().skill) == ("choice", "购入", "recognition")
    assert set(only().choices) == {"買う", "売る"}


def test_a_cue_that_shows_the_right_choice_asks_for_the_word_in_kana(confuse, only):
    confuse("买", "卖")
    assert (only().kind, only().text, only().answer, only().choices) == ("word", "买", "かう", ())


def test_synonyms_are_no_choice(confuse, only):
    confuse("漂亮", "漂亮，干净", ("美しい", "綺麗"))
    assert only().choices == ()


@pytest.mark.parametrize(("word", "meaning", "other"), [("怖い", "可怕", "恐ろしい"), ("手紙", "信", "卫生纸")])
def test_an_unsaved_word_is_no_choice(tutor, only, word, meaning, other):
    tutor.save(word, meaning_zh=meaning)
    tutor.slip(word, confused_with=other)
    assert only().choices == ()


def test_a_cue_that_spells_the_wrong_choice_is_not_used(confuse, only):
    confuse("修理；改正", "维修", ("直す", "修理する"))
    assert (only().kind, only().hint) == ("choice", "改正")


def test_a_choice_is_not_set_in_a_gap_that_needs_another_form(tutor, only):
    tutor.save("見逃す", meaning_en="to let slip", example="最終回を見逃してしまった。")
    tutor.save("見落とす", meaning_en="to fail to notice", status="mastered")
    tutor.slip("見逃す", confused_with="見落とす")
    assert (only().kind, only().text) == ("choice", "to let slip")


def test_the_key_never_accepts_the_word_that_was_confused(tutor, only):
    tutor.save("閉める", "しめる", meaning_en="to close, to shut", example="寒いので窓を閉めました。")
    tutor.save("閉まる", "しまる", meaning_en="to close, to be closed", status="mastered")
    tutor.slip("閉める", confused_with="閉まる")
    assert (only().kind, only().answer) == ("gap", "閉めました")
    assert "閉まる" not in str(only().also_right)


def test_choices_show_their_readings_if_a_homograph_would_fit(tutor, only):
    tutor.save("開ける", "あける", meaning_en="to open (something)")
    tutor.save("開く", "あく", meaning_en="to come open", status="mastered")
    tutor.slip("開ける", confused_with="開く")
    assert set(only().choices) == {"開ける（あける）", "開く（あく）"}


def test_after_a_pass_a_confused_word_has_to_be_produced(tutor, confuse, only, clock):
    confuse("购入", "出手")
    clock.advance(days=1)
    tutor.review("買う", 4)
    assert (only().kind, only().skill) == ("word", "recall")


@pytest.mark.parametrize(
    ("wrong", "right", "problem", "prompt", "underlined", "cue"),
    [
        ("駅まで走りました", "駅まで歩きました", "meaning", None, "走りました", "to walk polite past"),
        (
            "駅まで走りました",
            "駅まで歩きました",
            "other",
            "What did you do yesterday?",
            "走りました",
            "to walk polite past",
        ),
        ("駅まで走りました", "歩きました", "other", "I walked there.", "駅まで走りました", "I walked there."),
        ("パンを食べます", "パンを食べました", "grammar", None, "食べます", "polite past"),
        ("昨日食べりました", "昨日食べました", "conjugation", None, "食べりました", "polite past"),
        ("駅に友達を会った", "駅で友達に会った", "particle", None, "に を", "particle"),
        ("猫が食べました", "猫を食べました", "particle", None, "が", "particle not_the_subject"),
        ("誰は来ますか", "誰が来ますか", "particle", None, "は", "particle"),
        ("私は学生です", "私も学生です", "particle", "我也是学生", "は", "我也是学生"),
    ],
)
def test_a_sentence_is_asked_with_what_was_meant(tutor, only, wrong, right, problem, prompt, underlined, cue):
    tutor.slip(None, wrong, problem=problem, expected_answer=right, prompt=prompt)
    question = only()
    assert " ".join(wrong[start:end] for start, end in question.marked) == underlined
    assert " ".join(filter(None, [question.hint, question.context, *question.directions])) == cue


@pytest.mark.parametrize(
    ("wrong", "right", "prompt"),
    [
        ("駅まで走りました", "歩きました", None),
        ("私は学生です", "私も学生です", None),
        ("私は学生です", "私も学生です", "Introduce yourself."),
        ("私は学生です", "私も学生です", "お仕事は何ですか。"),
        ("田中さんに会った", "山田さんに会った", None),
        ("雨だから行きません", "雨なのに行きません", None),
        ("とても早く起きます", "早く起きます", None),
        ("朝ご飯を飲みました。", "パンと卵を食べました。", "Answer in Japanese: what did you have for breakfast?"),
        ("週末は映画を見るました", "週末は友達と買い物をしました", "请用日语回答：周末做了什么？"),
        ("私は医者だです。", "父は会社員です。", "家族について日本語で話してください。"),
        ("傘を着ます。", "傘をさしてください。", "Lesson 5 quiz"),
        ("友達に手紙を書きました", "友達と手紙を書きました", None),
        ("お茶が好きですか", "お茶は好きですか", None),
        ("電車を乗ります", "Use に with 乗る", None),
    ],
)
def test_a_sentence_whose_intent_the_sheet_cannot_give_is_left_out(tutor, sheet, wrong, right, prompt):
    tutor.slip(None, wrong, problem="other", expected_answer=right, prompt=prompt)
    assert (sheet().questions, sheet().shortfall.unclear) == ([], 1)


@pytest.mark.parametrize(
    ("wrong", "right", "also_right"),
    [
        ("学校を行きます", "学校に行きます", ("学校へ行きます",)),
        ("猫を好きです", "猫が好きです", ("猫は好きです",)),
        ("九時で学校へ行きます", "九時に学校へ行きます", ()),
        ("九時で行きます", "九時に行きます", ()),
        ("友達を会いに行きます", "友達に会いに行きます", ()),
        ("友達に会いで行きます", "友達に会いに行きます", ()),
        ("誰を来ますか", "誰が来ますか", ()),
        ("私を作った料理です", "私が作った料理です", ()),
        ("高いから、買います", "高いが、買います", ()),
    ],
)
def test_a_correction_accepts_another_particle_only_where_it_is_as_good(tutor, only, wrong, right, also_right):
    tutor.slip(None, wrong, problem="particle", expected_answer=right, prompt="Translate the sentence.")
    assert only().also_right == also_right


def test_a_chinese_speaker_gets_no_hint_in_english_that_they_never_saved(tutor, sheet):
    tutor.update_profile(language="zh")
    tutor.slip(None, "駅まで走りました", problem="meaning", expected_answer="駅まで歩きました")
    assert sheet().questions == []
    tutor.save("歩く", "あるく", meaning_zh="走路", status="mastered")
    assert [question.hint for question in sheet().questions] == ["走路"]


@pytest.mark.parametrize("activity", ["reading", "speaking", "review"])
@pytest.mark.parametrize(
    ("problem", "answer", "kind"), [("meaning", "卫生纸", "meaning"), ("reading", "しゅし", "reading")]
)
def test_a_slip_in_meaning_or_reading_is_asked_about_just_that(tutor, only, activity, problem, answer, kind):
    tutor.save("手紙", "てがみ", meaning_zh="信")
    if activity == "review":
        tutor.review("手紙", 0, error_type=problem, user_answer=answer, reviewed_at=tutor.clock.after(days=-1))
    else:
        tutor.slip("手紙", answer, activity, problem)
    assert (only().kind, only().skill) == (kind, "recognition")


@pytest.mark.parametrize(
    ("skill", "example", "reported"),
    [
        ("usage", "母に手紙を書く。", "usage"),
        ("usage", None, "recall"),
        ("speaking", "母に手紙を書く。", "usage"),
        ("speaking", None, "recall"),
        ("listening", None, "recognition"),
    ],
)
def test_the_key_names_the_skill_that_was_tested_and_not_the_one_that_was_due(due, only, skill, example, reported):
    due(skill, "手紙", "てがみ", "letter", example=example)
    assert only().skill == reported
