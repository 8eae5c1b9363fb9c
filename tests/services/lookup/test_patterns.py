"""Grammar that opens inside a word, and words that only sound like grammar."""

from itertools import permutations

import pytest

from japanese_learning_mcp.services.lookup.gapped import PatternFinder


def surfaces(tutor, text):
    return [match["surface"] for match in tutor.analyze_text(text=text)["matches"]]


@pytest.mark.parametrize(
    ("pattern", "text", "surface"),
    [
        ("〜くない", "今日は寒くありません。", "寒くありません"),
        ("〜かった", "海は青かった。", "青かった"),
        ("〜ようと思う", "国へ帰ろうと思う。", "帰ろうと思う"),
        ("〜（よ）うとする", "窓を開けようとした。", "開けようとした"),
        ("〜ようが〜まいが", "雨が降ろうが降るまいが行く。", "降ろうが降るまいが"),
        ("〜まみれ", "泥まみれの靴。", "泥まみれ"),
        ("〜をもって", "以上をもって終わります。", "をもって"),
        ("〜を持って", "傘を持って出た。", "を持って"),
        ("〜ことができる", "泳ぐ事が出来る。", "事が出来る"),
        ("〜につき", "雨天につき中止。", "につき"),
        ("〜続ける", "彼は走りつづける。", "つづける"),
        ("〜そうだ（様態）", "雨が降りそうだ。", "そうだ"),
        ("〜と（条件）", "春になると暖かい。", "と"),
    ],
)
def test_a_pattern_is_found(tutor, pattern, text, surface):
    tutor.save(pattern, item_type="grammar")
    assert surfaces(tutor, text) == [surface]


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("〜ように", "帰ろうにも帰れない。"),
        ("〜かけの", "きっかけの一つだ。"),
        ("〜をもって", "傘を持って出た。"),
        ("〜にあって", "友達に会って話した。"),
        ("〜のに", "野に咲く花。"),
        ("〜ごとき", "五時に起きる。"),
        ("〜し", "勉強をします。"),
        ("〜につき", "駅につきました。"),
        ("〜続ける", "仕事を続ける。"),
        ("〜そうだ（伝聞）", "雨が降りそうだ。"),
        ("〜と（条件）", "犬と猫がいる。"),
    ],
)
def test_a_lookalike_is_not_the_pattern(tutor, pattern, text):
    tutor.save(pattern, item_type="grammar")
    assert surfaces(tutor, text) == []


def test_knowing_an_ending_is_not_knowing_its_word(tutor):
    tutor.save("〜くない", item_type="grammar", status="mastered")
    result = tutor.analyze_text(text="寒くない。")
    assert (result["mastered_count"], result["coverage"]) == (1, 0)
    assert [word["expression"] for word in result["unsaved"]] == ["寒い"]


def counted(tutor, text):
    return [(match["surface"], match["count"]) for match in tutor.analyze_text(text=text)["matches"]]


@pytest.mark.parametrize(
    ("pattern", "text", "found"),
    [
        ("〜ば〜ほど", "読めば読むほど。書けば書くほど。", [("ば読むほど", 2)]),
        ("〜ば〜ほど", "読めば分かる。山ほどある。", []),
        ("〜から〜まで", "駅からまで", []),
        ("〜から〜まで", "今日から、朝から晩まで、夜まで", [("から晩まで", 1)]),
        ("〜から〜まで", "駅から" + "犬と" * 9 + "猫まで", [("から" + "犬と" * 9 + "猫まで", 1)]),
        ("〜から〜まで", "駅から" + "犬と" * 10 + "まで", []),
        ("〜も〜も〜も", "犬も猫も鳥も馬もいる。", [("も猫も鳥も", 2)]),
        ("〜だけでなく〜も", "犬だけでなく猫も。鳥だけで馬も。", [("だけでなく猫も", 1)]),
        ("〜くても〜ない", "高くても、安くても買わない。", [("高くても、安くても買わない", 2)]),
        ("〜ては〜ない", "行かなくては話せない。寝ては話せない。", [("ては話せない", 1)]),
        ("八〜真宵", "八九寺真宵さんが来た。", []),
    ],
)
def test_a_gap_ends_at_the_nearest_part_within_reach_and_within_its_sentence(tutor, pattern, text, found):
    tutor.save(pattern, item_type="grammar")
    assert counted(tutor, text) == found


def test_spellings_that_start_at_one_place_count_once(tutor):
    tutor.save("〜から〜まで; 〜から〜までに; 〜より〜まで", item_type="grammar")
    assert counted(tutor, "朝から晩までに。駅より家まで。") == [("から晩まで", 2)]


def test_a_part_that_patterns_share_is_looked_for_once(tutor, monkeypatch):
    particles = ["は", "が", "を", "に"]
    for first, second in permutations(particles, 2):
        tutor.save(f"〜{first}〜{second}", item_type="grammar")
    searched = []
    search = PatternFinder._end_by_start_uncached

    def noted_search(finder, part):
        searched.append(part)
        return search(finder, part)

    monkeypatch.setattr(PatternFinder, "_end_by_start_uncached", noted_search)
    assert [count for _, count in counted(tutor, "私は犬が猫を家に入れた。" * 50)] == [50] * 6
    assert sorted(searched) == sorted(particles)
