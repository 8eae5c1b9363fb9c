"""Kana that sound like a saved word, and names that hold one."""

import pytest


def matches(tutor, text):
    return tutor.analyze_text(text=text)["matches"]


@pytest.mark.parametrize(
    ("expression", "reading", "text"),
    [
        ("酔う", "よう", "そのようなことはない。食べてみる。"),
        ("診る", "みる", "そのようなことはない。食べてみる。"),
        ("～内", "ない", "そのようなことはない。食べてみる。"),
        ("内", "ない", "お金がない。"),
        ("無い", "ない", "寒くはない。学生ではない。"),
        ("見る", "みる", "たべて みる。"),
        ("見る", "みる", "食べてはみた。"),
        ("置く", "おく", "宿題をやっておいた。"),
        ("来る", "くる", "寒くなってきた。"),
        ("有る", "ある", "静かである。"),
        ("出す", "だす", "急に泣きだした。"),
        ("下さる", "くださる", "お待ちください。"),
        ("付く", "つく", "歴史について話す。"),
        ("取る", "とる", "私にとって大切だ。"),
        ("澄む", "すむ", "すみません。"),
        ("松", "まつ", "ちょっとまって。"),
        ("鳴る", "なる", "医者になる。"),
        ("要る", "いる", "猫がいた。"),
        ("沿う", "そう", "雨が降りそうだ。"),
        ("三", "さん", "田中さんが来た。"),
        ("寺", "てら", "八九寺さんは元気だ。"),
        ("寺", "てら", "八九寺は笑った。八九寺さん、と呼んだ。"),
        ("木", "き", "阿良々木くんが来た。"),
        ("炭", "すみ", "竈門炭治郎は走った。"),
        ("四", "よん", "四月一日くんが来た。"),
        ("瀬", "せ", "一之瀬さんが来た。"),
        ("森", "もり", "森さんが来た。"),
        ("桜", "さくら", "さくらちゃんが来た。"),
        ("鞠", "まり", "ケンとマリは友達だ。"),
    ],
)
def test_grammar_and_names_match_no_word(tutor, expression, reading, text):
    tutor.save(expression, reading)
    assert matches(tutor, text) == []


@pytest.mark.parametrize(
    ("expression", "reading", "sentence"),
    [
        ("分かる", "わかる", "意味がわかった。"),
        ("綺麗", "きれい", "きれいな花だ。"),
        ("見る", "みる", "映画をみた。"),
        ("無い", "ない", "お金がない。"),
        ("居る", "いる", "猫がいる。"),
        ("煙草", "たばこ", "タバコを吸う。"),
        ("付く", "つく", "泥がついた。"),
        ("～続ける", "つづける", "毎日走りつづけた。"),
        ("電車", "でんしゃ", "まいにち でんしゃで いきます。"),
    ],
)
def test_a_match_by_sound_carries_its_sentence(tutor, expression, reading, sentence):
    tutor.save(expression, reading)
    assert [match["sentence"] for match in matches(tutor, f"朝だ。{sentence}夜だ。")] == [sentence]


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("寺", "古い寺がある。八九寺さんは元気だ。"),
        ("森", "森さんは森へ行った。"),
        ("田中", "田中さんが来た。"),
        ("八九寺", "八九寺さんが来た。"),
        ("医者", "お医者さんが来た。"),
        ("猫", "猫ちゃんが来た。"),
        ("今", "今佐藤さんが来た。"),
        ("先生", "山田先生が来た。"),
        ("来る", "家に帰って来た。"),
        ("しまう", "食べてしまった。"),
    ],
)
def test_a_word_that_is_spelled_out_matches_once_and_needs_no_sentence(tutor, expression, text):
    tutor.save(expression)
    assert [(match["count"], match.get("sentence")) for match in matches(tutor, text)] == [(1, None)]


def test_helpers_and_parts_of_names_are_not_unsaved_words(tutor):
    unsaved = tutor.analyze_text(text="阿良々木くんは歴史について話しだした。")["unsaved"]
    assert [word["expression"] for word in unsaved] == ["歴史", "話す"]


@pytest.mark.parametrize(
    ("text", "expression", "reading"),
    [
        ("食べました", "食べる", "たべる"),
        ("彼が来なかった", "来る", "くる"),
        ("そこへ行った", "行く", "いく"),
        ("これを行った", "行う", "おこなう"),
        ("そう言った", "言う", "いう"),
        ("これが書けた", "書く", "かく"),
        ("寒かった", "寒い", "さむい"),
        ("わからない", "わかる", "わかる"),
        ("静かな", "静か", "しずか"),
        ("ｺｰﾋｰだ", "コーヒー", "こーひー"),
    ],
)
def test_an_unsaved_word_has_the_reading_of_its_dictionary_form(tutor, text, expression, reading):
    unsaved = tutor.analyze_text(text=text)["unsaved"]
    assert [(word["expression"], word["reading"]) for word in unsaved] == [(expression, reading)]
