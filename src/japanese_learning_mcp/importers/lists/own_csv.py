"""Reading back this program's own CSV export."""

from japanese_learning_mcp.exporters.csv import GUARDED, READ_BACK
from japanese_learning_mcp.importers.fields.entries import Unusable, make_entry
from japanese_learning_mcp.importers.parsed import Line, Parsed


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(GUARDED) else cell


def read_back(file: str, lines: list[Line], parsed: Parsed) -> None:
    parsed.mappings[file] = {column: column for column in READ_BACK}
    for line in lines:
        values = dict.fromkeys(READ_BACK, "") | dict(zip(READ_BACK, map(_unguarded, line.cells), strict=False))
        spellings, tags = values.pop("spellings").splitlines(), values.pop("tags").splitlines()
        try:
            entry = make_entry(file, line.number, values, "vocabulary", spellings, parsed)
        except Unusable as reason:
            parsed.skip(file, line, str(reason))
        else:
            entry.tags, entry.source = tags, values["source"]
            parsed.entries.append(entry)
