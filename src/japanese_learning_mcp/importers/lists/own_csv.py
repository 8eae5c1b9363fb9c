"""Reading back this program's own CSV export."""

from japanese_learning_mcp.exporters.csv import READ_BACK, unguarded
from japanese_learning_mcp.importers.fields.entries import Unusable, make_entry
from japanese_learning_mcp.importers.parsed import Line, Parsed


def read_back(file: str, lines: list[Line], parsed: Parsed) -> None:
    """Add an entry for each row below the header. Its columns are known, so nothing is guessed."""
    parsed.mappings[file] = {column: column for column in READ_BACK}
    for line in lines:
        values = {column: unguarded(line.cell(index)) for index, column in enumerate(READ_BACK)}
        spellings = values.pop("spellings").splitlines()
        tags = values.pop("tags").splitlines()
        try:
            entry = make_entry(file, line.number, values, "vocabulary", spellings, parsed)
        except Unusable as reason:
            parsed.skip(file, line, str(reason))
        else:
            entry.tags = tags
            entry.source = values["source"]
            parsed.entries.append(entry)
