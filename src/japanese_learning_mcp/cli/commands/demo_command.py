"""`demo`: a scripted, model-written conversation. Every figure in it comes from the real server."""

import argparse
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from japanese_learning_mcp import config
from japanese_learning_mcp.cli.client import Call, connect
from japanese_learning_mcp.cli.destinations import output_path
from japanese_learning_mcp.cli.output import say
from japanese_learning_mcp.clock import DAY, iso, system_clock
from japanese_learning_mcp.files import scratch_folder
from japanese_learning_mcp.invocation import command_line, is_bundle

from .dashboard_command import write_dashboard


class _Word(NamedTuple):
    expression: str
    reading: str
    meaning_en: str
    meaning_zh: str
    jlpt_level: str
    example: str


_WORDS = [
    _Word("見落とす", "みおとす", "to overlook (fail to notice)", "看漏", "N1", "大事なメールを見落とした。"),
    _Word("見逃す", "みのがす", "to miss (let pass)", "错过；放过", "N1", "最終回を見逃してしまった。"),
    _Word("締め切り", "しめきり", "deadline", "截止日期", "N2", "締め切りは金曜日です。"),
    _Word("把握", "はあく", "grasp, understanding", "掌握", "N1", "状況を把握している。"),
    _Word("間に合う", "まにあう", "to be in time", "来得及", "N4", "会議に間に合った。"),
    _Word("図書館", "としょかん", "library", "图书馆", "N5", "図書館で勉強する。"),
]
_FIRST_SCORES = (3, 4, 3, 3, 4, 5)
# For each word that may be due: a question that calls for it, and the learner's answer.
_TURNS = {
    "見逃す": ("昨日のドラマ、見ましたか。", "残業で見逃してしまいました。"),
    "締め切り": ("どうしてそんなに忙しいんですか。", "明日がレポートの締め切りなんです。"),
    "把握": ("あとどのくらいか、分かっていますか。", "はい、だいたい把握しています。"),
    "見落とす": ("誤字は大丈夫ですか。", "見落とさないように、二回読みました。"),
    "間に合う": ("今夜の会議、来られそうですか。", "はい、七時の会議には間に合うと思います。"),
}
_PASSAGE = "締め切りの直前に誤字を見落としていたことに気づき、慌てて原稿を直した。"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="PATH", help="where to write its dashboard; default: a temporary file"
    )


def run(arguments: argparse.Namespace) -> None:
    page = output_path(arguments.output, config.database_path()) if arguments.output else _temporary_page()
    say("A scripted learner and tutor, talking to the real server over stdio. Your own memory is not touched.")
    with scratch_folder() as folder:
        database = folder / "demo.db"
        with connect(database) as server:
            for scene in (_first_chat, _speaking_chat, _new_conversation, _review, _conversation, _reading):
                scene(server.call)
        write_dashboard(database, page)
    say(f"\nThis learner's dashboard: {page}")
    # The bundle is connected already, and a second entry would offer every tool twice.
    if not is_bundle():
        say(f"To give your own tutor this memory, run: {command_line('setup', 'claude-desktop')}")


def _temporary_page() -> Path:
    handle, name = tempfile.mkstemp(prefix="japanese-demo-", suffix=".html")
    os.close(handle)
    return Path(name)


def _days_ago(days: int) -> str:
    return iso(system_clock() - days * DAY)


def _scene(title: str) -> None:
    say(f"\n== {title} ==")


def _learner(text: str) -> None:
    say(f"Learner  {text}")


def _tutor(text: str) -> None:
    say(f"Tutor    {text}")


def _memory(tool: str, text: str) -> None:
    say(f"         [{tool}] {text}")


def _first_chat(call: Call) -> None:
    _scene("Nine days ago: save")
    _learner("I'm taking N1 in six months. Keep today's six words for me.")
    call("update_profile", language="en", target_level="N1", exam_date=_days_ago(-180)[:10])
    items = []
    reviews = []
    for word, score in zip(_WORDS, _FIRST_SCORES, strict=True):
        items.append({"item_type": "vocabulary", **word._asdict()})
        reviews.append({"item_id": word.expression, "review_type": "recognition", "score": score})
    saved = call(
        "record_session",
        items=items,
        reviews=reviews,
        summary="Six words about work and deadlines.",
        occurred_at=_days_ago(9),
    )
    _memory("record_session", "saved " + "、".join(row["expression"] for row in saved["items"]))


def _speaking_chat(call: Call) -> None:
    _scene("Two days ago: a mix-up and a slip")
    _learner("誤字を見逃した。それで、会議を間に合わなかった。")
    _tutor("Nearly! You failed to notice the typo, so 見落とした. And it is 会議に間に合う.")
    spoken = {"activity_type": "speaking"}
    saved = call(
        "record_session",
        mistakes=[
            {
                **spoken,
                "problem_type": "confusion",
                "item_id": "見落とす",
                "user_answer": "見逃した",
                "expected_answer": "見落とした",
            },
            {
                **spoken,
                "problem_type": "particle",
                "item_id": "間に合う",
                "user_answer": "会議を間に合わなかった",
                "expected_answer": "会議に間に合わなかった",
            },
        ],
        reviews=[{"item_id": "図書館", "review_type": "speaking", "score": 4}],
        summary="Talked about a bad day at work.",
        next_steps="Contrast 見落とす and 見逃す.",
        occurred_at=_days_ago(2),
    )
    mix_up = saved["mistakes"][0]
    other = mix_up["confused_with"]["expression"]
    _memory("record_session", f"2 mistakes; it works out that {mix_up['expression']} was confused with {other}")


def _new_conversation(call: Call) -> None:
    _scene("Today: a new conversation, which the tutor begins knowing nothing")
    briefing = call("get_briefing")
    slip = next(row for row in briefing["follow_ups"] if row["expression"] == "間に合う")
    _memory("get_briefing", f"{briefing['due_count']} due; planned: {briefing['next_steps']}")
    _tutor(f"Welcome back, {briefing['days_to_exam']} days to go. Last time you said {slip['user_answer']}.")
    _learner("What was that word again... miotoshita? Or did I write 见落?")
    for query in ("miotoshita", "见落"):
        found = call("search_items", query=query)["items"][0]
        _memory("search_items", f"{query} -> {found['expression']} ({found['reading']})")


def _review(call: Call) -> None:
    _scene("Review, and a misgrade taken back")
    due = call("get_due_reviews")["items"]
    _memory("get_due_reviews", ", ".join(f"{row['expression']} ({row['review_type']})" for row in due))
    first = due[0]
    _tutor(f'How do you say "{first["meaning"]}"?')
    _learner(first["reading"] + "!")
    wrong = call("submit_review", item_id=first["id"], review_type=first["review_type"], score=1)
    _memory("submit_review", f"score 1, back on {wrong['next_due_at'][:10]}")
    _learner("Hey, that was right!")
    call("undo_change", id=wrong["change_id"])
    right = call("submit_review", item_id=first["id"], review_type=first["review_type"], score=4)
    _memory("undo_change, submit_review", f"score 4, back on {right['next_due_at'][:10]}")


def _conversation(call: Call) -> None:
    _scene("A conversation does the rest of the reviewing")
    _learner("No more quiz, please. Can we just talk?")
    plan = call("plan_practice")
    targets = [target for target in plan["targets"] if target["expression"] in _TURNS]
    to_work_in = ", ".join(f"{target['expression']} ({target['reason']})" for target in targets)
    _memory("plan_practice", f"{plan['due_count']} due; work in {to_work_in}")
    reviews = []
    for target in targets:
        question, answer = _TURNS[target["expression"]]
        _tutor(question)
        _learner(answer)
        reviews.append({"item_id": target["id"], "review_type": target["review_type"], "score": 4})
    saved = call(
        "record_session", reviews=reviews, context="conversation", summary="Talked about a report that is due."
    )
    _memory("record_session", f"{len(saved['reviews'])} words used unprompted; {saved['due_count']} due now")
    _tutor(f"Well done. You would remember about {call('get_briefing')['remembered']} of your words today.")


def _reading(call: Call) -> None:
    _scene("Reading")
    _learner(f"Can I read this? {_PASSAGE}")
    analysis = call("analyze_text", text=_PASSAGE)
    known = "、".join(f"{match['surface']} ({match['state']})" for match in analysis["matches"])
    _memory("analyze_text", f"yours: {known}")
    unsaved = "、".join(word["expression"] for word in analysis["unsaved"])
    _tutor(analysis.get("warning") or f"You have met {analysis['match_count']} of those. New for you: {unsaved}")
