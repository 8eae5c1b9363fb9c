"""The cues of an SRT, VTT or ASS file, without their times, styles and drawings.

`pysubs2` parses them. It takes any line with two times for a timing, and any other for speech, so it is given only
the lines that belong to cues.
"""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from japanese_learning_mcp.errors import UserError

if TYPE_CHECKING:
    from pysubs2 import SSAEvent

SUFFIXES = (".srt", ".vtt", ".ass", ".ssa")

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,3}))?"
_TIMING = re.compile(rf"^[ \t]*{_TIME}[ \t]*-{{1,2}}>[ \t]*{_TIME}", re.M)
_LOOKS_LIKE_TIMING = re.compile(r"\W{0,3}\d{1,4}[:：][\d:：.,， ]{1,20}(?:-+>|(?<=\d{3}) ?→)")
_OPENING = re.compile(r"^\s?(?:WEBVTT|\[Script Info\]|\[Events\]|(?:\d+:\d+[:.,])[\d.,]+ ?--> ?\d)", re.M)
_OPENING_LENGTH = 500
_DIALOGUE = re.compile(r"^[ \t]*Dialogue:[^,\n]*,", re.M)
_NO_CUE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_INNER_TIME = re.compile(r"<\d[\d:.]{4,14}>")
_TIME_IN_SPEECH = re.compile(r"(?<=\d):(?=\d)")
_FIELDS = ["start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text"]
_FIELD_SYNONYMS = {"actor": "name"}
_OVERRIDE = re.compile(r"(\{[^{}]*\})")
_DRAWING_SCALE = re.compile(r"\\p(\d+)")
_TAG_BUT_RUBY = re.compile(r"</?(?!r(?:uby|tc?|p|b)\b)[a-zA-Z][^<>]*>")
_LINE_BREAK = re.compile(r"\\[Nn]|<br ?/?>")
_UNSPOKEN_STYLE = re.compile(
    r"(?<![a-z])(?:rub[iy]|furigana|signs?|staff|notes?|comments?)(?![a-z])|ルビ|注[释釋]", re.I
)


class Cue(NamedTuple):
    """What is shown at one time. Ruby tags and HTML's entities are still in its lines."""

    start: int
    end: int
    style: str
    lines: list[str]


def are_subtitles(text: str, suffix: str) -> bool:
    """They are often saved as .txt, and must then open as subtitles do: a diary may hold 10:00 -> 11:00 too."""
    if suffix not in SUFFIXES and not _OPENING.search(text.lstrip()[:_OPENING_LENGTH]):
        return False
    return bool(_DIALOGUE.search(text) or _TIMING.search(text))


def read_cues(text: str) -> list[Cue]:
    """The cues in the file's order. Lines end in `\\n`. An error names a line, and shows none of the text."""
    if _DIALOGUE.search(text):
        return _substation_cues(text.split("\n"))
    events = _events("\n".join(_as_subrip(text.split("\n"))), "srt")
    cues = [_cue_of(event) for event in events]
    if "<c>" in text and _INNER_TIME.search(text):
        return list(_without_rolled_lines(cues))
    return cues


def _events(text: str, format_name: str) -> list["SSAEvent"]:
    # Imported here so that only reading subtitles pays for it.
    from pysubs2 import SSAFile

    return SSAFile.from_string(text, format_name, keep_html_tags=True).events


def _as_subrip(lines: Sequence[str]) -> Iterator[str]:
    """Timings in one form, and speech. VTT's comments and the names of its cues are left out."""
    is_in_cue = False
    has_speech = False
    for index, line in enumerate(lines):
        timing = _TIMING.match(line)
        opens_a_block = index == 0 or not lines[index - 1].strip()
        if timing:
            is_in_cue = True
            has_speech = False
            yield f"{_subrip_time(timing.groups()[:4])} --> {_subrip_time(timing.groups()[4:])}"
        elif _LOOKS_LIKE_TIMING.match(line):
            raise UserError(f"line {index + 1} is not a timing such as 00:01:02,500 --> 00:01:04,000. Mend that line")
        elif opens_a_block and _NO_CUE.match(line):
            is_in_cue = False
        elif is_in_cue and line.strip():
            is_before_timing = index + 1 < len(lines) and _TIMING.match(lines[index + 1])
            if not (is_before_timing and opens_a_block and has_speech):
                has_speech = True
                yield _TIME_IN_SPEECH.sub("：", _INNER_TIME.sub("", line)).strip()


def _subrip_time(parts: Sequence[str | None]) -> str:
    hours, minutes, seconds, fraction = parts
    return f"{(hours or '0')[-2:]}:{minutes}:{seconds},{fraction or '0'}"


def _without_rolled_lines(cues: Sequence[Cue]) -> Iterator[Cue]:
    """YouTube's automatic captions show each line again in the next cues, as it moves up."""
    shown: set[str] = set()
    for cue in cues:
        yield cue._replace(lines=[line for line in cue.lines if line not in shown])
        shown = set(cue.lines)


def _substation_cues(lines: Sequence[str]) -> list[Cue]:
    cues = []
    layers: dict[tuple[int, int, str], tuple[int, str]] = {}
    for event in _events("\n".join(_dialogue_lines(lines)), "ass"):
        # Karaoke effects are generated, a syllable to a line.
        if event.effect == "fx" or _UNSPOKEN_STYLE.search(event.style):
            continue
        cue = _cue_of(event)
        layer = (event.layer, event.style)
        # An outline or a shadow is the same line again on another layer.
        if layers.setdefault((cue.start, cue.end, "".join(cue.lines)), layer) == layer:
            cues.append(cue)
    return cues


def _dialogue_lines(lines: Sequence[str]) -> Iterator[str]:
    """In the usual order of fields, which the library assumes whatever the file says."""
    names = ["layer", *_FIELDS]
    for number, line in enumerate(lines, start=1):
        kind, _, rest = line.strip().partition(":")
        if kind == "Format" and rest.lower().endswith("text"):
            names = [_FIELD_SYNONYMS.get(name, name) for name in rest.lower().replace(" ", "").split(",")]
        elif kind == "Dialogue":
            fields = dict(zip(names, rest.split(",", len(names) - 1), strict=False))
            start, end = (re.fullmatch(_TIME, fields.get(name, "").strip(" -")) for name in ("start", "end"))
            if not (start and end and "text" in fields):
                raise UserError(f"line {number} is not a whole Dialogue line, with its times and text. Mend that line")
            layer = fields.get("layer", "").strip()
            times = ",".join(_subrip_time(time.groups()).replace(",", ".") for time in (start, end))
            style = fields.get("style", "").strip()
            effect = fields.get("effect", "").strip()
            yield f"Dialogue: {layer[:9] if layer.isdecimal() else 0},{times},{style},,0,0,0,{effect},{fields['text']}"


def _cue_of(event: "SSAEvent") -> Cue:
    text = _LINE_BREAK.sub("\n", _without_overrides(event.text)).replace("\\h", " ")
    lines = [line.strip() for line in _TAG_BUT_RUBY.sub("", text).split("\n")]
    return Cue(event.start, event.end, event.style, list(filter(None, lines)))


def _without_overrides(text: str) -> str:
    """The library's own test for a drawing would also drop the words beside one."""
    kept = []
    is_drawing = False
    for part in _OVERRIDE.split(text):
        if _OVERRIDE.fullmatch(part):
            for scale in _DRAWING_SCALE.findall(part):
                is_drawing = scale.strip("0") != ""
        elif not is_drawing:
            kept.append(part)
    return "".join(kept)
