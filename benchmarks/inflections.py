"""How many inflected forms `search_items` finds, and how often it takes one word for a form of another.

Run `python -m benchmarks.inflections TABLE [--words FOLDER]`. It measures whichever version `PYTHONPATH` names.
TABLE is Yomitan's `japanese-transforms.test.js`, or JSON whose `cases` each have a `term`, a `source` and `valid`.
"""

import argparse
import json
import random
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from japanese_learning_mcp.files import scratch_folder
from japanese_learning_mcp.importers.parsed import Entry, Options
from japanese_learning_mcp.importers.reading import read_files
from japanese_learning_mcp.japanese import dictionary
from japanese_learning_mcp.japanese.normalize import is_kana
from japanese_learning_mcp.models.arguments import SearchItems, UpsertItem
from japanese_learning_mcp.services import item_service
from japanese_learning_mcp.services.lookup.search import search_items
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.transfer import entries
from japanese_learning_mcp.store.txn import Txn

_AS_THE_WORD = ("expression", "reading", "form")
_GROUP_OR_CASE = re.compile(r"valid: (true|false)|term: '(.+?)',\s*source: '(.+?)'")
_TO_STEM = str.maketrans("うくぐすつぬぶむる", "いきぎしちにびみり")
_COMPOUND_SAMPLE = 3_000
_DICTIONARY_SAMPLE = 10_000


class Case(NamedTuple):
    word: str
    form: str


class Table(NamedTuple):
    valid: list[Case]
    invalid: list[Case]


def read_table(path: Path) -> Table:
    """Each pair once. A word is no form of itself, and a pair that is listed both ways is valid."""
    valid: dict[Case, None] = {}
    invalid: dict[Case, None] = {}
    for case, is_valid in _rows(path):
        if case.form != case.word:
            (valid if is_valid else invalid)[case] = None
    return Table(list(valid), [case for case in invalid if case not in valid])


def _rows(path: Path) -> Iterator[tuple[Case, bool]]:
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".json":
        for row in json.loads(text)["cases"]:
            yield Case(row["term"], row["source"]), row["valid"]
        return
    is_valid = True
    for validity, word, form in _GROUP_OR_CASE.findall(text):
        if validity:
            is_valid = validity == "true"
        else:
            yield Case(word, form), is_valid


@contextmanager
def _empty_memory() -> Iterator[Memory]:
    with scratch_folder() as folder, Memory(folder / "memory.db") as memory:
        yield memory


def _found(txn: Txn, query: str, matches: Sequence[str]) -> list[str]:
    items = search_items(txn, SearchItems(query=query, limit=100))["items"]
    return [item["expression"] for item in items if item["match"] in matches]


def found_cases(table: Table) -> set[Case]:
    """The cases whose form finds their word, in a memory of all the table's words."""
    cases = [*table.valid, *table.invalid]
    with _empty_memory() as memory:
        with memory.transaction("import", write=True) as txn:
            for word in dict.fromkeys(case.word for case in cases):
                item = UpsertItem(item_type="vocabulary", expression=word, reading=_reading_for(word))
                item_service.upsert_item(txn, item)
        with memory.transaction() as txn:
            return {case for case in cases if case.word in _found(txn, case.form, _AS_THE_WORD)}


def _reading_for(word: str) -> str | None:
    """With neither Sudachi nor a reading, any text with the word's kanji is its variant, which would count as a hit."""
    return None if dictionary.available() or is_kana(word) else "ふめい"


def _dictionary_words() -> set[str]:
    import sudachipy

    words = set()
    for entry in sudachipy.Dictionary(dict="core").entries():
        word = entry.surface()
        if is_kana(word[-1:]) and word == entry.dictionary_form():
            words.add(word)
    return words


def _sample(words: Iterable[str], size: int) -> list[str]:
    ordered = sorted(words)
    return random.Random(0).sample(ordered, min(size, len(ordered)))


def _verb_stems(words: Iterable[str]) -> Iterator[str]:
    for verb in words:
        if dictionary.conjugates_as(verb, {"ichidan"}):
            yield verb[:-1]
        elif dictionary.conjugates_as(verb, {"godan"}):
            yield verb[:-1] + verb[-1].translate(_TO_STEM)


def other_words(listed: Sequence[Entry]) -> dict[str, list[str]]:
    """Queries by kind. Each is a word in its own right or a form of one, so few should be a form of a listed word."""
    words = list(dict.fromkeys(entry.expression for entry in listed))
    readings = sorted({entry.fields.get("reading", "") for entry in listed} - {""})
    endings = [word for word in words if len(word) == 1 or dictionary.conjugates_as(word, {"ichidan", "godan"})]
    compounds = set()
    for stem in set(_verb_stems(words)):
        compounds.update(stem + word for word in endings if dictionary.is_dictionary_form(stem + word))
    unlisted = _sample(compounds.difference(words), _COMPOUND_SAMPLE)
    known = _dictionary_words()
    in_hiragana = {word for word in known if "ぁ" <= word[-1] <= "ゖ"}
    in_kana = [min(dictionary.likely_readings(word)) for word in unlisted]
    return {
        "listed words": words,
        "their readings": [reading for reading in readings if is_kana(reading)],
        "unlisted compounds that open with a listed verb": unlisted,
        "those in kana": in_kana,
        "the verbs among those, in the polite past": [stem + "ました" for stem in _verb_stems(unlisted)],
        "Sudachi's words that end in hiragana": _sample(in_hiragana, _DICTIONARY_SAMPLE),
        "Sudachi's words that end in katakana": _sample(known - in_hiragana, _DICTIONARY_SAMPLE),
    }


def _report_other_words(folder: Path, show: bool) -> None:
    parsed = read_files(sorted(folder.glob("*.csv")), Options())
    with _empty_memory() as memory:
        with memory.transaction("import", write=True) as txn:
            entries.save_entries(txn, parsed, entries.Overrides())
        with memory.transaction() as txn:
            for kind, queries in other_words(parsed.entries).items():
                pairs = [Case(word, query) for query in queries for word in _found(txn, query, ["form"])]
                print(f"{kind}: {len(pairs)} form matches for {len(queries)} queries")
                _show(pairs, show)


def _show(cases: Iterable[Case], show: bool) -> None:
    if show:
        for case in cases:
            print(f"  {case.form} {case.word}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--words", type=Path, help="a folder of CSV word lists, to count false matches against")
    parser.add_argument("--without-sudachi", action="store_true")
    parser.add_argument("--show", action="store_true", help="list each miss and each false match")
    arguments = parser.parse_args()
    if arguments.without_sudachi and arguments.words:
        parser.error("--words takes its queries from Sudachi")
    if arguments.without_sudachi:
        sys.modules["sudachipy"] = None
    table = read_table(arguments.table)
    found = found_cases(table)
    missed = [case for case in table.valid if case not in found]
    hits = len(table.valid) - len(missed)
    print(f"valid forms found: {hits} of {len(table.valid)} ({hits / len(table.valid):.1%})")
    _show(missed, arguments.show)
    accepted = [case for case in table.invalid if case in found]
    print(f"invalid forms found: {len(accepted)} of {len(table.invalid)}")
    _show(accepted, arguments.show)
    if arguments.words:
        _report_other_words(arguments.words, arguments.show)


if __name__ == "__main__":
    main()
