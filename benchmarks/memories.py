"""Realistic memories: real words, with years of synthetic reviews, mistakes and sessions."""

import random
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from japanese_learning_mcp.clock import DAY, iso, system_clock
from japanese_learning_mcp.importers import reading as importing
from japanese_learning_mcp.importers.parsed import AnkiReview, Entry, Options, Parsed
from japanese_learning_mcp.japanese.normalize import is_kana, kanji_in, normalize_expression
from japanese_learning_mcp.models.arguments import RecordSession, UpdateProfile
from japanese_learning_mcp.services import profile_service
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.study import sessions as session_service
from japanese_learning_mcp.services.transfer import entries

REVIEWS_PER_ITEM = 10
_SKILLS = ["recognition"] * 5 + ["recall"] * 3 + ["usage"] * 2 + ["speaking", "listening"]
_PROBLEMS = ["particle", "confusion", "conjugation", "collocation", "register", "native_interference"]


class Word(NamedTuple):
    expression: str
    reading: str
    meaning: str
    level: str | None


def words_from(folder: Path, count: int) -> list[Word]:
    """The folder's words, then compounds of two of them until there are enough."""
    words: dict[str, Word] = {}
    for entry in importing.read_files(sorted(folder.glob("*.csv")), Options()).entries:
        meaning = next((text for name, text in entry.fields.items() if name.startswith("meaning")), "")
        word = Word(entry.expression, entry.fields.get("reading", ""), meaning, entry.jlpt_level)
        words.setdefault(normalize_expression(word.expression), word)
    nouns = [word for word in words.values() if kanji_in(word.expression) == word.expression and is_kana(word.reading)]
    chance = random.Random(0)
    while len(words) < count:
        a, b = chance.sample(nouns, 2)
        compound = Word(a.expression + b.expression, a.reading + b.reading, f"{a.meaning}; {b.meaning}", a.level)
        words.setdefault(compound.expression, compound)
    return list(islice(words.values(), count))


def history(chance: random.Random, card: int, now: int, days: int) -> list[AnkiReview]:
    """About a fifth of the items come out overdue."""
    last = now - chance.randrange(DAY, min(days, 60) * DAY)
    earlier = sorted(chance.randrange(now - days * DAY, last) for _ in range(REVIEWS_PER_ITEM - 1))
    scores = [1, 1, 3, 4, 4, 4, 5] if chance.random() < 0.97 else [1, 1, 1, 1, 1, 1, 3]
    return [
        AnkiReview(
            at * 1000 + card % 1000,
            card,
            chance.choice(_SKILLS),
            chance.choice(scores),
            chance.randrange(1, 150) * DAY,
            4000,
        )
        for at in (*earlier, last)
    ]


def build(database: Path, words: Sequence[Word], days: int) -> None:
    chance, now = random.Random(1), system_clock()
    parsed = Parsed()
    for row, word in enumerate(words, start=1):
        fields = {"reading": word.reading, "meaning_en": word.meaning, "notes": "会話でよく使う。" * (row % 5 == 0)}
        tags = ["core" if row % 2 else "mined", f"lesson{row % 200}"]
        entry = Entry("words", row, word.expression, "vocabulary", f"book {row % 20}", fields, [], tags, word.level)
        entry.example = f"きのう「{word.expression}」という言葉を習った。"
        entry.reviews = history(chance, row, now, days)
        entry.status = {0: "mastered", 1: "backlog"}.get(row % 10)
        parsed.entries.append(entry)
    with Memory(database) as memory, memory.transaction("import", write=True) as txn:
        entries.save_entries(txn, parsed, parsed.entries, entries.Overrides())
        goal = {"language": "en", "target_level": "N1", "exam_date": iso(now + 200 * DAY)[:10]}
        profile_service.update_profile(txn, UpdateProfile.parse(goal))
        sessions = max(len(words) // 50, 3)
        for number in range(sessions):
            at = iso(now - (sessions - number) * days * DAY // sessions)
            session = {
                "summary": "Talked about work and travel.",
                "next_steps": "Practise に and で.",
                "occurred_at": at,
            }
            mistakes = [_mistake(chance, words) for _ in range(10)]
            session_service.record_session(txn, RecordSession.parse({**session, "mistakes": mistakes}))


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
