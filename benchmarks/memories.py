"""Realistic memories and Anki packages: real words, with years of synthetic reviews, mistakes and sessions."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from japanese_learning_mcp.clock import DAY, iso, system_clock
from japanese_learning_mcp.files import copy_file, scratch_folder
from japanese_learning_mcp.importers.parsed import AnkiReview, Entry, Options, Parsed
from japanese_learning_mcp.importers.reading import read_files
from japanese_learning_mcp.japanese.normalize import is_kana, kanji_in, normalize_expression
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.transfer import entries

from . import anki_files
from .rpc import OUR_SERVER, Server, our_variables

_REVIEWS_PER_ITEM = 10
_ITEMS_PER_SESSION = 50
_MISTAKES_PER_SESSION = 10
_DAYS_IN_A_PACKAGE = 1_000
_SHARE_OF_LEECHES = 0.03
_USUAL_SCORES = (1, 1, 3, 4, 4, 4, 5)
_LEECH_SCORES = (1, 1, 1, 1, 1, 1, 3)
_BUTTON_BY_SCORE = {1: 1, 3: 2, 4: 3, 5: 4}
_SKILLS = list(Counter(recognition=5, recall=3, usage=2, speaking=1, listening=1).elements())
_PROBLEMS = ("particle", "confusion", "conjugation", "collocation", "register", "native_interference")
_STATUS_BY_LAST_DIGIT = {0: "mastered", 1: "backlog"}


class Word(NamedTuple):
    expression: str
    reading: str
    meaning: str
    level: str | None


def words_from(folder: Path, count: int) -> list[Word]:
    """The folder's words, then compounds of two of them until there are enough."""
    words: dict[str, Word] = {}
    for entry in read_files(sorted(folder.glob("*.csv")), Options()).entries:
        word = Word(entry.expression, entry.fields.get("reading", ""), _meaning_of(entry), entry.jlpt_level)
        words.setdefault(normalize_expression(word.expression), word)
    nouns = [word for word in words.values() if kanji_in(word.expression) == word.expression and is_kana(word.reading)]
    chance = random.Random(0)
    while len(words) < count:
        compound = _compound(*chance.sample(nouns, 2))
        words.setdefault(compound.expression, compound)
    return list(islice(words.values(), count))


def _meaning_of(entry: Entry) -> str:
    for name, text in entry.fields.items():
        if name.startswith("meaning"):
            return text
    return ""


def _compound(first: Word, second: Word) -> Word:
    return Word(
        expression=first.expression + second.expression,
        reading=first.reading + second.reading,
        meaning=f"{first.meaning}; {second.meaning}",
        level=first.level,
    )


def _history(chance: random.Random, card: int, now: int, days: int) -> list[AnkiReview]:
    """About a fifth of the items come out overdue."""
    last = now - chance.randrange(DAY, min(days, 60) * DAY)
    earlier = sorted(chance.randrange(now - days * DAY, last) for _ in range(_REVIEWS_PER_ITEM - 1))
    scores = _USUAL_SCORES if chance.random() < 1 - _SHARE_OF_LEECHES else _LEECH_SCORES
    reviews = []
    for at in (*earlier, last):
        review = AnkiReview(
            anki_id=at * 1000 + card % 1000,
            card=card,
            review_type=chance.choice(_SKILLS),
            score=chance.choice(scores),
            interval_seconds=chance.randrange(1, 150) * DAY,
            response_time_ms=4000,
        )
        reviews.append(review)
    return reviews


def build(database: Path, words: Sequence[Word], days: int) -> None:
    """A learner who has studied `words` for that many days, and has an exam ahead."""
    chance = random.Random(1)
    now = system_clock()
    # Elsewhere, so that neither the server's daily backup nor a half-built file is left beside `database`.
    with scratch_folder() as folder:
        draft = folder / database.name
        _save_words(draft, chance, words, now, days)
        with Server(OUR_SERVER, our_variables(draft)) as server:
            exam_date = iso(now + 200 * DAY)[:10]
            server.call("update_profile", {"language": "en", "target_level": "N1", "exam_date": exam_date})
            session_count = max(len(words) // _ITEMS_PER_SESSION, 3)
            for sessions_left in range(session_count, 0, -1):
                at = now - sessions_left * days * DAY // session_count
                server.call("record_session", _session(chance, words, at))
        copy_file(draft, database)


def _save_words(database: Path, chance: random.Random, words: Sequence[Word], now: int, days: int) -> None:
    """As an import does. Through the tools, the larger memory's million reviews would be too slow to save."""
    parsed = Parsed()
    for row, word in enumerate(words, start=1):
        parsed.entries.append(_entry(row, word, _history(chance, row, now, days)))
    with Memory(database) as memory, memory.transaction("import", write=True) as txn:
        entries.save_entries(txn, parsed, entries.Overrides())


def _entry(row: int, word: Word, reviews: list[AnkiReview]) -> Entry:
    notes = "会話でよく使う。" if row % 5 == 0 else ""
    common_tag = "core" if row % 2 else "mined"
    return Entry(
        file="words",
        row=row,
        expression=word.expression,
        item_type="vocabulary",
        source=f"book {row % 20}",
        fields={"reading": word.reading, "meaning_en": word.meaning, "notes": notes},
        spellings=[],
        tags=[common_tag, f"lesson{row % 200}"],
        jlpt_level=word.level,
        status=_STATUS_BY_LAST_DIGIT.get(row % 10),
        example=f"きのう「{word.expression}」という言葉を習った。",
        reviews=reviews,
    )


def _session(chance: random.Random, words: Sequence[Word], at: int) -> dict[str, object]:
    return {
        "summary": "Talked about work and travel.",
        "next_steps": "Practise に and で.",
        "occurred_at": iso(at),
        "mistakes": [_mistake(chance, words) for _ in range(_MISTAKES_PER_SESSION)],
    }


def _mistake(chance: random.Random, words: Sequence[Word]) -> dict[str, str]:
    word, other = chance.sample(words, 2)
    problem = chance.choice(_PROBLEMS)
    mistake = {"item_id": word.expression, "activity_type": "speaking", "problem_type": problem}
    if problem == "confusion":
        return mistake | {
            "user_answer": other.expression,
            "expected_answer": word.expression,
            "confused_with": other.expression,
        }
    return mistake | {
        "user_answer": f"{word.expression}を好きです。",
        "expected_answer": f"{word.expression}が好きです。",
    }


def build_package(path: Path, words: Sequence[Word]) -> None:
    """An .apkg made by the real `anki` package, with a history for each note."""
    chance = random.Random(3)
    now = system_clock()
    log = {}
    with anki_files.collection(path.with_suffix(".anki2")) as col:
        anki_files.add_note_type(col, "Words", ["Word", "Word Reading", "Word Meaning", "Sentence"], ["{{Word}}"])
        for word in words:
            [card] = anki_files.add_note(col, "Words", _note_fields(word), "日本語", [word.level or "mined"])
            for review in _history(chance, card, now, _DAYS_IN_A_PACKAGE):
                # The time is also the key of Anki's log.
                moment = review.anki_id
                while moment in log:
                    moment += 1
                log[moment] = (moment, card, _BUTTON_BY_SCORE[review.score], review.interval_seconds // DAY)
        anki_files.add_reviews(col, list(log.values()))
        anki_files.export_package(col, path)


def _note_fields(word: Word) -> dict[str, str]:
    return {
        "Word": word.expression,
        "Word Reading": word.reading,
        "Word Meaning": word.meaning,
        "Sentence": f"きのう<b>{word.expression}</b>という言葉を習った。",
    }
