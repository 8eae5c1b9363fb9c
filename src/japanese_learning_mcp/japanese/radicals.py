"""Radicals that stand for kanji. A PDF's font draws both with one glyph, so copied text often holds the radical."""

import unicodedata

_KANGXI_RADICALS = range(0x2F00, 0x2FD6)
# NFKC turns a Kangxi radical into the kanji as the Kangxi dictionary prints it, which Japan has since replaced.
_PRESENT_FORMS = {"戶": "戸", "靑": "青", "麥": "麦", "黃": "黄", "黑": "黒", "齊": "斉", "齒": "歯", "龜": "亀"}
# The CJK Radicals Supplement, of which NFKC folds only two. Each is followed by its kanji.
_SUPPLEMENT = (
    "⺁厂 ⺂乛 ⺃乚 ⺄乙 ⺅亻 ⺆冂 ⺇几 ⺈刀 ⺉刂 ⺊卜 ⺋㔾 ⺌小 ⺍小 ⺎兀 ⺏尣 ⺐尢 ⺑尣 ⺒巳 ⺓幺 "
    "⺔彑 ⺕彐 ⺖忄 ⺗㣺 ⺘扌 ⺙攵 ⺛旡 ⺜日 ⺝月 ⺞歺 ⺟母 ⺠民 ⺡氵 ⺢氺 ⺣灬 ⺤爫 ⺥爫 ⺦丬 ⺧牛 "
    "⺨犭 ⺩王 ⺪疋 ⺫罒 ⺬示 ⺭礻 ⺮竹 ⺯糸 ⺰糸 ⺱罓 ⺲罒 ⺳㓁 ⺴㓁 ⺵网 ⺶羊 ⺷羊 ⺸羊 ⺹耂 ⺺肀 "
    "⺻聿 ⺼月 ⺽臼 ⺾艹 ⺿艹 ⻀艹 ⻁虎 ⻂衤 ⻃覀 ⻄西 ⻅見 ⻆角 ⻇角 ⻈言 ⻉貝 ⻊足 ⻋車 ⻌辶 ⻍辶 "
    "⻎辶 ⻏阝 ⻐金 ⻑長 ⻒長 ⻓長 ⻔門 ⻕阜 ⻖阝 ⻗雨 ⻘青 ⻙韋 ⻚頁 ⻛風 ⻜飛 ⻝食 ⻞食 ⻟食 ⻠食 "
    "⻡首 ⻢馬 ⻣骨 ⻤鬼 ⻥魚 ⻦鳥 ⻧鹵 ⻨麦 ⻩黄 ⻪黽 ⻫斉 ⻬斉 ⻭歯 ⻮歯 ⻯竜 ⻰竜 ⻱亀 ⻲亀 ⻳亀"
)


def _kanji_by_radical() -> dict[int, str]:
    table = {ord(pair[0]): pair[1] for pair in _SUPPLEMENT.split()}
    for code in _KANGXI_RADICALS:
        kanji = unicodedata.normalize("NFKC", chr(code))
        table[code] = _PRESENT_FORMS.get(kanji, kanji)
    return table


_TO_KANJI = _kanji_by_radical()


def plain_radicals(text: str) -> str:
    """The text with each radical as the Japanese kanji that it looks like, character for character.

    Call it before NFKC, which would leave 黑 and 戶 where 黒 and 戸 were meant.
    """
    return text.translate(_TO_KANJI)
