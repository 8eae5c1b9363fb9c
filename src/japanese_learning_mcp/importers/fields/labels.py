"""Cells that file a row rather than say something about its word: codes, word classes, levels and tags."""

import re
import unicodedata
from collections.abc import Iterable

from japanese_learning_mcp.models.terms import LEVELS

_CODE = re.compile(
    r"(?![=+@])[\d\W_⓪①-⑳]*|\d[\d\-/:.T Z+]*|.{0,12}\d{4}[-/]\d\d?[-/]\d[\d:. TZ]*|true|false"
    r"|https?://\S+|\S+\.(?:mp3|wav|ogg|jpe?g|png|gif|svg)"
    r"|.{0,12}第 ?[\d一二三四五六七八九十]+ ?(?:[課课章回週周]|[单單]元).{0,12}"
    r"|(?>[^\W\d]?(?:lesson|unit|chapter|ch|level|week|day|grade|[a-z])[ ._-]?\d+[\w().-]{0,6}[,; ]*)++",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(r"(?=.*\d)(?![=+@])[!-~]{6,}")
_WORD_CLASS = re.compile(
    r"(?=.*[^\W\d])(?>[\W\d]|[自他]|名|[動动]|形容?|副|[詞词]|[一五]段|サ[変变]|[いなイナ]形|接[続续]|感|助|代|[連连]体"
    r"|noun|verb|adjective|adverb|adj|adv|na|\b[nv]\b|\bi(?=\W+adj)|v[ti]\b"
    r"|(?:ichidan|godan|suru|irregular|irr|(?:in)?transitive|r?u)(?=\W+v))++",
    re.IGNORECASE,
)
_LEVEL_TAG = re.compile(r"(?:^|[^a-z0-9])(?:jlpt[\W_]*n?|n)([1-5])(?![0-9a-z])")
_TAG_SEPARATOR = re.compile("[,;，；、\n]")


def is_label(cell: str) -> bool:
    """A code, or a run of letters and digits that may be an id."""
    return is_code(cell) or bool(_IDENTIFIER.fullmatch(cell))


def is_code(cell: str) -> bool:
    """A number, date, link, lesson or word class."""
    return len(cell) < 200 and bool(_CODE.fullmatch(cell) or is_word_class(cell))


def is_word_class(text: str) -> bool:
    return len(text) < 30 and bool(_WORD_CLASS.fullmatch(text))


def names_a_level(cell: str) -> bool:
    """Whether it is a level, or a few tags with one among them."""
    return bool(re.fullmatch(r"[\w :-]{1,30}", cell)) and easiest_level([cell]) is not None


def level_in(cell: str) -> str | None:
    """The level in a cell that is known to hold one, where a bare 3 or 3級 is N3."""
    bare_number = re.fullmatch(r"([1-5])(?:\.0)?[級级]?", unicodedata.normalize("NFKC", cell))
    return f"N{bare_number[1]}" if bare_number else easiest_level([cell])


def easiest_level(tags: Iterable[str]) -> str | None:
    """From tags such as N3, JLPT::N3 or JLPT_3. One with an N is trusted first: the old test had other numbers."""
    with_n = []
    without_n = []
    for tag in tags:
        for found in _LEVEL_TAG.finditer(unicodedata.normalize("NFKC", tag).lower()):
            if "n" in found[0]:
                with_n.append(f"N{found[1]}")
            else:
                without_n.append(f"N{found[1]}")
    return min(with_n or without_n, key=LEVELS.index, default=None)


def tags_in(cell: str) -> list[str]:
    """Spaces part tags only where nothing else does."""
    if not _TAG_SEPARATOR.search(cell):
        return cell.split()
    return [" ".join(part.split()) for part in _TAG_SEPARATOR.split(cell) if part.strip()]
