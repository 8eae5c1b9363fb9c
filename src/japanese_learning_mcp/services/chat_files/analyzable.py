"""The files that `analyze_text` takes, and their text."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.importers import subtitles
from japanese_learning_mcp.importers.lists import text_file
from japanese_learning_mcp.importers.subtitles import Cue
from japanese_learning_mcp.japanese import chinese, clean_text, speech
from japanese_learning_mcp.japanese.clean_text import CleanText
from japanese_learning_mcp.japanese.normalize import count_kana, has_japanese
from japanese_learning_mcp.models.terms import FILE_PASSAGE_LIMIT

from . import kana_rows
from .guard import Readable

_SUFFIXES = (".txt", ".md", *subtitles.SUFFIXES)
# Subtitles are mostly times and tags, and may hold fonts.
_MOST_MEGABYTES = 10
_LIMITS = f"The limits are {FILE_PASSAGE_LIMIT:,} characters and {_MOST_MEGABYTES} MB. Split it into smaller files"
_SAVE_AS_UTF8 = "Ask the learner to save it as UTF-8"
_MOST_CHINESE_KANJI = 0.15
_DAMAGED = "The file holds damaged characters (U+FFFD), so some of its words may be missed or cut."


class FileText(NamedTuple):
    """What a file says in Japanese, with its readings and gaps still to be cleaned."""

    spoken: CleanText
    encoding: str
    warning: str | None


def read(path: Path) -> FileText:
    """The text of a file that the guard has passed, or of subtitles what is spoken."""
    _check_size(path)
    try:
        text, encoding = _decoded(path)
        spoken = _spoken(text, path.suffix.lower())
        _check_language(spoken.text, encoding)
    except UserError as error:
        raise UserError(f"{quote(path.name)} cannot be analysed: {error}.") from None
    return FileText(spoken, encoding, _DAMAGED if "\ufffd" in text else None)


def _check_size(path: Path) -> None:
    if not _is_small_enough(path, path.stat().st_size):
        raise UserError(f"{quote(path.name)} is too large to analyse. {_LIMITS}.")


def _is_small_enough(_: Path, size: int) -> bool:
    return size <= _MOST_MEGABYTES * 1_000_000


def _decoded(path: Path) -> text_file.TextFile:
    try:
        text, encoding = text_file.read_text(path, None)
    except UserError:
        # Its own message offers a flag that this tool does not have.
        raise UserError(
            f"it is damaged, mixes encodings, has too many lines or is not plain text. {_SAVE_AS_UTF8}"
        ) from None
    return text_file.TextFile(clean_text.with_plain_line_ends(text).replace("\xa0", " "), encoding)


def _spoken(text: str, suffix: str) -> CleanText:
    if subtitles.are_subtitles(text, suffix):
        cues = subtitles.read_cues(text)
        _check_length(sum(len(line) for cue in cues for line in cue.lines))
        return speech.spoken_japanese(_lines_of(cues))
    if suffix in subtitles.SUFFIXES:
        raise UserError("it has no cues of SRT, VTT or ASS. If it is plain text, give it the suffix .txt")
    _check_length(len(text.strip()))
    return CleanText(text, 0)


def _lines_of(cues: Sequence[Cue]) -> Iterator[speech.Line]:
    for number, cue in enumerate(cues):
        for line in cue.lines:
            yield speech.Line(line, (cue.start, cue.end), cue.style, number)


def _check_length(length: int) -> None:
    if length > FILE_PASSAGE_LIMIT:
        raise UserError(f"it has {length:,} characters. {_LIMITS}")


def _check_language(text: str, encoding: str) -> None:
    """A wrong guess at an old encoding gives no kana, or kana among Chinese characters."""
    if not encoding.startswith(("utf", "ascii")):
        with_kana = "".join(line for line in text.split() if 3 * count_kana(line) > len(line))
        if not kana_rows.kana_in(encoding).search(with_kana) or chinese.chinese_share(with_kana) > _MOST_CHINESE_KANJI:
            raise UserError(f"read as {encoding}, it is not Japanese. {_SAVE_AS_UTF8}, if it should be")
    if not has_japanese(text):
        raise UserError("it holds no Japanese text")


def _is_study_material(path: Path) -> bool:
    """Whether a fifth of its rows hold kana. Those of subtitles are the lines of their cues."""
    _check_size(path)
    try:
        text, encoding = _decoded(path)
        if kana_rows.is_run_together(path, encoding):
            return False
    except UserError:
        return False
    rows = text.split("\n")
    if subtitles.are_subtitles(text, path.suffix.lower()):
        try:
            rows = [line for cue in subtitles.read_cues(text) for line in cue.lines]
        except UserError:
            # Subtitles with a slip in them deserve the message that says where, which shows no text.
            return kana_rows.kana_in(encoding).search(text) is not None
    return kana_rows.are_enough(rows, kana_rows.kana_in(encoding))


ANALYZABLE = Readable(_SUFFIXES, _is_study_material, _is_small_enough, "has kana in a fifth of its lines")
