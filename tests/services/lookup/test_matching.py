import pytest

from support import vocabulary


def word(expression, reading=None):
    return vocabulary(expression, reading=reading)


@pytest.mark.parametrize(
    ("stored", "saved", "is_similar"),
    [
        (("見落とす", "みおとす"), ("見落す",), True),
        (("見落す",), ("見落とす",), True),
        (("分かる",), ("わかる",), True),
        (("わかる",), ("分かる",), True),
        (("掴む",), ("摑む",), True),
        (("コンピューター",), ("コンピュータ",), True),
        (("気を付ける",), ("気をつける",), True),
        (("見落とす",), ("見落とした",), True),
        (("勉強",), ("勉強する",), True),
        (("〜ざるを得ない",), ("〜ざるをえない",), True),
        (("〜ゆえ(に)",), ("〜ゆえに",), True),
        (("信ずる", "しんずる"), ("信じる", "しんじる"), True),
        (("経済", "けいざい"), ("经济", "けいざい"), True),
        (("图书馆",), ("図書館",), True),
        (("経済",), ("經濟",), True),
        (("制作", "せいさく"), ("製作", "せいさく"), False),
        (("会う", "あう"), ("遭う", "あう"), False),
        (("計る",), ("測る",), False),
        (("机",), ("機",), False),
        (("なんか",), ("軟化", "なんか"), False),
        (("上る", "のぼる"), ("上がる", "あがる"), False),
        (("開く",), ("開ける",), False),
    ],
)
def test_variants_are_offered_and_never_merged(tutor, stored, saved, is_similar):
    tutor.save(*stored)
    result = tutor.upsert_item(**word(*saved))
    assert result["action"] == "created"
    similar = [item["expression"] for item in result["similar"]]
    if is_similar:
        assert similar == [stored[0]]
    else:
        assert similar == []
