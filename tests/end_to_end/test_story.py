"""End to end: real processes on stdio, with only the clock injected."""

import csv
import random
from collections import defaultdict
from contextlib import contextmanager

import pytest

import rules
import stories
from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.japanese.normalize import normalize_expression
from support import (
    REAL_DATA,
    ROOT,
    Clock,
    Process,
    Refused,
    batches,
    discrepancies,
    needs_real_data,
    run_command,
    vocabulary,
)


class FileClock(Clock):
    """A clock that a server in another process can read."""

    def __init__(self, path):
        super().__init__()
        self.path = path
        self.advance()

    def advance(self, **how_long):
        super().advance(**how_long)
        self.path.write_text(str(self.now), encoding="ascii")


@pytest.fixture
def clock(tmp_path):
    return FileClock(tmp_path / "now")


@pytest.fixture
def conversation(database, clock):
    """Each conversation is a new server process, days later."""

    @contextmanager
    def begin(days_later=0):
        clock.advance(days=days_later)
        with Process(database, command=[str(ROOT / "tests" / "clocked_server.py"), str(clock.path)]) as tutor:
            yield tutor

    return begin


def test_two_weeks_of_a_chinese_speaking_learner(conversation, clock, database):
    with conversation() as tutor:
        assert "import_items" in tutor.get_briefing()["advice"]
        assert {row["action"] for row in stories.first_chat(tutor)["items"]} == {"created"}
    with conversation(1) as tutor:
        briefing = tutor.get_briefing()
        assert briefing["next_steps"] == "练口语"
        assert briefing["new_count"] == 9
        assert briefing["profile"]["notes"] == ["母语是中文，喜欢小说"]
        assert stories.speaking_chat(tutor)["mistakes"][2]["confused_with"]["expression"] == "見逃す"
    with conversation(1) as tutor:
        assert [row["expected_answer"] for row in tutor.get_briefing()["follow_ups"]] == [
            "問題に取り組んでいます",
            "見落としました",
        ]
        assert stories.reading_chat(tutor)["unsaved"][1] == {
            "expression": "黙る",
            "reading": "だまる",
            "count": 2,
            "sentence": stories.PAGE.split("。")[1] + "。",
        }
    with conversation(1) as tutor:
        assert tutor.get_due_reviews()["items"][0]["meaning"] == "看漏"
        stories.daily_review(tutor)
        misgrade = tutor.review("把握", 0, "recall", user_answer="つかむ")
        assert tutor.undo_change(id=misgrade["change_id"])["items"][0]["next_due_at"] == clock.after(days=7)
    with conversation(1) as tutor:
        stories.daily_review(tutor)
        duplicate = tutor.upsert_item(item_type="vocabulary", expression="見落す", meaning_en="to overlook")
        merged = tutor.merge_items(keep_item_id=duplicate["similar"][0]["id"], merge_item_id="見落す")["item"]
        assert merged["expression"] == "見落とす"
        assert merged["meaning_en"] == "to overlook"
    with conversation(9) as tutor:
        briefing = tutor.get_briefing()
        assert briefing["days_since_last_study"] == 9
        assert briefing["due_count"] == 11
        assert briefing["next_steps_from"] == "2026-03-03"
        # "What do I keep getting wrong?"
        assert briefing["confusions"][0]["expression"] == "見落とす"
        assert briefing["confusions"][0]["confused_with"] == "見逃す"
        assert briefing["confusions"][0]["count"] == 3
        patterns = [(pattern["problem_type"], pattern["count"]) for pattern in briefing["mistake_patterns"]]
        assert patterns == [("confusion", 7), ("particle", 2)]
        assert len(tutor.search_history(problem_type="particle", since="2026-03-03")["mistakes"]) == 2
        assert [session["summary"] for session in tutor.search_history(query="小说")["sessions"]] == ["读了一页小说。"]
        # "Am I on track for July?"
        goal = tutor.get_progress(days=14)["goal"]
        assert goal["days_left"] == 112
        assert goal["remaining"] == 3
        assert goal["needed_per_day"] == 0.03
        assert goal["actual_per_day"] == 0.64
        assert goal["on_track"] is False
        assert goal["reason"].startswith("11 items are overdue, more than the 0 reviews")
        assert "importing a word list" in goal["note"]
        # "Quiz me on that story's words."
        quiz = tutor.queue(source=briefing["recent_sources"][0], include_not_due=True)
        assert {word for word, _ in quiz} == {"激怒", "威厳", "黙る"}
    assert discrepancies(database) == []


def test_the_demo_plays_a_real_conversation_and_writes_a_dashboard(database, tmp_path):
    shown = run_command(database, "demo", "-o", tmp_path / "demo.html").stdout
    assert "見落とす was confused with 見逃す" in shown
    assert "miotoshita -> 見落とす" in shown
    assert "3 due" in shown
    assert "[plan_practice] 2 due" in shown
    assert "words used unprompted; 0 due now" in shown
    assert "会議を間に合わなかった" in (tmp_path / "demo.html").read_text(encoding="utf-8")
    assert not database.exists()


def jlpt_words():
    """The arguments that save each word of the real lists into the backlog, the easiest level first."""
    for level in "54321":
        with (REAL_DATA / "jlpt" / f"n{level}.csv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                about = {"reading": row["reading"], "meaning_en": row["meaning"], "jlpt_level": f"N{level}"}
                yield vocabulary(row["expression"], status="backlog", **about)


def save_all(tutor, words):
    """Save the words as a tutor would, and return how many had to be declared homographs."""
    first_of_their_name = {}
    namesakes = []
    for word in words:
        name = normalize_expression(word["expression"])
        if name in first_of_their_name:
            namesakes.append(word)
        else:
            first_of_their_name[name] = word
    # Only a namesake can be refused, so the others need not pay for a call each.
    for batch in batches(list(first_of_their_name.values())):
        tutor.record_session(items=batch)
    homographs = 0
    for word in namesakes:
        try:
            tutor.upsert_item(**word)
        except Refused as refusal:
            assert "homograph=true" in str(refusal)
            tutor.upsert_item(**word, homograph=True)
            homographs += 1
    return homographs


class Learner:
    """Answers at random, and checks each result against the rules as the documents state them."""

    def __init__(self, tutor, clock):
        self.tutor = tutor
        self.clock = clock
        self.chance = random.Random(0)
        self.mastery = defaultdict(float)
        self.due_at = {}
        self.reviews = 0

    def study_for_a_day(self):
        queue = self.tutor.get_due_reviews(limit=100)
        listed = {row["id"] for row in queue["items"] if row["reason"] != "backlog"}
        assert listed == {item for item, due_at in self.due_at.items() if due_at <= self.clock.now}
        assert queue["new_count"] == 10
        for row in queue["items"]:
            self.answer(row["id"], row["review_type"])
        self.clock.advance(days=1)

    def answer(self, item, skill):
        score = self.chance.choice([0, 1, 2, 3, 4, 4, 5])
        self.mastery[item, skill] = rules.mastery_after(self.mastery[item, skill], score)
        self.due_at[item] = self.clock.now + rules.WAIT_SECONDS[score]
        self.reviews += 1
        result = self.tutor.review(item, score, skill)
        assert result["next_due_at"] == iso(self.due_at[item])
        assert result["mastery"][skill] == pytest.approx(self.mastery[item, skill], abs=1e-6)


@needs_real_data
def test_all_jlpt_words_saved_and_studied_for_30_days(conversation, clock, database):
    with conversation() as tutor:
        assert save_all(tutor, jlpt_words()) > 100
        assert tutor.found("会いました")[0] == "会う"
        assert tutor.found("toshokan")[0] == "図書館"
        assert tutor.found("经济")[0] == "経済"
        assert tutor.relate("暑い", "熱い", "confusable_with")["action"] == "created"
        assert tutor.slip("暑い", "熱かった")["confused_with"]["expression"] == "熱い"
        learner = Learner(tutor, clock)
        for _ in range(30):
            learner.study_for_a_day()
        progress = tutor.get_progress(days=31)
    assert progress["reviews"] == learner.reviews
    assert progress["streak"] == 30
    assert len(learner.due_at) == 300
    assert discrepancies(database) == []
