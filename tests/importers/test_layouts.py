"""Layouts that learners really use, each with the one right result. The lists are model-written."""

import json

import pytest

from support import stored_items

ANKI = "#separator:tab\n#html:true\n"
WORDS = [("鞄", "かばん", "书包"), ("傘", "かさ", "雨伞"), ("駅", "えき", "车站"), ("靴", "くつ", "鞋子"), ("池", "いけ", "池塘"), ("雲", "くも", "云彩")]  # fmt: skip
ENGLISH = [
    ("鞄", "かばん", "bag"),
    ("傘", "かさ", "umbrella"),
    ("駅", "えき", "station"),
    ("泳ぐ", "およぐ", "to swim"),
]


def lines(pattern, rows):
    return "".join(pattern.format(*row, n=number, half=number // 3 + 1) + "\n" for number, row in enumerate(rows, 1))


@pytest.fixture
def imported(load, database):
    """The filled values of each item, from an import that raised no doubt."""

    def import_and_list(text, *fields, name="list.txt"):
        assert load(text, name=name)["doubts"] == []
        fields = fields or ("expression", "reading", "meaning_en", "meaning_zh", "meaning_ja")
        return [tuple(filter(None, item)) for item in stored_items(database, *fields)]

    return import_and_list


@pytest.mark.parametrize(
    "text",
    [
        lines("{0},{1},{2},会L{n}", WORDS),
        lines('{0},{1},"読L{n}-II, 会L9(e)",{2}', WORDS),
        lines("{0}\t初级上{half}\t{1}\t{2}", WORDS * 2),
        lines("{0}\t{1}\t新版标准日本语\t{2}", WORDS),
        lines("{0}\t{1}\tdue@2026-01-0{n} 10:00\t{2}", WORDS),
        "kana,kanji,pos,desc,word\n" + lines("{1}@{n},{0},名,{2},!{0}({1})", WORDS),
        "語,發音,漢字、原文,中文意思\n" + lines("{1},{n},{0},{2}", WORDS),
        "word,reading,brief,explanation\n" + lines("{0},{1},,{2}", WORDS),
        ANKI + lines("{0}\t{1}\t{2}\t{0}[{1}]\t<b>{0}</b>が見えます。\t看得见{2}。", WORDS),
        ANKI + lines("{2}\t{0}\t{1}", WORDS),
        lines("{0}\t({1}{n}) 名 {2}", WORDS),
        lines("{0}（{1}）{n}：{2}", WORDS),
        lines("{0}（{1} ①） {2}", WORDS),
        lines("{0}（{1}）{2}", WORDS),
        "Word,Reading,MeaningZh,TranslationStatus,glossLang\n" + lines("{0},{1},{2},checked,zh", WORDS),
        lines("★{0},{1}○,{2}", WORDS),
        "slug,title,kana,meaningCn\n" + lines("{0}-{n},{0},{1},{2}", WORDS),
        lines("{0},{1},{2}", WORDS[:5]) + "雲（くも）：云彩\n",
        json.dumps([{"w": word, "r": kana, "z": gloss, "x": [{"h": [1, 2]}]} for word, kana, gloss in WORDS]),
        lines("{0}\t<div>{1}<br>{2}</div>", WORDS),
        lines("{n} {0}\t{1}\t{2}", WORDS),
        lines("{n} {0} {1} {2}", WORDS),
        lines("- {0}・{1}・{2}", WORDS),
        lines("{0}::{2} {1}", WORDS),
        lines("{0}（{1}） → {2}", WORDS),
        lines("あ    {0}    {1}    {2}", WORDS),
    ],
)
def test_what_only_files_a_row_stays_out_of_its_item(imported, text):
    assert imported(text) == WORDS


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("word,reading,meaning\n200 円,にひゃくえん,200 yen\n5 月,ごがつ,May\n6 月,ろくがつ,June\n2　つ,ふたつ,two\n", [("200 円", "にひゃくえん", "200 yen"), ("5 月", "ごがつ", "May"), ("6 月", "ろくがつ", "June"), ("2 つ", "ふたつ", "two")]),
        ("1 月,January\n2 月,February\n3 月,March\n", [("1 月", "January"), ("2 月", "February"), ("3 月", "March")]),
        ("猫 ねこ cat\n200 円 にひゃくえん 200 yen\n犬 いぬ dog\n", [("猫", "ねこ", "cat"), ("200 円", "にひゃくえん", "200 yen"), ("犬", "いぬ", "dog")]),
        (ANKI + "01\tお 姉[ねえ] さん\t[名]\t姐姐\n02\t泳[およ] ぎます\t[动1]\t游泳\n", [("お姉さん", "おねえさん", "姐姐"), ("泳ぎます", "およぎます", "游泳")]),
        ("1\t 父[ちち] は  毎晩[まいばん] 泳[およ] ぎます。\t爸爸每晚游泳。\n2\t<b>傘</b>をさします。<br>はい。\t打伞。<br>好。\n", [("父は毎晩泳ぎます。", "ちちはまいばんおよぎます。", "爸爸每晚游泳。"), ("傘をさします。 はい。", "打伞。\n好。")]),
        (ANKI + "かさ (傘)\tkasa\tumbrella\nメロン\tmeron\tmelon\nおよぐ (泳ぐ)\toyogu\tto swim\n", [("傘", "かさ", "umbrella"), ("メロン", "melon"), ("泳ぐ", "およぐ", "to swim")]),
        ("日文,假名,中文\n消し～,けしゴム,橡皮\n～語,ドイツご,德语\n洗濯～,せんたくする,洗衣服\n～本,いっぽん,根\n", [("消しゴム", "けしゴム", "橡皮"), ("ドイツ語", "ドイツご", "德语"), ("洗濯する", "せんたくする", "洗衣服"), ("～本", "いっぽん", "根")]),
        ("かさ,傘,雨伞\nえき,駅,车站\nビオラ/ヴィオラ,viola,中提琴\n", [("傘", "かさ", "雨伞"), ("駅", "えき", "车站"), ("ビオラ", "ビオラ/ヴィオラ", "中提琴")]),
        ("読み（よみ） reading\n沸く（わく） to boil, to grow hot\n", [("読み", "よみ", "reading"), ("沸く", "わく", "to boil, to grow hot")]),
        ("房間,部屋\n報紙,新聞\n老師,先生\n蔬菜,野菜\n時鐘,時計\n沒關係,大丈夫\n", [("部屋", "房間"), ("新聞", "報紙"), ("先生", "老師"), ("野菜", "蔬菜"), ("時計", "時鐘"), ("大丈夫", "沒關係")]),
        ("ワイン・グラス\nコーヒー・カップ\n", [("ワイン・グラス",), ("コーヒー・カップ",)]),
        ("はい、そうです。\nいいえ、違います。\n", [("はい、そうです。",), ("いいえ、違います。",)]),
        ("泳ぐ（およぐ）游泳\n日本（にほん）語\n歩く（あるく）走\n", [("泳ぐ", "およぐ", "游泳"), ("日本（にほん）語",), ("歩く", "あるく", "走")]),
        ("すごい (sugoi) - 厉害\n泳ぐ (oyogu) - 游泳\n学校 (gakko) - 学校\n", [("すごい", "厉害"), ("泳ぐ", "およぐ", "游泳"), ("学校", "学校")]),
        ("1. 傘 (kasa) umbrella\n2. お元気ですか (ogenki desu ka) How are you?\n", [("傘", "かさ", "umbrella"), ("お元気ですか", "おげんきですか", "How are you?")]),
        ("word,meaning\n傘 (kasa),umbrella\n駅（eki）,station\n泳ぐ (oyogu),to swim\n靴 (kutsu),shoes\n静か (na),quiet\n", [("傘", "かさ", "umbrella"), ("駅", "えき", "station"), ("泳ぐ", "およぐ", "to swim"), ("靴", "くつ", "shoes"), ("静か (na)", "quiet")]),
        ('Word,Translation\n"駅; えき",station\n"傘；かさ",umbrella\n', [("駅", "えき", "station"), ("傘", "かさ", "umbrella")]),
        ("どうも ありがとう[どうも ありがとう]\tthanks\nごめん（なさい）[ごめん（なさい）]\tsorry\n", [("どうも ありがとう", "どうも ありがとう", "thanks"), ("ごめん（なさい）", "ごめん（なさい）", "sorry")]),
        ("hiragana,kanji,english\nいきましょう。,行きましょう,Let's go.\nだいじょうぶです。,大丈夫です,I'm fine.\nどうぞ。,,Go ahead.\nかさ,傘,umbrella\n", [("行きましょう", "いきましょう。", "Let's go."), ("大丈夫です", "だいじょうぶです。", "I'm fine."), ("どうぞ。", "どうぞ。", "Go ahead."), ("傘", "かさ", "umbrella")]),
        ("word,kana,meaning\n傘,かさ,umbrella\n駅,えき,station\n,ビオラ; ヴィオラ,viola\n", [("傘", "かさ", "umbrella"), ("駅", "えき", "station"), ("ビオラ", "ビオラ; ヴィオラ", "viola")]),
        ("傘,umbrella,雨伞\n駅,station,车站\n", [("傘", "umbrella", "雨伞"), ("駅", "station", "车站")]),
        ("～ながら,动词ます形＋ながら,一边……一边……\n～ばかり,动词た形＋ばかり,刚刚……\n", [("～ながら", "一边……一边……"), ("～ばかり", "刚刚……")]),
    ],
)  # fmt: skip
def test_a_word_is_stored_as_the_learner_knows_it(imported, text, items):
    assert imported(text) == items


def test_a_remark_beside_the_meaning_is_a_note(imported):
    text = "鞄\tかばん\tbag\tseen in a drama\n傘\tかさ\tumbrella\t\n駅\tえき\tstation\task about it\n"
    assert imported(text, "meaning_en", "notes") == [
        ("bag", "seen in a drama"),
        ("umbrella",),
        ("station", "ask about it"),
    ]


def test_a_label_in_square_brackets_is_no_spelling_and_keeps_patterns_apart(imported):
    text = "idx,expression,shortexplain,explanation\n1,～て[原因],,表示原因\n2,～ために[原因],书面,由于\n3,～たり[并列],,列举动作\n"
    assert imported(text, "expression", "item_type", "meaning_zh") == [
        ("～て（原因）", "grammar", "表示原因"),
        ("～ために（原因）", "grammar", "由于"),
        ("～たり（并列）", "grammar", "列举动作"),
    ]


def test_two_columns_of_readings_make_a_kanji_list(imported):
    text = "1;海;sea;かい;うみ\n1;森;forest;しん;もり\n2;駅;station;えき;None\n2;話;talk;わ;はな.す\n"
    assert imported(text, "expression", "item_type", "reading") == [
        ("海", "kanji", "かい、うみ"),
        ("森", "kanji", "しん、もり"),
        ("駅", "kanji", "えき"),
        ("話", "kanji", "わ、はな.す"),
    ]


@pytest.mark.parametrize("header", ["", "hiragana,katakana,romaji\n"])
def test_a_chart_of_the_kana_gives_kana_items(imported, header):
    text = header + "か,カ,ka\nき,キ,ki\nく,ク,ku\nけ,ケ,ke\nきょ,キョ,kyo\n"
    assert imported(text, "expression", "item_type", "reading", "meaning_en")[::4] == [
        ("か", "kana", "ka"),
        ("きょ", "kana", "kyo"),
    ]


def test_a_chart_that_was_saved_as_words_is_not_doubled(load):
    chart = "か,ka\nき,ki\nく,ku\nけ,ke\nこ,ko\n"
    load(chart, "--item-type", "vocabulary")
    assert load(chart)["created"] == 0
    assert load(chart, "--item-type", "kana")["created"] == 5


def test_an_example_without_a_full_stop_keeps_its_translation_beside_a_second_script(imported, tutor):
    rows = [
        (*word, traditional) for word, traditional in zip(WORDS, "書包 雨傘 車站 鞋子 池塘 雲彩".split(), strict=True)
    ]
    pattern = "0a1b2c3d-{n}\t{0}\t⓪\t名\t{1}\t{2}\t{3}\t{0}が見えます\t{0}が 見[み]えます\t看得见{2}\t看得見{3}"
    items = imported(ANKI + lines(pattern, rows), "meaning_zh", "example")
    assert items == [(meaning, f"{word}が見えます") for word, _, meaning in WORDS]
    assert tutor.get_item(item_id="駅")["examples"][0]["translation"] == "看得见车站"


def test_a_language_code_in_a_header_is_heeded(imported, tutor):
    text = "pattern,meaning_jp,sense_en,example_jp,example_en\n〜あげく,さいごに,in the end,迷ったあげく、やめた。,In the end I gave up\n"
    assert imported(text, "meaning_en") == [("in the end",)]
    assert tutor.get_item(item_id="〜あげく")["examples"][0]["translation"] == "In the end I gave up"


def test_the_few_notes_of_a_long_list_are_kept(imported):
    rows = "".join(f"第{number}回,round {number},{'mine' if number == 2 else ''}\n" for number in range(1, 400))
    assert imported("word,meaning,notes\n" + rows, "notes")[1] == ("mine",)


def test_the_report_shows_columns_and_a_sample_from_across_the_file(load):
    report = load("単語,課,読み,意味\n" + lines("{0},{n},{1},{2}", WORDS), "--jlpt-level", "N5")
    assert [
        (column["number"], column["header"], column["values"], column["field"]) for column in report["columns"]
    ] == [
        (1, "単語", ["鞄", "傘", "駅"], "expression"),
        (2, "課", ["1", "2", "3"], None),
        (3, "読み", ["かばん", "かさ", "えき"], "reading"),
        (4, "意味", ["书包", "雨伞", "车站"], "meaning"),
    ]
    assert len(report["sample"]) == 5
    assert report["sample"][-1] == {"expression": "雲", "item_type": "vocabulary", "reading": "くも", "meaning_zh": "云彩", "jlpt_level": "N5"}  # fmt: skip


def test_an_odd_word_among_sound_ones_is_kept_and_named(load):
    report = load(lines("{0},{2}", WORDS) + "猫 see page four,猫\n")
    assert 'such as "猫 see page four" in row 7' in report["warnings"][0]


def test_a_map_can_leave_a_field_out(load, database):
    load(lines("{0}\t{1}\t{2}\tremark {n}!", ENGLISH), "--map", "notes=none", "--map", "reading=none")
    assert stored_items(database, "expression", "reading", "meaning_en", "notes")[0] == ("鞄", None, "bag", None)


@pytest.mark.parametrize("header", ["", "expression,reading,meaning\n"])
@pytest.mark.parametrize("reading", ["たんご", "たんご{n}"])
def test_a_long_number_after_a_word_does_not_keep_its_reading_from_fitting(imported, header, reading):
    rows = lines(f"単語{{n}},{reading},word {{n}}", [()] * 300)
    assert imported(header + rows)[-1] == ("単語300", "たんご", "word 300")


ROMANISED = [(*row, letters) for row, letters in zip(ENGLISH, ["kaban", "kasa", "eki", "oyogu"], strict=True)]


@pytest.mark.parametrize(
    "pattern",
    [
        "{0} ({1}, {3}) - {2}",
        "{0} ({1} / {3}): {2}",
        "{0} ({1}) {3} - {2}",
        "{0}\t{1} ({3})\t{2}",
        "{0}\t{1}\t{2} ({3})",
        "{0}\t{1}\t[{3}] {2}",
        "{0}\t{1}<br>{3}<br>{2}",
        "{0}　{1}　{3}　{2}",
        "- **{0}** ({1}): {2}",
        "{0} ({1}) - {2}",
        "{0}\t({1}) - {2}",
        "{0}【{1}】{2}",
        "{0}/{1} {2}",
        "{0}/{1}/{2}",
        "{2}——{0}（{1}）",
    ],
)
def test_romaji_and_marks_around_a_meaning_stay_out_of_it(imported, pattern):
    assert imported(lines(pattern, ROMANISED)) == ENGLISH


def test_a_meaning_may_open_with_the_word_that_english_borrowed(imported):
    rows = [*ENGLISH[:2], ("畳", "たたみ", "tatami mat"), ("寿司", "すし", "sushi")]
    assert imported(lines("{0},{1},{2}", rows)) == rows


def test_a_tilde_in_brackets_stands_for_the_kana_before_them(imported):
    text = "ドイツじん(～人),德国人\nかさ(傘),雨伞\nえき(駅),车站\n"
    assert imported(text)[0] == ("ドイツ人", "ドイツじん", "德国人")


@pytest.mark.parametrize("pattern", ["{0}【{1}】{2}", "{0}（{1}）{2}", "{0}/{1} {2}"])
@pytest.mark.parametrize("meaning", ["(flower) vase", "vase/pot/urn", "vase for 生け花"])
def test_a_meaning_keeps_its_own_brackets_slashes_and_kana(imported, pattern, meaning):
    rows = [*ENGLISH, ("花瓶", "かびん", meaning)]
    assert imported(lines(pattern, rows)) == rows


@pytest.mark.parametrize("count", [1, 2, 4])
def test_a_slash_before_the_reading_alone_does_not_cut_the_meanings(imported, count):
    rows = [(word, reading, f"{meaning}/thing/matter") for word, reading, meaning in ENGLISH[:count]]
    assert imported(lines("{0}/{1} {2}", rows)) == rows
