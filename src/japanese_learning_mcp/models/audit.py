"""The arguments and the result of `audit_items`."""

from typing import Literal, TypedDict

from pydantic import Field

from .arguments import Limit, Offset
from .results import Advice, ItemBrief
from .terms import PAGE_SIZE
from .validation import Arguments

Flaw = Literal["no_meaning", "no_reading", "doubtful_reading", "duplicate"]


class AuditItems(Arguments):
    flaw: Flaw | None = Field(None, description="Only this flaw")
    limit: Limit = Field(PAGE_SIZE, description="1-100, default 20")
    offset: Offset = Field(0, description="Rows to skip; mended ones drop out")


class FlawCounts(TypedDict):
    no_meaning: int
    no_reading: int
    doubtful_reading: int
    duplicate: int


class AuditedItem(ItemBrief):
    item_type: str
    status: str


class FlawedItem(AuditedItem):
    flaw: str
    mend: Advice
    dictionary_readings: list[str] | None
    duplicate: AuditedItem | None


class AuditResult(TypedDict):
    counts: FlawCounts
    items: list[FlawedItem]
    has_more: bool
    warning: str | None
