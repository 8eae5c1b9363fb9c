"""The four JSON resources."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from japanese_learning_mcp.models.arguments import GetDueReviews
from japanese_learning_mcp.models.results import QueueResult
from japanese_learning_mcp.models.terms import PAGE_LIMIT, PAGE_SIZE
from japanese_learning_mcp.models.tutor_results import LearnerProfile, Progress, RecentMistakes
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.insight import history, progress
from japanese_learning_mcp.services.insight.weak_points import weak_points
from japanese_learning_mcp.services.study import due_reviews
from japanese_learning_mcp.store.txn import Txn

from .budgets import result_type_of

_STATS_DAYS = 30


class Resource(NamedTuple):
    name: str
    title: str
    description: str
    read: Callable[[Txn], Mapping[str, Any]]

    @property
    def uri(self) -> str:
        return f"japanese://{self.name}"

    @property
    def result_type(self) -> type:
        return result_type_of(self.read)


def _profile(txn: Txn) -> LearnerProfile:
    practised_count, mastery = progress.mean_mastery(txn)
    return {
        **views.profile(txn),
        "practised_count": practised_count,
        "mastery": mastery,
        "weak_points": weak_points(txn),
    }


def _stats(txn: Txn) -> Progress:
    return progress.progress(txn, _STATS_DAYS)


def _recent_mistakes(txn: Txn) -> RecentMistakes:
    mistakes = history.recent_mistakes(txn, PAGE_SIZE + 1)
    return {"mistakes": mistakes[:PAGE_SIZE], "has_more": len(mistakes) > PAGE_SIZE}


def _due_today(txn: Txn) -> QueueResult:
    return due_reviews.get_due_reviews(txn, GetDueReviews.parse({"as_of": txn.today, "limit": PAGE_LIMIT}))


RESOURCES = (
    Resource("profile", "Learner profile", "Settings, mean mastery by skill, and weak points.", _profile),
    Resource(
        "stats",
        "Study statistics",
        "The last 30 days of reviews and mistakes, items by level and status, and the coming load.",
        _stats,
    ),
    Resource("recent-mistakes", "Recent mistakes", "The latest 20 mistakes, newest first.", _recent_mistakes),
    Resource("due-today", "Due today", "The review queue up to the end of this study day, at 04:00.", _due_today),
)
