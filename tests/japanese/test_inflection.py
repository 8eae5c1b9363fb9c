"""A model-written table: each line is a word, its reading, and forms that must find it."""

import pytest

from japanese_learning_mcp.japanese.inflection import ICHIDAN, classes_by_shape

FORMS = """
書く かく 書きます 書きません 書きました 書きませんでした 書かない 書かなかった 書いた 書いて 書ける 書けない 書かれる 書かせる 書かす 書かされる 書かせられた 書けば 書いたら 書こう 書け 書き 書くな 書きたい 書いている 書いてる 書いちゃった 書いとく 書かなきゃ 書かなくちゃ 書かず 書きながら 書きゃ 書かなければならない かいた 書いたり 書きましょう 書くまい 書かん
泳ぐ およぐ 泳いだ 泳いで 泳がない 泳ぎます 泳げる 泳がせる 泳ごう 泳げ 泳いじゃう 泳いでる 泳がされた 泳げば 泳ぎ
話す はなす 話した 話さない 話します 話せる 話される 話させられる 話そう 話せ 話し 話しちゃう 話してください 話せば はなさなかった
待つ まつ 待った 待たない 待ちます 待てる 待たされた 待たせる 待とう 待て 待ち 待ってて 待っといて 待ちなさい お待ちください お待ちしております
死ぬ しぬ 死んだ 死なない 死にます 死ねる 死なれた 死のう 死ね 死にたくない 死んじゃった 死にそう
遊ぶ あそぶ 遊んだ 遊ばない 遊びます 遊べる 遊ばせて 遊ぼう 遊べ 遊んでいました 遊びすぎた 遊びに
読む よむ 読んだ 読まない 読みます 読める 読まれていた 読ませる 読まされていなかった 読もう 読め 読んどいて 読んでみたい 読みやすい 読むでしょう お読みになりました 読むことができません
帰る かえる 帰った 帰らない 帰ります 帰れる 帰られる 帰らせる 帰ろう 帰れ 帰り 帰っちゃ 帰れば 帰んない かえった 帰ってきた
買う かう 買った 買わない 買います 買える 買われる 買わせる 買わされる 買おう 買え 買い 買っておいた 買えば 買ってもらえませんか
行く いく 行った 行って 行かない 行きます 行ける 行こう 行け 行かせてください 行かなくてはいけない 行っちゃった いった 行ったら
問う とう 問うた 問うて 問わない 問われる 問い
ある ある あった あります ない なかった あれば ありません あろう
いらっしゃる いらっしゃる いらっしゃいます いらっしゃった いらっしゃい いらっしゃらない
くださる くださる ください くださいました くださった
食べる たべる 食べた 食べない 食べます 食べられる 食べれる 食べさせる 食べさす 食べさせられなかった 食べよう 食べろ 食べよ 食べ 食べれば 食べちゃった 食べたくなかった 食べてる 食べずに たべました 食べりゃ 食べないで 食べたがっている
見る みる 見た 見ない 見ます 見られる 見れる 見させる 見よう 見ろ 見 見て 見れば 見てみよう みた
くれる くれる くれ くれた くれません
指さす ゆびさす 指さされた
来る くる 来た 来ない 来ます 来られる 来れる 来させる 来よう 来い 来れば 来て きた こない こられない こい きます 来ちゃった
する する した しない します される させる させられる できる しよう しろ せよ すれば せず しちゃう しとく しなきゃ
勉強 べんきょう 勉強する 勉強した 勉強しない 勉強しています 勉強させられた 勉強できる 勉強しよう 勉強しろ べんきょうしました
運動する うんどうする 運動した 運動しません 運動できない 運動させる
愛する あいする 愛した 愛さない 愛される 愛せる 愛します 愛そう
信ずる しんずる 信じた 信ずれば 信じない
持ってくる もってくる 持ってきた 持ってこない 持ってこい
持つ もつ 持ってった 持って来て 持って行きます 持たねえ 持ちたまえ 持ってんの
高い たかい 高くない 高かった 高くなかった 高くて 高ければ 高く 高さ 高そう 高すぎる 高いです 高くありません 高かろう 高くなった 高かったです たかくない
いい いい よかった よくない よければ よさそう よくて
静か しずか 静かだ 静かな 静かに 静かだった 静かでした 静かじゃない 静かではありません 静かなら 静かで 静かすぎる
気を付ける きをつける 気を付けて 気を付けます 気を付けよう 気をつけて きをつけた
"""
MUST_NOT_MATCH = """
切る きる きた きます 切た 切ない
着る きる きった 着った 着らない
変える かえる かえった かえります
帰る かえる かえた かえます
見る みる 見せる 見える 見った
歯 は はな はに はだ
橋 はし はしった はしない
書く かく 書った 書んだ 描いた
話す はなす 話さされる
会う あう 遭った 合わない
綺麗 きれい きれかった きれくない
"""


def cases(table):
    for line in table.strip().splitlines():
        word, reading, *forms = line.split()
        yield pytest.param(word, reading, forms, id=word)


def finds(tutor, form):
    return any(item["match"] in ("reading", "form") for item in tutor.search_items(query=form)["items"])


@pytest.mark.parametrize(("word", "reading", "forms"), list(cases(FORMS)))
def test_every_form_finds_its_word(tutor, word, reading, forms):
    tutor.save(word, reading)
    assert [form for form in forms if not finds(tutor, form)] == []


@pytest.mark.parametrize(("word", "reading", "forms"), list(cases(MUST_NOT_MATCH)))
def test_another_words_form_does_not(tutor, word, reading, forms):
    tutor.save(word, reading)
    assert [form for form in forms if finds(tutor, form)] == []


@pytest.mark.parametrize(("verb", "may_be"), [("たべる", True), ("見る", True), ("わかる", False), ("のぼる", False)])
def test_without_a_dictionary_the_sound_before_ru_tells_what_may_be_ichidan(verb, may_be):
    assert (ICHIDAN in classes_by_shape(verb)) is may_be
