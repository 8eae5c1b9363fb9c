"""Telling a space or line break inside a word from a real boundary.

A doubtful stretch is read without its gaps. A gap inside one of the words found is closed if that word is used as in a
sentence; in a list, 花 and 火 stay two words.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from . import dictionary, passage
from .dictionary import Token
from .normalize import FULL_WIDTH_KANA, KANJI, is_kana, kanji_in

LETTERS = KANJI + FULL_WIDTH_KANA
PUNCTUATION = re.compile("[。！？」]|[はがをにでてとも] ?、")
_HIRAGANA = re.compile("[ぁ-ゖ]")
NEVER_FIRST = frozenset("ぁぃぅぇぉゃゅょゎァィゥェォャュョッーン々")
# Kanji that are everyday words by themselves, as 電 and 院 are not. The dictionary lists them all as nouns.
_WORDS_OF_ONE_KANJI = frozenset(
    "私僕俺君彼何誰今朝昼夜晩春夏秋冬日月年時昔前後上下中外内右左横隣奥先北南東西人男女子親父母兄姉弟妹夫妻娘孫客王神"
    "手足目耳口鼻歯顔頭首肩腕指胸腹背腰髪体血声心命夢力山川海空星雨雪風雲火水氷土石砂岩島池森林木花草葉根実竹米肉魚卵"
    "塩酒茶犬猫鳥馬牛豚虫家店駅道橋町村国寺庭窓門壁床机箱紙本絵歌字話物色音光影金銀服靴傘鍵皿薬車船旅恋愛嘘赤青白黒"
)
_BOUND_KINDS = ("助詞", "助動詞", "接尾辞", "接頭辞")
_TELLING_WORD_LENGTH = 3
_KANA_IN_A_ROW = 5
_NEIGHBOURS = 2
# In characters: how near to a gap the punctuation of prose has to be.
REACH = 50


class Gap(NamedTuple):
    """The pieces on its sides, and the words on its sides when it is closed. If it cuts one, that is both of them."""

    left: str
    right: str
    before: Token
    after: Token
    position: int

    @property
    def cuts_a_word(self) -> bool:
        return self.before is self.after


class Stretch:
    """Pieces of text, read as one. Positions are those of the joined text."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self._pieces = pieces
        self._text = "".join(pieces)
        self._starts = list(accumulate(map(len, pieces), initial=0))
        self._token_at: list[Token | None] = [None] * (len(self._text) + 1)
        for token in dictionary.tokenize(self._text):
            self._token_at[token.start : token.end] = [token] * len(token.surface)
        self._piece_at = dict(zip(self._starts, pieces, strict=False))

    def gaps(self) -> Iterator[Gap | None]:
        """One for each pair of pieces. None is a place that the dictionary skipped."""
        for index, position in enumerate(self._starts[1:-1]):
            before = self._token_at[position - 1]
            after = self._token_at[position]
            left, right = self._pieces[index : index + 2]
            yield Gap(left, right, before, after, position) if before and after else None

    def is_prose_at(self, gap: Gap) -> bool:
        """Whether the text around it is punctuated, as lists, songs and most subtitles are not."""
        return PUNCTUATION.search(self._text, max(0, gap.position - REACH), gap.position + REACH) is not None

    def is_inside_a_word(self, gap: Gap, *, in_prose: bool) -> bool:
        """Whether the word that it cuts is meant, and not made by chance of two neighbours."""
        word = gap.before
        if gap.right[0] in NEVER_FIRST:
            return True
        cut = gap.position - word.start
        head = word.surface[:cut][-len(gap.left) :]
        tail = word.surface[cut:][: len(gap.right)]
        if not word.known or (spoils_a_neighbour(gap) and not self._mends_a_stray(word, head, tail)):
            return False
        if _HIRAGANA.match(head[-1]) and is_kana(word.surface):
            # Beginners' texts space their kana, and any two short words spell a third.
            may_be_cut = head == gap.left or tail == gap.right or bool(kanji_in(gap.left + gap.right))
            return may_be_cut and not (_is_listed(head) and _is_listed(tail))
        if not (_is_listed(head) and _is_listed(tail)):
            return True
        if in_prose:
            # 毎日 新聞を読む names no newspaper.
            return min(len(head), len(tail)) == 1 or not word.part_of_speech.is_proper_noun
        if self._is_used_in_a_sentence(word) or not (is_entry(gap.left) and is_entry(gap.right)):
            cuts_an_ending = word.part_of_speech.inflects and not kanji_in(tail)
            return cuts_an_ending or not (stands_alone(head) and stands_alone(tail))
        return word.part_of_speech.inflects and not stands_alone(tail)

    def _mends_a_stray(self, word: Token, head: str, tail: str) -> bool:
        """Whether it takes in a kanji that is no word, as 明 is in 明 日大使館へ, and leaves none beside it."""
        beside = [neighbour.surface for neighbour in self._neighbours(word)]
        if any(map(_is_one_kanji, beside)):
            return False
        return any(_is_one_kanji(part) and not stands_alone(part) for part in (head, tail))

    def _neighbours(self, word: Token) -> list[Token]:
        before = self._token_at[word.start - 1] if word.start else None
        return [token for token in (before, self._token_at[word.end]) if token]

    def _is_used_in_a_sentence(self, word: Token) -> bool:
        for neighbour in self._neighbours(word):
            if passage.is_function_word(neighbour):
                # The は of a next entry はし is no particle.
                piece = self._piece_at.get(neighbour.start, neighbour.surface)
                if piece == neighbour.surface or not is_entry(piece):
                    return True
        return False


def _is_one_kanji(text: str) -> bool:
    return len(text) == 1 and kanji_in(text) == text


def spoils_a_neighbour(gap: Gap) -> bool:
    """今 日本に would give 今日, at the cost of 日本."""
    word = gap.before
    last = words_of(gap.left)[-1:]
    first = words_of(gap.right)[:1]
    for rivals, room in ((last, gap.position - word.start), (first, word.end - gap.position)):
        for rival in rivals:
            is_telling = len(kanji_in(rival.surface)) > 1 or not kanji_in(word.surface)
            if is_telling and rival.known and len(rival.surface) > room and not rival.part_of_speech.is_personal_name:
                return True
    return False


@lru_cache(maxsize=4096)
def words_of(piece: str) -> list[Token]:
    return list(dictionary.tokenize(piece))


def _is_listed(fragment: str) -> bool:
    """Whether it can be read without the rest of its word."""
    if len(fragment) == 1:
        return bool(_HIRAGANA.match(fragment) or dictionary.entries_of(fragment))
    entries = dictionary.entries_of(fragment)
    return any(entry.part_of_speech.kind != "接頭辞" and not entry.part_of_speech.is_personal_name for entry in entries)


def stands_alone(fragment: str) -> bool:
    """Whether it is a word by itself."""
    if len(fragment) == 1:
        return fragment in _WORDS_OF_ONE_KANJI
    for entry in dictionary.entries_of(fragment):
        if entry.base == fragment and entry.part_of_speech.kind not in _BOUND_KINDS:
            return not entry.part_of_speech.is_personal_name
    return False


@lru_cache(maxsize=4096)
def is_entry(piece: str) -> bool:
    """Whether it could be a row of a word list, or a heading."""
    if PUNCTUATION.search(piece):
        return False
    for word in piece.split():
        # The dictionary takes a reading that it does not know for particles.
        is_one_word = len(word) == 1 or is_kana(word) or stands_alone(word)
        if not is_one_word and any(map(passage.is_function_word, words_of(word))):
            return False
    return True


def is_spelled_out(pieces: Sequence[str]) -> bool:
    """Whether it is a sentence with a gap after each character, and no list of kanji or kana."""
    if any(len(piece) > 1 and (is_kana(piece) or kanji_in(piece) == piece) for piece in pieces):
        return False
    text = "".join(pieces)
    if len(text) > 2 * len(pieces):
        return False
    if PUNCTUATION.search(text) or (kanji_in(text) and _HIRAGANA.search(text)):
        return True
    is_row_of_table = len(pieces) >= _KANA_IN_A_ROW and list(pieces) == sorted(pieces)
    if is_row_of_table or not is_kana(text):
        return False
    return any(word.known and len(word.surface) >= _TELLING_WORD_LENGTH for word in words_of(text))


def is_one_broken_word(pieces: Sequence[str]) -> bool:
    """As 病 and 院 are, with nothing around them."""
    word = "".join(pieces)
    if len(pieces) != 2 or not kanji_in(word) or all(map(stands_alone, pieces)):
        return False
    return dictionary.is_dictionary_form(word)


def false_by_shape(pieces: Sequence[str]) -> list[bool]:
    """Without the dictionary: each gap beside a kanji, in text that has punctuation."""
    is_prose = PUNCTUATION.search("".join(pieces)) is not None
    closed = []
    for index in range(1, len(pieces)):
        left = pieces[index - 1]
        right = pieces[index]
        is_beside_a_sentence = any(map(_HIRAGANA.search, pieces[index - 1 : index + _NEIGHBOURS]))
        closed.append(is_prose and is_beside_a_sentence and bool(kanji_in(left[-1] + right[0])))
    return closed


def joined(pieces: Sequence[str], gaps: Sequence[str], closed: Sequence[bool]) -> str:
    """The pieces with the gaps that stay open."""
    parts = [pieces[0]]
    for gap, is_closed, piece in zip(gaps, closed, pieces[1:], strict=True):
        parts.append(piece if is_closed else gap + piece)
    return "".join(parts)
