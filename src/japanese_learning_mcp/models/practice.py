"""The arguments and the result of `plan_practice`."""

from typing import Annotated, Literal, TypedDict

from pydantic import Field

from .arguments import ItemFilters
from .results import Advice, Id, ItemBrief, QueueRow, Slip
from .validation import NeverZero

Activity = Literal["conversation", "reading", "listening", "writing"]
TargetReason = Literal["follow_up", "confusion", "due", "just_learned", "passive"]

MOST_TARGETS = 30


class PlanPractice(ItemFilters):
    activity: Activity = Field("conversation", description="Default conversation")
    limit: Annotated[int, NeverZero] = Field(10, ge=1, le=MOST_TARGETS, description="Targets: 1-30, default 10")


class Target(ItemBrief):
    review_type: str
    reason: TargetReason
    confused_with: str | None
    last_mistake: Slip | None


class OpenRetry(Slip):
    mistake_id: Id
    prompt: str | None
    explanation: str | None
    right_today: bool | None


class Plan(TypedDict):
    targets: list[Target]
    retries: list[OpenRetry]
    new_items: list[ItemBrief] | None
    quiz: list[QueueRow] | None
    quiz_count: int
    due_count: int
    new_count: int
    level: str
    steps: Advice
    warning: str | None
