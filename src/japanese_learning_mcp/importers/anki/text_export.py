"""Anki's "Notes in Plain Text" export: `#` header lines, then fields with no names."""

import re

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.exporters import anki
from japanese_learning_mcp.importers.fields import cells
from japanese_learning_mcp.importers.lists import delimited
from japanese_learning_mcp.importers.parsed import Line, Options, Parsed, Table
from japanese_learning_mcp.japanese.normalize import has_japanese, is_kana

from . import notes as anki_notes
from . import own_notes
from .notes import Note

_HEADER = re.compile(
    r"#(separator|html|tags|columns|notetype|deck|if matches|(?:guid|notetype|deck|tags) column):([^\r\n]*)(?:\r\n|\r|\n|$)",
    re.IGNORECASE,
)
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|", "colon": ":"}
_SAMPLE_CHARACTERS = 100_000
_SPECIAL_COLUMNS = ("guid", "notetype", "deck", "tags")


def is_anki_text(text: str) -> bool:
    return _HEADER.match(text) is not None


def read_anki_text(file: str, text: str, options: Options, parsed: Parsed) -> None:
    settings, position, line_count = {}, 0, 0
    while header := _HEADER.match(text, position):
        # A spreadsheet pads these lines with empty cells.
        settings[header[1].lower()] = header[2].rstrip("\t,;") or header[2][:1]
        position, line_count = header.end(), line_count + 1
    separator = _separator(settings.get("separator", ""), text[position : position + _SAMPLE_CHARACTERS])
    places = {name: _column_number(settings, name) - 1 for name in _SPECIAL_COLUMNS if f"{name} column" in settings}
    notes: dict[str, list[Note]] = {}
    for line in delimited.read_lines(text[position:], separator, line_count + 1):
        special = {name: line.cells[index] for name, index in places.items() if index < len(line.cells)}
        fields = Line(line.number, [cell for index, cell in enumerate(line.cells) if index not in places.values()])
        tags = [*settings.get("tags", "").split(), *special.get("tags", "").split()]
        note = Note(fields, special.get("deck") or settings.get("deck", "").strip() or None, tags)
        is_ours = special.get("guid", "").startswith(anki.GUID_PREFIX)
        shape = "notes" if "columns" in settings or options.columns else _shape(fields.cells)
        notes.setdefault(anki.GUID_PREFIX if is_ours else special.get("notetype") or shape, []).append(note)
    names = settings["columns"].split(separator or "\t") if "columns" in settings else []
    names = [name for index, name in enumerate(names) if index not in places.values()]
    has_html = settings.get("html", "").strip().lower() == "true"
    for kind, group in anki_notes.in_chosen_deck(file, notes, options.deck, parsed).items():
        if kind == anki.GUID_PREFIX and has_html:
            own_notes.read_back(file, group, parsed)
            continue
        table = Table(file, f"{file}: {kind}", names or None, [], from_anki=True, has_html=has_html)
        anki_notes.read_notes(table, group, options, parsed)
    parsed.entries.sort(key=lambda entry: entry.row)


def _separator(setting: str, body: str) -> str | None:
    """A spreadsheet that saves the file with its own separator leaves the line that names the old one."""
    declared = _SEPARATORS.get(setting.strip().lower()) or setting[:1] or None
    if declared is None or declared in body:
        return declared
    in_every_line = [each for each in ",;" if all(each in line for line in body.splitlines()[:2])]
    return max(in_every_line, key=body.count, default=declared)


def _column_number(settings: dict[str, str], name: str) -> int:
    number = re.match(r"\s*([1-9][0-9]{0,2})\b", settings[f"{name} column"])
    if not number:
        raise UserError(f'its "#{name} column" line gives no column number')
    return int(number[1])


def _shape(fields: list[str]) -> str:
    """Without the note type, notes whose first two fields look alike are taken to share one."""

    def kind(cell: str) -> str:
        if not has_japanese(cell):
            return "number" if cell.isdigit() else "latin" if cell else "empty"
        if "{{c" in cell:
            return "cloze"
        return "sentence" if cells.is_sentence(cell) else "word"

    first, second = [*fields, "", ""][:2]
    return f"{kind(first)}, {'kana' if is_kana(second) else kind(second)}"
