"""What Aozora Bunko adds to a work: a legend, editors' notes and a colophon."""

import re

_LEGEND = re.compile(r"^-{10,}\s*【テキスト中に現れる記号について】.{0,5000}?^-{10,}$", re.M | re.S)
_COLOPHON = re.compile(r"^(?:底本[：:]|［＃本文終わり］)", re.M)
# Several works may stand in one file, so a colophon ends with its thanks if it has them.
_THANKS = re.compile("ボランティアの皆さんです。")
_LONGEST_COLOPHON = 5_000
_NOTE = "［＃(?:[^［］\n]|［[^［］\n]{0,200}］){0,400}］"
_NOTES = re.compile(_NOTE)
_RARE_CHARACTER = re.compile(f"※({_NOTE})")
_JIS_CODE = re.compile(r"(?<![\d-])([12])-(\d{1,2})-(\d{1,2})(?![\d-])")
_UNICODE = re.compile(r"U\+([2-9][0-9A-F]{3}|[23][0-9A-F]{4})\b")
_MISSING_CHARACTER = "〓"
_EUC_OFFSET = 0xA0


def without_notes(text: str) -> str:
    """The work alone, with its title and author. A rare character that a note describes takes the note's place."""
    text = _without_colophons(_LEGEND.sub("", text))
    text = _RARE_CHARACTER.sub(_described_character, text)
    return _NOTES.sub("", text)


def _without_colophons(text: str) -> str:
    kept = []
    position = 0
    for colophon in _COLOPHON.finditer(text):
        if colophon.start() < position:
            continue
        reach = colophon.start() + _LONGEST_COLOPHON
        thanks = _THANKS.search(text, colophon.start(), reach)
        if thanks or reach >= len(text):
            kept.append(text[position : colophon.start()])
            position = thanks.end() if thanks else len(text)
    return "".join(kept) + text[position:]


def _described_character(note: re.Match[str]) -> str:
    unicode = _UNICODE.search(note[1])
    if unicode:
        return chr(int(unicode[1], 16))
    code = _JIS_CODE.search(note[1])
    if code is None:
        return _MISSING_CHARACTER
    plane, row, cell = map(int, code.groups())
    try:
        prefix = b"\x8f" if plane == 2 else b""
        return (prefix + bytes((row + _EUC_OFFSET, cell + _EUC_OFFSET))).decode("euc_jis_2004")
    except ValueError:
        return _MISSING_CHARACTER
