"""The dashboard as a page."""

from collections import Counter
from collections.abc import Sequence

from japanese_learning_mcp.clock import add_days
from japanese_learning_mcp.models.dashboard import (
    Dashboard,
    ItemExample,
    ItemHistory,
    ItemLink,
    ItemMistake,
    Learned,
    TableRow,
)
from japanese_learning_mcp.models.records import DayCount
from japanese_learning_mcp.models.terms import ITEM_TYPES, LEECH_LAPSES, LEVELS, PASS_SCORE, SKILLS, STATUSES

from . import dashboard_charts as charts
from .dashboard_goal import outlook
from .dashboard_search import search_tables
from .dashboard_wording import Wording
from .rendering import labels, render

_STAGES = ("mastered", "solid", "growing", "fresh", "waiting")


def render_dashboard(data: Dashboard) -> str:
    """One HTML page that needs no other file and no network."""
    profile = data.briefing["profile"]
    today = data.week["today"]
    by_day = data.growth.by_day
    goal = data.week["goal"]
    wording = Wording(labels("dashboard", profile["language"] or "en"))
    # A beginner's first weeks are all kana, which `remembered` leaves out.
    is_kana_only = not any(data.growth.words) and any(data.growth.kana)
    learned = data.growth.kana if is_kana_only else data.growth.words
    return render(
        "dashboard.html",
        profile["language"],
        **data._asdict(),
        say=wording,
        chinese=labels("dashboard", "zh"),
        today=today,
        homographs=_homographs(data.items),
        is_kana_only=is_kana_only,
        kana_count=_total(data.growth.kana),
        learned_this_week=sum(count for day, count in learned.by_review.items() if day > add_days(today, -7)),
        learned_chart=charts.learned_chart(learned, today),
        reviews_today=_last_days(by_day, today, 1),
        reviews_this_week=_last_days(by_day, today, data.week["days"]),
        reviews_this_month=_last_days(by_day, today, data.month["days"]),
        reviews_ever=charts.added_up("", by_day),
        by_context=charts.by_context,
        largest_level=max((sum(counts.values()) for counts in data.growth.stages.values()), default=0),
        timeline=charts.timeline(by_day, today),
        calendar=charts.calendar(by_day, today),
        outlook=goal and outlook(goal, today, profile["new_per_day"], wording),
        choices={"stage": _STAGES, "level": LEVELS, "type": ITEM_TYPES, "status": STATUSES},
        leech_lapses=LEECH_LAPSES,
        script_data=_script_data(data, wording),
    )


def _homographs(rows: Sequence[TableRow]) -> set[str]:
    counts = Counter(row.expression for row in rows if row.type == "vocabulary")
    return {expression for expression, count in counts.items() if count > 1}


def _total(learned: Learned) -> int:
    return sum(learned.by_review.values()) + sum(learned.known_before.values())


def _last_days(by_day: Sequence[DayCount], today: str, days: int) -> DayCount:
    first = add_days(today, 1 - days)
    return charts.added_up(first, [count for count in by_day if count.day >= first])


def _script_data(data: Dashboard, wording: Wording) -> dict[str, object]:
    return {
        "rows": data.items,
        "fields": {row.__name__: row._fields for row in (TableRow, ItemHistory, ItemMistake, ItemExample, ItemLink)},
        "labels": wording.labels,
        "language": data.briefing["profile"]["language"],
        "today": data.week["today"],
        "dayEndsAt": data.day_ends_at,
        "skills": SKILLS,
        "levels": LEVELS,
        "stages": _STAGES,
        "passScore": PASS_SCORE,
        "leechLapses": LEECH_LAPSES,
        "search": search_tables(data.items),
    }
