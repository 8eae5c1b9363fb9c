"""The lines of Anki's text format that are not notes: `#name:value` settings, and comments."""

import re
from typing import NamedTuple

_NAMES = "separator|html|tags|columns|notetype|deck|if matches|match scope|(?:guid|notetype|deck|tags) column"
_SETTING = re.compile(rf"#\s*({_NAMES})\s*:(.*)", re.IGNORECASE)
# Without the space that the title of a word list has, as in `# Tags: lesson 1`.
_SURE_SETTING = re.compile(rf"#({_NAMES})\s*:", re.IGNORECASE)
# Before there were settings, the first line could give tags.
_OLD_TAGS = "tags:"
_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|$)")
# A GUID may begin with `#`, and not every version of Anki has quoted it then.
_GUID_AND_MORE = re.compile(r"#[!#-~]{8,9}\t[^\t\r\n]")


class Export(NamedTuple):
    """A file split into its settings and the text below them."""

    settings: dict[str, str]
    body: str
    first_line: int


def is_anki_text(text: str) -> bool:
    """Whether one of Anki's settings stands among the lines that it opens with."""
    return any(_SURE_SETTING.match(line[1]) for line in _opening_lines(text))


def split(text: str) -> Export:
    settings = {}
    lines = _opening_lines(text)
    for line in lines:
        if line[1].startswith(_OLD_TAGS):
            settings["tags"] = line[1].removeprefix(_OLD_TAGS)
        elif setting := _SETTING.match(line[1]):
            name, value = setting.groups()
            # A spreadsheet pads these lines with empty cells. If nothing else is there, the value is that separator.
            settings[name.lower()] = value.rstrip("\t,;") or value[:1]
    end = lines[-1].end() if lines else 0
    return Export(settings, text[end:], len(lines) + 1)


def without_comments(body: str, separator: str) -> str:
    """Their lines are left empty, so that rows keep their numbers. A line inside a quoted field is no comment."""
    if "\n#" not in body:
        return body
    quoted_field = rf'(?:^|(?<={re.escape(separator)}))"(?>[^"]++|"")*+"'
    comment = rf"^(?!{_GUID_AND_MORE.pattern})#[^\r\n]*"
    return re.sub(f"({quoted_field})|{comment}", r"\1", body, flags=re.MULTILINE)


def _opening_lines(text: str) -> list[re.Match[str]]:
    lines: list[re.Match[str]] = []
    for line in _LINE.finditer(text):
        gives_tags = not lines and line[1].startswith(_OLD_TAGS)
        if not (gives_tags or _is_no_note(line[1])):
            break
        lines.append(line)
    return lines


def _is_no_note(line: str) -> bool:
    if _SETTING.match(line) or not line.strip():
        return True
    return line.startswith("#") and not _GUID_AND_MORE.match(line)
