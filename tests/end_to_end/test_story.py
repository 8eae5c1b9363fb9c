"""End to end: real processes on stdio, with only the clock injected."""

import csv
import random
from contextlib import contextmanager

import pytest

import stories
from japanese_learning_mcp.clock import DAY, iso
from support import REAL_DATA, ROOT, Clock, Process, Refused, discrepancies, needs_real_data, run_command


class FileClock(Clock):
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
        assert "import FILE" in tutor.get_briefing()["advice"]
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
        assert [(p["problem_type"], p["count"]) for p in briefing["mistake_patterns"]] == [
            ("confusion", 7),
            ("particle", 2),
        ]
        assert len(tutor.search_history(problem_type="particle", since="2026-03-03")["mistakes"]) == 2
        assert [session["summary"] for session in tutor.search_history(query="小说")["sessions"]] == ["读了一页小说。"]
        # "Am I on track for July?"
        goal = tutor.get_progress(days=14)["goal"]
        assert goal["days_left"] == 112
        assert goal["remaining"] == 3
        assert goal["needed_per_day"] == 0.03
        assert goal["actual_per_day"] == 0.64
        assert "on_track" not in goal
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
    assert "会議を間に合わなかった" in (tmp_path / "demo.html").read_text(encoding="utf-8")
    assert not database.exists()


@needs_real_data
def test_all_jlpt_words_saved_one_by_one_and_studied_for_30_days(conversation, clock, database):
    chance, mastery, due, homographs = random.Random(0), {}, {}, 0
    with conversation() as tutor:
        for level in "54321":
            with (REAL_DATA / "jlpt" / f"n{level}.csv").open(encoding="utf-8") as file:
                for row in csv.DictReader(file):
                    word = {"meaning_en": row["meaning"], "jlpt_level": f"N{level}", "status": "backlog"}
                    try:
                        tutor.save(row["expression"], row["reading"], **word)
                    except Refused as refusal:
                        assert "homograph=true" in str(refusal)
                        tutor.save(row["expression"], row["reading"], homograph=True, **word)
                        homographs += 1
        assert [tutor.found(query)[0] for query in ("会いました", "toshokan", "经济")] == ["会う", "図書館", "経済"]
        assert (
            tutor.add_relation(from_item_id="暑い", to_item_id="熱い", relation_type="confusable_with")["action"]
            == "created"
        )
        assert tutor.slip("暑い", "熱かった")["confused_with"]["expression"] == "熱い"
        reviews = 0
        for _ in range(30):
            queue = tutor.get_due_reviews(limit=100)
            assert {row["id"] for row in queue["items"] if row["reason"] != "backlog"} == {
                i for i, at in due.items() if at <= clock.now
            }
            assert queue["new_count"] == 10
            for row in queue["items"]:
                score, key = chance.choice([0, 1, 2, 3, 4, 4, 5]), (row["id"], row["review_type"])
                gap = score / 5 - mastery.get(key, 0)
                mastery[key] = mastery.get(key, 0) + gap * (0.25 if gap > 0 else 0.35)
                due[row["id"]] = clock.now + [600, DAY, 3 * DAY, 7 * DAY, 14 * DAY, 30 * DAY][score]
                result = tutor.review(row["id"], score, row["review_type"])
                assert result["next_due_at"] == iso(due[row["id"]])
                assert result["mastery"][row["review_type"]] == pytest.approx(mastery[key], abs=1e-6)
                reviews += 1
            clock.advance(days=1)
        progress = tutor.get_progress(days=31)
    print(f"{progress['item_count']} items, {homographs} homographs, {reviews} reviews")
    assert progress["reviews"] == reviews
    assert progress["streak"] == 30
    assert len(due) == 300
    assert homographs > 100
    assert discrepancies(database) == []
