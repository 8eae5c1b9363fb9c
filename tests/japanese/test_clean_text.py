import unicodedata

import pytest

from japanese_learning_mcp.japanese.clean_text import clean

AOZORA = """猫の話
山田花子

-------------------------------------------------------
【テキスト中に現れる記号について】

《》：ルビ
（例）縁側《えんがわ》

［＃］：入力者注　主に外字の説明や、傍点の位置の指定
-------------------------------------------------------

［＃３字下げ］一［＃「一」は中見出し］
　白い猫が縁側《えんがわ》で一日｜眠《ねむ》っていた［＃「いた」に傍点］。

底本：「架空全集」架空書房
入力：誰か
このファイルは、インターネットの図書館、青空文庫で作られました。入力、校正、制作にあたったのは、ボランティアの皆さんです。
"""
STORY = "昨日は朝から頭が痛かったので、電車で駅前の病院へ行きました。医者は薬をくれて、ゆっくり休みなさいと言いました。帰りに図書館へ寄って、料理の本を二冊借りました。"


@pytest.mark.parametrize(
    ("met", "meant"),
    [
        ("部[へ] 屋[や]を 片[かた] 付[づ]けて", "部屋を片付けて"),
        ("片[かた] 付[づ]けて", "片付けて"),
        ("電[でん] 車[しゃ]", "電車"),
        ("片《かた》付《づ》けて", "片付けて"),
        ("一日｜本屋《ほんや》にいた。", "一日本屋にいた。"),
        ("|禁じ手《タブー》だ。《《絶対》》だめ。", "禁じ手だ。絶対だめ。"),
        ("疲労｜回復に効く。", "疲労回復に効く。"),
        ("漢字（かんじ）を勉強(べんきょう)する。", "漢字を勉強する。"),
        ("片（かた）付（づ）けて", "片付けて"),
        ("毎朝パンを食べる（たべる）。", "毎朝パンを食べる。"),
        ("経済（ケイザイ）の本", "経済の本"),
        ("<ruby>片<rt>かた</rt>付<rt>づ</rt></ruby>けて", "片付けて"),
        ("<RUBY><rb>病院<rp>(<rt class='a'>びょういん<rp>)</RUBY>へ<b>行</b>く", "病院へ行く"),
        ("電 車 で", "電車で"),
        ("電　車　で　行　く", "電車で行く"),
        ("電 車で学校に行く", "電車で学校に行く"),
        ("電車 で 図 書 館 に 行き まし た 。", "電車で図書館に行きました。"),
        ("あ り が と う", "ありがとう"),
        ("テレ ビを見る", "テレビを見る"),
        ("漢 字 ( か ん じ ) を 書 く 。", "漢字を書く。"),
        ("病\n院", "病院"),
        ("悲\nしいです", "悲しいです"),
        ("病\n院へ行く", "病院へ行く"),
        ("昨日、病 \r\n院へ行った。", "昨日、病院へ行った。"),
        ("昨日は病院\nへ行った。", "昨日は病院へ行った。"),
        ("きれいな花\n火を見た。", "きれいな花火を見た。"),
        ("ご飯を食べ\nました", "ご飯を食べました"),
        ("私は明\n日大使館へ行きます。", "私は明日大使館へ行きます。"),
        ("病\n院\nへ\n行\nく\n。", "病院へ行く。"),
        ("社⻑は⻘空を⾒た。", "社長は青空を見た。"),
        ("ｶﾞﾗｽのｺｯﾌﾟ｡", "ガラスのコップ。"),
        ("\u202a病\u200b院\u200dへ\ufeff行\xadく&lrm;", "病院へ行く"),
        (unicodedata.normalize("NFD", "パンを食べる"), "パンを食べる"),
        ("※［＃「てへん＋劣」、第3水準1-84-77］ぐ", "挘ぐ"),
        ("※［＃「口＋七」、U+20B9F、12-3］る", "𠮟る"),
        ("※［＃「謎の字」、1-99-99］だ", "〓だ"),
    ],
)
def test_text_as_it_is_met_becomes_what_was_meant(met, meant):
    assert clean(met).text == meant


@pytest.mark.parametrize(
    "text",
    [
        "花\n火\n本\n屋\n日\n本\n人",
        "花 火 本 屋 大 学 生",
        "花　火　はし　気を付ける",
        "手 て\n紙 かみ\n家 いえ\nなる なる",
        "はな\t花\n火\tひ",
        "くさり\nたいいん\nものさし",
        "あ い う え お",
        "きょう は いい てんき です。",
        "わたしは がくせいです。 ここで はしを つかいます。",
        "今 日本にいる",
        "毎日 新聞を 読みます。",
        "きれいな花\n火を消して",
        "昨日は病\n\n院へ行った。",
        "今日は雨だ\n明日は晴れる\n元気ですか？",
        "果物（バナナ）と勉強（する）と彼（昨日会った人）",
        "これは《ひみつ》だ。",
        "花｜火",
        "花\n火",
        "学校\n任務完了\n不自然\n圧倒的勝利\n大丈夫",
    ],
)
def test_real_boundaries_and_brackets_stay(text):
    assert clean(text) == (text, 0)


def test_a_list_with_readings_keeps_its_words_apart():
    assert clean("花[はな] 火[ひ] 本[ほん] 屋根[やね]").text == "花 火 本 屋根"


@pytest.mark.parametrize("width", [9, 13, 20, 31])
def test_prose_is_the_same_at_any_page_width(width):
    text = STORY * 4
    assert clean("\n".join(text[start : start + width] for start in range(0, len(text), width))).text == text


def test_an_aozora_file_is_its_work_alone_and_so_are_two_in_a_row():
    work = ["猫の話", "山田花子", "一", "白い猫が縁側で一日眠っていた。"]
    assert clean(AOZORA).text.split() == work
    assert clean(AOZORA * 2).text.split() == work * 2


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("駅へ行く\n我去车站", "駅へ行く"),
        ("分かった。\n我知道了。", "分かった。"),
        ("いい天気だ\n今天天氣很好", "いい天気だ"),
        ("経済 经济", "経済"),
        ("本を読む。（看书）", "本を読む。（）"),
        ("这里的「ありがとう」是谢谢的意思\n雨だ", "雨だ"),
    ],
)
def test_a_chinese_translation_is_left_out(text, kept):
    cleaned = clean(text)
    assert (cleaned.text.strip(), cleaned.chinese_lines) == (kept, 1)


def test_japanese_with_a_simplified_character_is_not_chinese():
    assert clean("图书馆に行きます。").chinese_lines == 0
