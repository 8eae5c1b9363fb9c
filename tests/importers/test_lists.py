import csv
import io
import unicodedata

import openpyxl
import pytest

from support import REAL_DATA, Refused, discrepancies, needs_real_data, stored_items, tutor_on

ROWS = [
    ("見落とす", "みおとす", "to overlook, to miss"),
    ("経済", "けいざい", "economy"),
    ("図書館", "としょかん", "library"),
]
CHINESE = [("見落とす", "みおとす", "看漏"), ("経済", "けいざい", "经济"), ("手紙", "てがみ", "信；书信")]


def lines(pattern, rows=ROWS):
    """A line for each row: {0}, {1} and {2} are its word, reading and meaning, and {n} is its number."""
    return "".join(pattern.format(*row, n=number) + "\n" for number, row in enumerate(rows, start=1))


@pytest.mark.parametrize(
    "text",
    [
        "expression,reading,meaning\n" + lines('{0},{1},"{2}"'),
        "WORD;Kana;English\r\n" + lines("{0};{1};{2}").replace("\n", "\r\n"),
        "意味\t読み\t単語\n" + lines("{2}\t{1}\t{0}"),
        "单词|假名|释义\n" + lines("{0}|{1}|{2}"),
        "sep=;\nKanji;Word;Meaning (English)\n" + lines("{0};{1};{2}"),
        "N1の単語リスト,,,\nExported,2026-01-05\n\nNo.,単語,読み,意味\n,,,\n" + lines('{n},{0},{1},"{2}"\n'),
        "生词,怎么念,什么意思\n" + lines('{0},{1},"{2}"'),
        "Spalte A,Spalte B,Spalte C\n" + lines('{0},{1},"{2}"'),
        "word,reading,meaning\n" + lines("{0},{1},{2}"),
        lines('{0},{1},"{2}"'),
        lines("{0},{1},{2}"),
        lines("{0}, {1}, {2}").replace("\n", "\r"),
        lines("{n}\t{1}\t{0}\t名詞\t{2}"),
        lines("{2}\t{0}\t{1}⓪"),
        lines("{0}，{1}，{2}"),
        "日本語の勉強\n" + lines("{0}\t{1}\t{2}"),
        "タンゴ\tヨミ\tイミ\n" + lines("{0}\t{1}\t{2}"),
        lines("{0}\t{1}\t{2}").replace(" ", "\xa0"),
        ("#separator:tab\n#html:false\n" + lines("{0}\t{1}\t{2}")).replace("\n", "\r"),
        lines("{0} {1} {2}"),
        lines("{n}. {0}　{1}　{2}"),
        lines("{0} - {1} - {2}"),
        lines("{0}【{1}】\t{2}"),
        lines("{1}【{0}】\t{2}"),
        lines("{0}（{1}）\t{2}"),
        lines("{0} ({1})\t{2}"),
        lines("{0}[{1}]\t{2}"),
        lines("{0} {1}\t{2}"),
        lines("{0}（{1}）：{2}"),
        lines("{0}\t【{1}】{2}"),
        unicodedata.normalize("NFD", lines("{0}\t{1}\t{2}")),
        "#separator:tab,,\n#html:false,,\n" + lines('{0},{1},"{2}"'),
        lines("{1} {0} {2}"),
        lines("- {0} ({1}): {2}"),
        lines("・{0}　{1}　{2}"),
        lines("{0}（{1}）⓪［名］{2}"),
        lines("{1}（{0}）〔名〕 {2}"),
        lines("{0}\t({1}) {2}"),
        lines("{0}\t{2} ({1})"),
        lines("{0}\t{1} 2\t{2}"),
        lines("{2} {0} {1}"),
        lines("{0}\t{1}\tGodan verb\t{2}"),
        lines('Favorites,135828{n},"{0}, {1}","{2}"'),
        "ことば,かんじ,いみ\n" + lines('{1},{0},"{2}"'),
        "だい１か,たんご,なまえ\n単語,読み,意味\n" + lines('{0},{1},"{2}"'),
        "#,Lemma,かな書き,Gloss 1\n" + lines('{n},{0},{1},"{2}"'),
        "単語\t読み\t意味\t\t単語\t読み\t意味\n" + "\t".join([*ROWS[0], "", *ROWS[2]]) + "\n" + "\t".join(ROWS[1]),
        "第3課\n" + lines("{0}\t{1}\t{2}") + "合計 3\n",
        "見落とす\tみおとす\tmiotosu\tto overlook, to miss\n経済\tけいざい\tkeizai\teconomy\n図書館\tとしょかん\ttoshokan\tlibrary\n",
    ],
)
def test_however_a_list_is_laid_out_it_gives_the_same_items(load, database, text):
    load(text)
    assert stored_items(database, "expression", "reading", "meaning_en") == ROWS
    assert set(stored_items(database, "item_type", "status", "source", "notes")) == {
        ("vocabulary", "backlog", "list.csv", None)
    }


@pytest.mark.parametrize(
    "text",
    ["单词,假名,释义\n" + lines("{0},{1},{2}", CHINESE), lines("{0},{1},{2}", CHINESE), lines("{2},{0},{1}", CHINESE)],
)
def test_a_chinese_list_in_gbk_fills_the_chinese_meaning(load, database, text):
    load(text, encoding="gbk")
    assert stored_items(database, "expression", "reading", "meaning_zh") == CHINESE


def test_a_meaning_goes_to_the_field_of_its_language(load, database):
    load(
        "単語,意味\n橋,bridge\n箸,筷子\n端,物のへりの部分\nテレビ,电视（テレビジョン的略称）\n昼食,lunch (昼ご飯 (ひるごはん))\n"
    )
    assert stored_items(database, "meaning_en", "meaning_zh", "meaning_ja") == [
        ("bridge", None, None),
        (None, "筷子", None),
        (None, None, "物のへりの部分"),
        (None, "电视（テレビジョン的略称）", None),
        ("lunch (昼ご飯 (ひるごはん))", None, None),
    ]


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("単語,たんご,word\n意味,いみ,meaning\n", [("単語", "たんご", "vocabulary"), ("意味", "いみ", "vocabulary")]),
        ("言葉,word\n橋,bridge\n", [("言葉", None, "vocabulary"), ("橋", None, "vocabulary")]),
        ("見落とす\nテレビ\n", [("見落とす", None, "vocabulary"), ("テレビ", None, "vocabulary")]),
        ("テレビ,电视\nパン,面包\n", [("テレビ", None, "vocabulary"), ("パン", None, "vocabulary")]),
        ("漢字,かな\n橋,はし\n,とても\n見る,みる\n", [("橋", "はし", "vocabulary"), ("とても", "とても", "vocabulary"), ("見る", "みる", "vocabulary")]),
        ("word,meaning\n高校[こうこう] 卒業[そつぎょう],x\n引[ひ]っ越[こ]し,y\n", [("高校卒業", "こうこうそつぎょう", "vocabulary"), ("引っ越し", "ひっこし", "vocabulary")]),
        ("word,meaning\n食(た)べる,eat\n下品(な),vulgar\n", [("食べる", "たべる", "vocabulary"), ("下品(な)", None, "vocabulary")]),
        ("見落とす\n看漏\n経済\n经济\n", [("見落とす", None, "vocabulary"), ("経済", None, "vocabulary")]),
        ("〜ものの,ものの,虽然\n", [("〜ものの", "ものの", "grammar")]),
        ("文法,意味\nにとって,for\n", [("にとって", None, "grammar")]),
        ("〜そうだ（伝聞）,听说\n〜ば〜ほど,越……越\n", [("〜そうだ（伝聞）", None, "grammar"), ("〜ば〜ほど", None, "grammar")]),
        ("漢字,音読み,訓読み,意味\n日,ニチ,ひ,sun\n橋,キョウ,はし,bridge\n", [("日", "ニチ、ひ", "kanji"), ("橋", "キョウ、はし", "kanji")]),
        ("日,ニチ,ひ,sun\n橋,キョウ,はし,bridge\n", [("日", "ニチ、ひ", "kanji"), ("橋", "キョウ、はし", "kanji")]),
        ("word,reading\n本,ほん\n橋,はし\n", [("本", "ほん", "vocabulary"), ("橋", "はし", "vocabulary")]),
    ],
)  # fmt: skip
def test_words_readings_and_types_are_told_apart(load, database, text, items):
    load(text)
    assert stored_items(database, "expression", "reading", "item_type") == items


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("Kanji,Kana,English\n橋,はし,a\n箸,はし,b\n端,はし,c\n-,これ,this\nN/A,それ,that\n×,ばつ,cross\n", [("橋", "はし", "a"), ("箸", "はし", "b"), ("端", "はし", "c"), ("これ", "これ", "this"), ("それ", "それ", "that"), ("×", "ばつ", "cross")]),
        ("word,reading,meaning\n橋,はし,a\n箸,はし,b\nテレビ,television①,TV\n", [("橋", "はし", "a"), ("箸", "はし", "b"), ("テレビ", None, "TV")]),
        ("假名,日文,English\nかぎ,鍵,key\nほん,本,book\nテレビ,television,TV\n", [("鍵", "かぎ", "key"), ("本", "ほん", "book"), ("テレビ", "テレビ", "TV")]),
        ("Word,Kanji,Meaning\nたべる,食べる,eat\nお茶,,tea\n", [("食べる", "たべる", "eat"), ("お茶", None, "tea")]),
        ("word,meaning\n親切[な],kind\n名[な],name\n風邪（をひく）,catch a cold\n電話,phone (をかける)\n", [("親切", None, "kind"), ("名", "な", "name"), ("風邪（をひく）", None, "catch a cold"), ("電話", None, "phone (をかける)")]),
        ("曖昧\tはっきりしないこと\n迅速\tすばやいこと\n懸念\tきがかり\n", [("曖昧", None, None), ("迅速", None, None), ("懸念", None, None)]),
        ("変える,かえる,a\n帰る,かえる,b\n返る,かえる,c\n蛙,かえる,d\n", [("変える", "かえる", "a"), ("帰る", "かえる", "b"), ("返る", "かえる", "c"), ("蛙", "かえる", "d")]),
        ("食べる, 喰べる\tたべる\teat\n", [("食べる", "たべる", "eat")]),
        ("食べる,taberu,eat\n学校,gakkou,school\n", [("食べる", None, "eat"), ("学校", None, "school")]),
        ("食べる,eat;学校,school;水,water", [("食べる", None, "eat"), ("学校", None, "school"), ("水", None, "water")]),
        ("Japanese,English,食べる,eat\nEnglish,Japanese,water,水\n", [("食べる", None, "eat"), ("水", None, "water")]),
        ("見る,see,飲む,drink\n橋,bridge,箸,chopsticks\n走る,run\n", [("見る", None, "see"), ("橋", None, "bridge"), ("走る", None, "run"), ("飲む", None, "drink"), ("箸", None, "chopsticks")]),
        ("見る,see,目で捉える,perceive\n飲む,drink,のどに流し込む,swallow\n走る,run,足で速く進む,go fast\n", [("見る", None, "see"), ("飲む", None, "drink"), ("走る", None, "run")]),
        ("見る,see,テレビを見る,watch TV\n飲む,drink,水を飲む,drink water\n走る,run,道を走る,run a road\n", [("見る", None, "see"), ("飲む", None, "drink"), ("走る", None, "run")]),
    ],
)  # fmt: skip
def test_fillers_hints_and_neighbours_do_not_become_words_or_readings(load, database, text, items):
    load(text)
    assert stored_items(database, "expression", "reading", "meaning_en") == items


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("grammar,meaning", [("そうだ (hearsay)", "I hear"), ("そうだ (appearance)", "looks like"), ("られる (passive)", "be done"), ("られる (potential)", "can")]),
        ("", [("高い (i-adj)", "tall"), ("長い (i-adj)", "tall"), ("大きい (i-adj)", "big"), ("広い (i-adj)", "big"), ("太い (i-adj)", "big")]),
        ("単語,意味", [("見る", "1. 目で捉える。\n2. 見物する。"), ("学校", "教育を行う所。 小学校・中学校など。"), ("猫", "小型の肉食動物。")]),
        ("", [("見る", "1. 目で捉える。\n2. 見物する。"), ("愛する", "①かわいがること。\n②愛する気持ち。")]),
        ("word,meaning", [("わたしは 学生 です。", "I am a student."), ("高校 卒業", "graduation"), ("ながら + V", "while")]),
        ("", [("高校 卒業", "graduation"), ("大学 入学", "enrolment")]),
        ("word,meaning", [("て", "て-form"), ("な", "な-adjective ending"), ("方", "person (かた), direction (ほう)")]),
        ("", [("て", "て-form"), ("方", "person (かた), direction (ほう)"), ("見る", "to see")]),
        ("word,meaning", [("数学Ⅱ", "maths 2"), ("数学Ⅲ", "maths 3"), ("Ⅰグループ", "group 1")]),
        ("", [("ありがとう", "谢谢\n感谢"), ("りんご", "苹果\n水果"), ("ねこ", "猫\n猫咪"), ("いぬ", "狗\n犬")]),
        ("", [("私", "I"), ("僕", "I"), ("俺", "I")]),
        ("", [("足す", "=1+1")]),
        ("", [("食べる", "to eat; to consume, devour; to live on, subsist")]),
    ],
)  # fmt: skip
def test_a_clean_list_is_stored_as_written(load, database, header, rows):
    text = io.StringIO()
    if header:
        text.write(header + "\n")
    csv.writer(text).writerows(rows)
    load(text.getvalue())
    stored = stored_items(database, "expression", "meaning_en", "meaning_zh", "meaning_ja", "reading", "example")
    assert [tuple(filter(None, item)) for item in stored] == rows


def test_named_columns_keep_what_their_names_say(load, database):
    load(
        "word,reading,English,Chinese,example\nCD,シーディー,disc,一种光盘。,CDを聞く。\n猫,ねこ,cat,一种动物。,猫がいる。\n"
    )
    assert stored_items(database, "expression", "meaning_zh") == [("CD", "一种光盘。"), ("猫", "一种动物。")]


def test_a_phrase_made_with_the_word_is_not_taken_for_it(load, database):
    load("猫,cat,黒い猫\n犬,dog,白い犬\n")
    assert stored_items(database, "expression", "meaning_en") == [("猫", "cat"), ("犬", "dog")]


def test_pitch_marks_do_not_hide_the_separator(load, database):
    load("猫⓪,a cat\n犬⓪,a dog\n山⓪,a hill\n川⓪,a river\n空⓪,the sky\n")
    assert stored_items(database, "meaning_en") == [("a cat",), ("a dog",), ("a hill",), ("a river",), ("the sky",)]


def test_numbers_that_may_be_the_meaning_are_named_as_left_out(load):
    report = load("一,いち,1\n百,ひゃく,100\n")
    assert "column 3" in report["warnings"][0]


def test_a_comma_in_a_chinese_meaning_is_not_the_separator(load, database):
    load("食べる 吃，食用\n見落とす 看漏，忽略\n")
    assert stored_items(database, "expression", "meaning_zh") == [("食べる", "吃，食用"), ("見落とす", "看漏，忽略")]


@pytest.mark.parametrize("header", ["", "Word,English,Example,Translation\n", "Word,Meaning,Example,English\n"])
def test_the_translation_of_an_example_is_not_the_words_meaning(load, database, header):
    load(header + "食べる,to eat,パンを食べる。,I eat bread.\n")
    with tutor_on(database) as tutor:
        stored = tutor.get_item(item_id="食べる")
    assert (stored["item"]["meaning_en"], stored["examples"][0]["translation"]) == ("to eat", "I eat bread.")


@pytest.mark.parametrize(("name", "level"), [("JLPT", "N1"), ("级别", "N1"), ("Level", "unknown")])
def test_a_bare_number_is_a_level_only_where_the_header_says_so(load, database, name, level):
    report = load(f"word,meaning,{name}\n大人,adult,1\n")
    assert stored_items(database, "jlpt_level") == [(level,)]
    assert bool(report["warnings"]) == (level == "unknown")


def test_a_column_that_is_left_out_is_named(load):
    assert "column reading" in load("word,reading,meaning\n見落とす,miotosu,to overlook\n")["warnings"][0]


def test_a_truly_ambiguous_list_names_the_map_to_pass(load, database):
    with pytest.raises(Refused, match="--map expression=1 or --map expression=2"):
        load("主人,丈夫\n大家,房主\n")
    assert load("主人,丈夫\n大家,房主\n", "--map", "expression=1")["mapping"] == {"expression": "1", "meaning": "2"}
    assert stored_items(database, "expression", "meaning_zh") == [("主人", "丈夫"), ("大家", "房主")]


@pytest.mark.parametrize("text", ["本,ほん,book\n～本,～ほん,counter\n", "～本,～ほん,counter\n本,ほん,book\n"])
def test_an_affix_gets_a_label_whichever_came_first(load, database, text):
    for line in text.splitlines():
        load("word,reading,meaning\n" + line)
    assert sorted(stored_items(database, "expression", "meaning_en")) == [("本", "book"), ("～本（接尾）", "counter")]
    assert load(text)["unchanged"] == 2


def test_further_spellings_resolve_and_conflicting_readings_become_homographs(load, database):
    assert load("word,reading,meaning\n在る; 有る,ある,to be\n空,そら,sky\n空,から,empty\n")["created"] == 3
    with tutor_on(database) as tutor:
        assert tutor.found("有る") == ["在る"]
        assert tutor.save("有る")["expression"] == "在る"
        assert tutor.item("空[から]")["meaning_en"] == "empty"


def test_an_import_fills_gaps_reports_conflicts_and_accounts_for_every_row(load, database, cli):
    with tutor_on(database) as tutor:
        tutor.save("橋", meaning_en="mine", status="mastered")
        tutor.save("箸", "はし", meaning_en="chopsticks", source="s")
    before = stored_items(database, "expression", "reading", "tags")
    text = f"word,reading,meaning,tags\n橋,はし,bridge,N3 N5\n箸,はし,chopsticks,\n端,はし,{'e' * 1500},\n,,orphan,\n??,はし,lost,\n"

    report = load(text)
    assert (report["rows"], report["created"], report["updated"], report["unchanged"]) == (5, 1, 1, 1)
    assert [row["row"] for row in report["skipped"]] == [5, 6]
    assert "clipped" in report["warnings"][0]
    [conflict] = report["conflicts"]
    assert (conflict["row"], conflict["stored"], conflict["incoming"]) == (2, "mine", "bridge")
    bridge = stored_items(database, "reading", "meaning_en", "status", "jlpt_level")[0]
    assert bridge == ("はし", "mine", "mastered", "N5")

    assert "change_id" not in load(text)
    cli("undo", report["change_id"])
    assert stored_items(database, "expression", "reading", "tags") == before
    assert discrepancies(database) == []


def test_undoing_one_list_keeps_the_words_that_another_also_holds(load, database, cli):
    first = load("猫,ねこ\n犬,いぬ\n", name="a.csv")
    load("猫,ねこ\n鳥,とり\n", name="b.csv")
    cli("undo", first["change_id"])
    assert stored_items(database, "expression") == [("猫",), ("鳥",)]


def test_flags_override_and_a_dry_run_saves_nothing(load, database):
    flags = ("--status", "mastered", "--item-type", "phrase", "--jlpt-level", "n2", "--tag", "mine")
    text = "word,level,example\n橋,N5,<b>橋</b>を渡る。\n"
    assert load(text, "--dry-run", *flags)["created"] == 1
    assert not database.exists()
    assert stored_items(database, "id") == []
    assert "change_id" not in load(text, "--dry-run")
    load(text, *flags)
    assert stored_items(database, "status", "item_type", "jlpt_level", "tags", "example") == [
        ("mastered", "phrase", "N2", ["mine"], "<b>橋</b>を渡る。")
    ]


def test_every_visible_sheet_of_a_workbook_is_read(tmp_path, cli, database):
    book = openpyxl.Workbook()
    book.active.append(["My list"])
    book.active.append([])
    book.active.append(["No", "単語", "読み", "意味"])
    for number, row in enumerate(ROWS):
        book.active.append([number, *row])
    book.create_sheet("文法").append(["〜ながら", "while"])
    book.create_sheet("About").append(["made in", 2026])
    book.create_sheet("目次").append([1, "かいもの", 58])
    book.create_sheet("Old").append(["橋", "bridge"])
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "list.xlsx")
    assert len(cli("import", tmp_path / "list.xlsx")["skipped"]) == 2
    assert stored_items(database, "expression", "reading", "meaning_en") == [*ROWS, ("〜ながら", None, "while")]
    assert cli("import", tmp_path / "list.xlsx", "--map", "expression=単語")["unchanged"] == 4
    with pytest.raises(Refused, match="expression=Wort names no column"):
        cli("import", tmp_path / "list.xlsx", "--map", "expression=Wort")


def test_a_workbook_that_understates_its_size_is_read_whole_and_formula_errors_are_empty(tmp_path, cli, database):
    book = openpyxl.Workbook()
    book.active.append(["橋", "はし", "bridge"])
    book.active.append(["箸", "はし", "#REF!"])
    book.active.calculate_dimension = lambda: "A1:A1"
    book.save(tmp_path / "list.xlsx")
    cli("import", tmp_path / "list.xlsx")
    assert stored_items(database, "expression", "meaning_en") == [("橋", "bridge"), ("箸", None)]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("単語,意味,タグ", "it repeats the header"),
        ("箸,chopsticks, sticks,food", "it has more cells than the header"),
        ("箸,chop\ufffdsticks,food", "it holds characters that were damaged"),
    ],
)
def test_a_row_that_cannot_be_trusted_is_skipped_with_its_reason(load, row, reason):
    report = load(f"単語,意味,タグ\n橋,bridge,town\n{row}\n")
    assert report["created"] == 1
    assert report["skipped"][0]["reason"].startswith(reason)


def test_between_tabs_an_open_quotation_mark_is_text(load, database):
    load('橋\t"bridge\n箸\tchopsticks\n')
    assert stored_items(database, "meaning_en") == [('"bridge',), ("chopsticks",)]


def test_a_status_column_is_used_and_a_tag_with_an_n_outranks_the_old_levels(load, database):
    load("word,status,tags\n橋,Mastered,JLPT_4 JLPT_N3\n箸,soon,JLPT_4\n")
    assert stored_items(database, "status", "jlpt_level") == [("mastered", "N3"), ("backlog", "N4")]


def test_a_row_keeps_its_first_hundred_tags(load, database):
    tags = [f"tag{number:03}" for number in range(101)]
    load("word,tags\n橋," + " ".join(tags))
    assert stored_items(database, "tags") == [(tags[:100],)]


@needs_real_data
def test_the_real_jlpt_lists_import_whole_and_only_once(cli, database):
    report = cli("import", REAL_DATA / "jlpt" / "n*.csv")
    assert (report["created"] + report["updated"] + report["unchanged"], report["skipped"]) == (8131, [])
    assert cli("import", REAL_DATA / "jlpt" / "n*.csv")["unchanged"] == 8131
    assert set(stored_items(database, "meaning_ja", "meaning_zh")) == {(None, None)}
    with tutor_on(database) as tutor:
        assert tutor.item("本[ほん]")["meaning_en"] == "book"
        assert tutor.item("会う")["jlpt_level"] == "N5"
