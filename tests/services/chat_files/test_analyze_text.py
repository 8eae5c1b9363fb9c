import pytest

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.models.passage import AnalyzeText
from japanese_learning_mcp.services.chat_files import analyze_text
from japanese_learning_mcp.services.chat_files.call import Call
from support import TOOLS

SPOKEN = ["電車で病院へ行きました", "部屋を片付けてください", "大丈夫", "明日は図書館で勉強するつもりです"]
SRT = """1
00:00:01,000 --> 00:00:02,000
{\\an8}（田中(たなか)）<i>電車で病院へ</i>行きました

2
00:00:03,000 --> 00:00:04,000 X1:10 X2:20
[扉の音]
<font color="#fff" face="明朝">先生：部屋を片付けてください</font>

3
0:00:05 --> 0:00:06
- 大丈夫
- 明日は図書館で勉強するつもりです
"""
VTT = """WEBVTT 題名

STYLE
::cue { font-family: "明朝" }

最初の場面
00:01.000 --> 00:02.000 line:90%
<v 田中>電車で<00:01.200>病院へ<00:01.500>行きました</v>

NOTE 翻訳者の注意
ここは難しい

次の場面
00:03.000 --> 00:04.000
&lrm;<c.japanese>部屋を<ruby>片<rt>かた</rt>付<rt>づ</rt></ruby>けてください</c>

00:05.000 --> 00:06.000
大丈夫

00:07.000 --> 00:08.000
明日は図書館で勉強するつもりです
"""
ASS_HEAD = """[Script Info]
Title: 秘密の題名

[V4+ Styles]
Style: JP,明朝,broken

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""
ASS = (
    ASS_HEAD
    + r"""Comment: 0,0:00:00.00,0:00:01.00,JP,,0,0,0,,翻訳者の注意です
Dialogue: 0,0:00:01.00,0:00:02.00,JP,田中,0,0,0,,{\fn明朝\k20}電{\k20}車で病院へ行きました{注意書き}
Dialogue: 1,0:00:01.00,0:00:02.00,JP,田中,0,0,0,,{\blur3}電車で病院へ行きました
Dialogue: 0,0:00:01.00,0:00:02.00,Rubi,,0,0,0,,でんしゃ
Dialogue: 0,0:00:01.00,0:00:02.00,Sign,,0,0,0,,立入禁止です
Dialogue: 0,0:00:03.00,0:00:04.00,JP,,0,0,0,,{\p1}m 0 0 l 9 9{\p0}部屋を片付けてください
Dialogue: 0,0:00:05.00,0:00:06.00,JP,,0,0,0,,大丈夫
Dialogue: 0,0:00:07.00,0:00:08.00,JP,,0,0,0,,明日は図書館で勉強するつもりです
"""
)
SHORT_ASS = "[Events]\nFormat: Start, End, Text\n" + "".join(
    f"Dialogue: 0:00:0{second}.00,0:00:09.00,{line}\n" for second, line in enumerate(SPOKEN)
)
ROLLING_VTT = "WEBVTT\n\n" + "".join(
    f"00:0{second}.000 --> 00:09.000\n{before}\n{line[0]}<00:00:0{second}.500><c>{line[1:]}</c>\n\n"
    for second, (before, line) in enumerate(zip([" ", *SPOKEN], SPOKEN, strict=False))
)
SIMPLIFIED = ["我坐电车去了医院", "收拾房屋", "放心", "明天打算在图书馆学习"]
TRADITIONAL = ["我坐電車去了醫院", "收拾房間", "沒事", "明天打算在圖書館學習"]


def srt_of(cues):
    return "".join(f"{n}\n00:00:{n % 60:02},000 --> 00:01:00,000\n{cue}\n\n" for n, cue in enumerate(cues, start=1))


def without_origin(result):
    return {key: value for key, value in result.items() if key not in ("path", "encoding", "chinese_lines")}


@pytest.fixture
def expected(tutor):
    tutor.save("電車", status="mastered")
    for word in ("病院", "片付ける", "先生", "注意"):
        tutor.save(word)
    result = tutor.analyze_text(text="\n\n".join(SPOKEN))
    assert [match["expression"] for match in result["matches"]] == ["病院", "片付ける"]
    unsaved = [word["expression"] for word in result["unsaved"]]
    assert unsaved == ["行く", "部屋", "大丈夫", "明日", "図書館", "勉強", "つもり"]
    assert result["coverage"] == 0.1
    return result


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\n".join(SPOKEN)),
        ("a.srt", SRT),
        ("a.VTT", VTT),
        ("a.ass", ASS),
        ("a.ssa", SHORT_ASS),
        ("rolling.vtt", ROLLING_VTT),
        ("srt.txt", SRT),
        ("hard-spaces.ass", ASS.replace(" ", "\xa0")),
        ("vtt.srt", VTT),
        ("double-spaced.srt", SRT.replace("\n", "\n\n")),
        ("no-blank-lines.srt", SRT.replace("\n\n", "\n")),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_only_what_is_spoken_counts(tutor, put, expected, name, text):
    path = put(f"Downloads/{name}", text)
    result = tutor.analyze_text(path=name)
    assert without_origin(result) == expected
    assert result["path"] == str(path.resolve())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932", "gb18030"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\r\r\n"], ids=["crlf", "cr", "crcrlf"])
def test_a_file_is_read_however_it_was_saved(tutor, put, expected, encoding, line_end):
    put("Downloads/a.vtt", VTT.replace("\n", line_end), encoding)
    assert without_origin(tutor.analyze_text(path="a.vtt")) == expected


@pytest.mark.parametrize("chinese", [SIMPLIFIED, TRADITIONAL], ids=["simplified", "traditional"])
@pytest.mark.parametrize("layout", ["below", "above", "styles", "one event"])
def test_the_chinese_of_bilingual_subtitles_is_left_out(tutor, put, expected, chinese, layout):
    pairs = list(zip(SPOKEN, chinese, strict=True))
    event = "Dialogue: 0,0:00:0{}.00,0:00:09.{},{},,0,0,0,,{}\n".format
    texts = {
        "below": srt_of(f"{ja}\n{zh}" for ja, zh in pairs),
        "above": srt_of(f"{zh}\n{ja}" for ja, zh in pairs),
        "styles": ASS_HEAD + "".join(event(n, 10, "A", ja) + event(n, 20, "B", zh) for n, (ja, zh) in enumerate(pairs)),
        "one event": ASS_HEAD + "".join(event(n, 10, "A", rf"{zh}\N{{\fs9}}{ja}") for n, (ja, zh) in enumerate(pairs)),
    }
    put("Downloads/both.txt", texts[layout])
    result = tutor.analyze_text(path="both.txt")
    assert without_origin(result) == expected
    assert result["chinese_lines"] == 4


def test_a_word_goes_on_within_a_cue_and_never_into_the_next(tutor, put):
    for word in ("病院", "花火", "電車"):
        tutor.save(word)
    tutor.save("〜わけではない", item_type="grammar")
    cues = ["昨日は病\n院へ行った", "きれいな花", "火を見た。", "これは電", "車で行く。", "嫌いなわけでは\nない"]
    put("Downloads/a.srt", srt_of(cues))
    assert [match["expression"] for match in tutor.analyze_text(path="a.srt")["matches"]] == ["病院", "〜わけではない"]


@pytest.mark.parametrize(
    "met",
    [
        "社長[しゃちょう]は 電車[でんしゃ]で 病院[びょういん]へ 行[い]って、 片[かた] 付[づ]けた。",
        "社⻑は電 車で病\n院へ行って、片《かた》付《づ》けた。",
    ],
)
def test_text_and_path_are_cleaned_alike(tutor, put, met):
    for word in ("社長", "電車", "病院", "片付ける"):
        tutor.save(word)
    meant = tutor.analyze_text(text="社長は電車で病院へ行って、片付けた。")
    assert meant["match_count"] == 4
    put("Documents/a.txt", met)
    assert tutor.analyze_text(text=met) == without_origin(tutor.analyze_text(path="a.txt")) == meant


def test_it_takes_text_or_path_and_only_reads(tutor, put, database):
    put("Downloads/a.srt", SRT)
    tutor.save("病院")
    before = database.read_bytes()
    assert tutor.refusal("analyze_text", text="猫", path="a.srt") == "Send either text or path, not both."
    assert "or else path" in tutor.refusal("analyze_text", text=" ")
    assert "Unknown argument" in tutor.refusal("analyze_text", path="a.srt", idempotency_key="k")
    assert tutor.analyze_text(text="", path="a.srt")["match_count"] == 1
    assert tutor.analyze_text(text="病院", path="")["match_count"] == 1
    assert TOOLS["analyze_text"].effect == "reads"
    assert database.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("Downloads/a.txt", "secret\n" * 5 + "ひみつ", "kana in a fifth of its lines"),
        ("Downloads/a.srt", srt_of(["secret"] * 5 + ["ひみつ"]), "kana in a fifth of its lines"),
        ("Downloads/b.srt", srt_of(["secret\n" * 5 + "ひみつ"]), "kana in a fifth of its lines"),
        ("Downloads/a.csv", "ひみつ", "Only files of these types"),
        ("Downloads/.hidden/a.txt", "ひみつ", "Hidden"),
        ("elsewhere/a.txt", "ひみつ", "outside the open folders"),
        ("Downloads/c.srt", "ひみつ", "no cues"),
        ("Downloads/d.srt", srt_of(["ひみつ"]) + "2\n00:00:0 --> oops\nひみつ", "line 6 is not a timing"),
        ("Downloads/a.ass", ASS_HEAD + "Dialogue: 0,0:00:01.00,ひみつ", "line 9 is not a whole Dialogue line"),
    ],
    ids=lambda value: value if value.isascii() and "\n" not in value else "",
)
def test_a_refusal_names_its_cause_and_shows_no_text(tutor, put, name, text, cause):
    message = tutor.refusal("analyze_text", path=str(put(name, text)))
    assert cause in message
    assert "secret" not in message
    assert "ひみつ" not in message


def test_the_files_folder_takes_any_japanese_and_is_all_that_a_remote_caller_has(tutor, put, database):
    own = put(database.parent / "files" / "kanji.txt", "病院\n電車\n")
    call = Call(tutor.memory, None, lambda: None, lambda *_: None, is_remote=True)
    assert analyze_text.run(call, AnalyzeText.parse({"path": own.name}))["unsaved_count"] == 2
    with pytest.raises(UserError, match="outside the open folders"):
        analyze_text.run(call, AnalyzeText.parse({"path": str(put("Downloads/a.srt", SRT))}))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no Japanese"),
        (srt_of(["Hello"]).encode(), "no Japanese"),
        (srt_of(SIMPLIFIED[::3]).encode(), "no Japanese"),
        ("我坐电车去了医院。明天打算在图书馆学习。".encode("gbk") * 9, "not Japanese"),
        ("猫\0がいる".encode(), "save it as UTF-8"),
    ],
    ids=["empty", "English", "Chinese", "GBK", "NUL"],
)
def test_a_file_without_readable_japanese_is_refused(tutor, put, database, data, cause):
    put(database.parent / "files" / "a.txt").write_bytes(data)
    assert cause in tutor.refusal("analyze_text", path="a.txt")


def test_damaged_characters_are_reported(tutor, put):
    put("Downloads/a.txt", "病\ufffdへ行きました。")
    assert "U+FFFD" in tutor.analyze_text(path="a.txt")["warning"]


def test_a_book_is_read_to_its_end_and_a_longer_one_is_refused_with_the_limits(tutor, put):
    tutor.save("病院")
    book = ("the line is ねこ\n" * 40_000)[:499_996] + "。病院だ"
    put("Downloads/book.txt", book.replace("\n", "\r\n") + "\r\n")
    assert tutor.analyze_text(path="book.txt")["match_count"] == 1
    put("Downloads/book.txt", book + "。")
    assert "500,001 characters. The limits are 500,000" in tutor.refusal("analyze_text", path="book.txt")
    put("Downloads/book.txt", "あ" * 4_000_000)
    assert "500,000 characters and 10 MB" in tutor.refusal("analyze_text", path="book.txt")


def test_a_timetable_does_not_make_a_diary_into_subtitles(tutor, put):
    put("Downloads/diary.txt", "病院へ行った。\n10:00 -> 11:00\n寝た。")
    assert [word["expression"] for word in tutor.analyze_text(path="diary.txt")["unsaved"]] == ["病院", "行く", "寝る"]


def test_a_thought_in_brackets_is_spoken_and_a_sound_is_not(tutor, put):
    cues = ["（電話の音）", "（お金がない）", "（猫だ…）", "♪～", "駅へ 去车站看看吧这里", "10:00→11:00に会う"]
    put("Downloads/a.srt", srt_of(cues))
    assert [word["expression"] for word in tutor.analyze_text(path="a.srt")["unsaved"]] == ["お金", "猫", "駅", "会う"]
