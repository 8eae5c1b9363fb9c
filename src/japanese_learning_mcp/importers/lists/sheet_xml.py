"""A sheet's XML without its empty rows, of which formatting can leave a million.

Parsing a row takes a hundred times as long as seeing that no text stands between its tags. XML whose rows cannot be told
apart by their tags alone is passed on as it is, so it is only slower.
"""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import IO, NamedTuple

from japanese_learning_mcp.errors import UserError

# Pasting values, or a trip through CSV, turns errors into text.
ERRORS_AS_TEXT = {"#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}

_LAST_ROW = 1 << 20
_CHUNK = 1 << 20
_LONGEST_ELEMENT = 1 << 22
_LONGEST_TAG = 200
_MOST_BLANK_STRINGS = 20
_ROWS_OPEN = re.compile(rb"<([\w.-]+:|)sheetData\s*>")
_STRINGS_OPEN = re.compile(rb"<([\w.-]+:|)sst(?:\s[^<>]*)?>")
# A comment, a DTD or CDATA, in which something could look like a tag.
_MAY_HIDE_TAGS = re.compile(rb"<!(?!\[CDATA\[[^<]*?\]\]>)")
_TEXT = re.compile(rb">(?!<[^!])\s*(?:[^<\s]|<!)")
_ROW_NUMBER = re.compile(rb"""[^<>]*?\sr\s*=\s*["'](\d{1,18})""")
# Without the name of its tag.
_EMPTY_ROW = b' r="%d"/>'
_MERGE = re.compile(rb"""mergeCell\s[^<>]*?ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']""")


class MergedCells(NamedTuple):
    first_column: str
    first_row: int
    last_row: int


class _Piece(NamedTuple):
    xml: bytes
    # That of its tags' namespace, such as `x:`. None unless the piece is whole elements of the kind asked for.
    prefix: bytes | None = None


class FilledRows:
    """The sheet as a file for a parser, which has to stop at the end of the rows."""

    def __init__(self, source: IO[bytes], blank_strings: Iterable[int]) -> None:
        self._pieces = filter(None, _without_empty_rows(source, blank_strings))

    def read(self, _size: int = -1, /) -> bytes:
        return next(self._pieces, b"")


def count_filled_rows(source: IO[bytes], blank_strings: Iterable[int]) -> Iterator[int]:
    """A number for each stretch of the sheet, so that the caller can stop early. Unusual XML is not counted."""
    for xml, prefix in _rows_as_shown(source, blank_strings):
        if prefix is not None:
            yield sum(1 for row in xml.split(b"<%brow" % prefix) if _TEXT.search(row))


def blank_strings_in(source: IO[bytes]) -> Iterator[int]:
    """The indexes of the shared strings that hold nothing."""
    index = 0
    for xml, prefix in _pieces(source, _STRINGS_OPEN, b"sst", b"si"):
        if prefix is not None:
            for string in xml.split(b"<%bsi" % prefix)[1:]:
                if not _TEXT.search(string):
                    yield index
                index += 1


def merged_cells(source: IO[bytes]) -> Iterator[MergedCells]:
    """Some may come twice. They stand below the rows, and openpyxl gives them only if it may hold the whole sheet."""
    overlap = b""
    while chunk := source.read(_CHUNK):
        xml = overlap + chunk
        if b"mergeCell" in xml:
            for letters, first_row, last_row in _MERGE.findall(xml):
                yield MergedCells(letters.decode(), int(first_row), int(last_row))
        overlap = xml[-_LONGEST_TAG:]


def check_row_number(number: int) -> None:
    """Refuse a row that no program could show."""
    if number > _LAST_ROW:
        raise UserError("the workbook is damaged: it has rows beyond Excel's last")


def _without_empty_rows(source: IO[bytes], blank_strings: Iterable[int]) -> Iterator[bytes]:
    """A row may leave its number to its place, so a run of empty rows becomes one that has the number of the last."""
    number = 0
    for xml, prefix in _rows_as_shown(source, blank_strings):
        if prefix is None:
            yield xml
            continue
        tag = b"<%brow" % prefix
        lead, *rows = xml.split(tag)
        kept = [lead]
        written = number
        for row in rows:
            previous = number
            stated = _ROW_NUMBER.match(row)
            number = int(stated[1]) if stated else previous + 1
            if _TEXT.search(row):
                if written != previous:
                    kept.append(_EMPTY_ROW % previous)
                kept.append(row)
                written = number
        if written != number:
            kept.append(_EMPTY_ROW % number)
        yield tag.join(kept)


def _rows_as_shown(source: IO[bytes], blank_strings: Iterable[int]) -> Iterator[_Piece]:
    """Without formulas, errors and blank strings, with which a column may be filled to its end."""
    errors = b"|".join(re.escape(error.encode()) for error in ERRORS_AS_TEXT)
    blanks = b"|".join(b"%d" % index for index in islice(blank_strings, _MOST_BLANK_STRINGS))
    for xml, prefix in _pieces(source, _ROWS_OPEN, b"sheetData", b"row"):
        if prefix is None:
            yield _Piece(xml)
            continue
        has_text = _TEXT.search(xml)
        if has_text:
            names = {b"prefix": re.escape(prefix), b"errors": errors, b"blanks": blanks}
            xml = re.sub(rb"<%(prefix)bf(?:\s[^<>]*)?>[^<]*</%(prefix)bf>" % names, b"", xml)
            xml = re.sub(rb"<%(prefix)bv>(?:%(errors)b)</%(prefix)bv>" % names, b"", xml)
            xml = re.sub(rb' t="s"><%(prefix)bv>(?:%(blanks)b)</%(prefix)bv>' % names, b">", xml)
            has_text = _TEXT.search(xml)
        yield _Piece(xml if has_text else _shortened(xml, prefix), prefix)


def _shortened(empty_rows: bytes, prefix: bytes) -> bytes:
    """The last stands for them all if it states its number."""
    _, tag, last = empty_rows.rpartition(b"<%brow" % prefix)
    return tag + last if _ROW_NUMBER.match(last) else empty_rows


def _pieces(source: IO[bytes], opening: re.Pattern[bytes], parent: bytes, child: bytes) -> Iterator[_Piece]:
    """All of the XML, cut between the children of one element."""
    pending = source.read(_LONGEST_ELEMENT)
    opened = opening.search(pending)
    if opened and not _MAY_HIDE_TAGS.search(pending, 0, opened.end()):
        prefix = opened[1]
        yield _Piece(pending[: opened.end()])
        pending = pending[opened.end() :]
        while len(pending) <= _LONGEST_ELEMENT:
            chunk = source.read(_CHUNK)
            pending += chunk
            end = pending.find(b"</" + prefix + parent)
            cut = end if end >= 0 else max(0, pending.rfind(b"<" + prefix + child))
            # One byte is found much faster than the pattern.
            if b"!" in pending and _MAY_HIDE_TAGS.search(pending, 0, cut):
                break
            yield _Piece(pending[:cut], prefix)
            pending = pending[cut:]
            if end >= 0 or not chunk:
                break
    yield _Piece(pending)
    yield from map(_Piece, iter(partial(source.read, _CHUNK), b""))
