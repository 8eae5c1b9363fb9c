"""Model-written tables: each line is a word, its reading, and what it becomes in rough, dialect or literary speech."""

import pytest

from japanese_learning_mcp.japanese import dictionary, loose_forms
from support import form_cases

BY_THE_TABLES = """
高い たかい たけー たけぇ 高ぇ 高っ たかーい 高〜い 高ぁい 高けえ たっけえな 高くねえ 高かねえ 高うございます たこうて 高き 高からず
眠い ねむい ねみー ねみぃ ねむっ ねむーい 眠てえ 眠うなった
凄い すごい すげーーー すげえええ すっげえ すっごーい すんごい 凄ぇ
悪い わるい わりい わりー 悪りぃ
悲しい かなしい かなしー 悲しき 悲しゅうて 悲しかりけり
帰る かえる 帰ろ〜 帰ろー 帰ろ 帰ろっか 帰んなきゃ 帰んぞ 帰っか 帰らにゃならん 帰りてー 帰れっ 帰れー！ 帰ってもうた 帰りけり 帰りまーす 帰るぅ 帰っちゃおっかな 帰らなあかん 帰らざるを得なかった
恋う こう 恋うた 恋うて 恋ふ
貰う もらう 貰うた もろうて もろた 貰はず 貰つた
飲む のむ 飲みやがって 飲みやがれ のみやがった nomiyagatte 飲みまくった 飲んでんじゃねーよ 飲むべからず 飲めっこない 飲まんばかり 飲まんとした 飲み得ない 飲みゃあいい
待つ まつ 待たないでおく 待たないどいて 待ってぇ〜 待たんかい 待っちょる 待ちはった 待ちいたします 待ってなんぞおらん
忘れる わすれる 忘れらんねえ 忘れんな 忘れへんかった 忘れちゃお 忘れてえ
する する すんな すっぞ せにゃ せえへん しよっか しやがる
来る くる 来やがった こんとする けえへん 来えへん 来んな
掃除 そうじ 掃除しやがれ 掃除せえへん 掃除すべし 掃除致します
静か しずか 静かやな 静かじゃねえ 静かなる 静かっす
先生 せんせい せんせー せんせぇ
"""
BY_THE_DICTIONARY = """
落ちる おちる 落つる
行く いく 行くでござる 行くわけねえだろ 行くことにした 行くっきゃない
知る しる 知らんがな 知るもんかい
思う おもう 思いきや
古い ふるい 古し
高い たかい タケー
"""
OTHER_WORDS = """
食べる たべる 食べ物 食べ方 食べ放題 食べ歩いた 食べ残しちゃった 食べるラー油
飲む のむ 飲み込む 飲み込みやがって 飲み屋 飲みなおす 飲んで寝る
読む よむ 読みましたい 読み切った よみて 読った
焼く やく やきば やきにく やきしお
立つ たつ 立てこもる
寄る よる よんだ
広い ひろい 広場 広げやがる
竹 たけ たけー
辛い からい カレー
景気 けいき ケーキ
する する すない すます すて
来る くる くない くます くさせる
書く かく 書った 書んだ 書らねえ
"""


def finds(tutor, form):
    return any(item["match"] == "form" for item in tutor.search_items(query=form)["items"])


@pytest.fixture
def without_sudachi(monkeypatch):
    def forget():
        dictionary._entries.cache_clear()
        dictionary._words_of.cache_clear()

    forget()
    monkeypatch.setattr(dictionary, "_dictionary", lambda: None)
    yield
    forget()


@pytest.mark.parametrize(("word", "reading", "forms"), [*form_cases(BY_THE_TABLES), *form_cases(BY_THE_DICTIONARY)])
def test_every_form_finds_its_word(tutor, word, reading, forms):
    tutor.save(word, reading)
    assert [form for form in forms if not finds(tutor, form)] == []


@pytest.mark.parametrize(("word", "reading", "forms"), form_cases(BY_THE_TABLES))
def test_most_need_no_dictionary(tutor, without_sudachi, word, reading, forms):
    tutor.save(word, reading)
    assert [form for form in forms if not finds(tutor, form)] == []


@pytest.mark.parametrize(("word", "reading", "forms"), form_cases(OTHER_WORDS))
def test_another_word_or_a_wrong_conjugation_does_not(tutor, word, reading, forms):
    tutor.save(word, reading)
    assert [form for form in forms if finds(tutor, form)] == []


def test_the_likeliest_word_comes_first(tutor):
    tutor.save("炊く", "たく")
    tutor.save("高い", "たかい")
    assert tutor.found("たけー") == ["高い", "炊く"]


def test_a_saved_word_is_not_also_a_loose_form(tutor):
    tutor.save("高い", "たかい")
    tutor.save("高～")
    assert not finds(tutor, "高～")


def test_filters_apply(tutor):
    tutor.save("飲む", "のむ", status="archived")
    assert tutor.found("飲みやがって") == []
    assert tutor.found("飲みやがって", status="archived") == ["飲む"]


def test_only_search_is_this_loose(tutor):
    tutor.save("書く", "かく")
    tutor.save("読む", "よむ")
    assert tutor.found("書きて") == ["書く"]
    tutor.review("書く", 1, "recall", user_answer="書きて")
    [mistake] = tutor.search_items(query="書く")["items"][0]["mistakes"]
    assert mistake["user_answer"] == "書きて"
    assert not tutor.upsert_item(item_type="vocabulary", expression="読みて").get("similar")


@pytest.mark.parametrize(
    "text", ["", "ー", "〜〜〜", "っ", "ぁ", "あーいーうーえーおー" * 4, "ないで" * 13, "ん" * 5_000]
)
def test_any_text_has_a_bounded_number_of_guesses(text):
    assert len(loose_forms.guesses(text)) <= 200
