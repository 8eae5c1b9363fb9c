"""What a tool gets in place of a transaction, if its work on files is too long to hold one."""

from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any, NamedTuple, TypeVar

from japanese_learning_mcp.services import receipts
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.receipts import Retry

T = TypeVar("T")

_ROWS_BETWEEN_REPORTS = 500


class Call(NamedTuple):
    memory: Memory
    retry: Retry | None
    # Raises if nobody waits for the answer any more.
    check_cancelled: Callable[[], None]
    # Takes how many are done, of how many, and what is going on. The first number must rise.
    report_progress: Callable[[int, int | None, str], None]
    # Whether the caller may be on another computer.
    is_remote: bool

    def earlier_result(self, operation: str) -> Any:
        """The answer that its idempotency key has had, or None."""
        if self.retry is None:
            return None
        with self.memory.transaction(operation) as txn:
            return receipts.earlier_result(txn, self.retry)

    def track(self, things: Iterable[T], doing: str, unit: str) -> Iterator[T]:
        """Pass them on, report now and then, and stop if the call is cancelled."""
        total = len(things) if isinstance(things, Sized) else None
        for done, thing in enumerate(things, start=1):
            yield thing
            if done % _ROWS_BETWEEN_REPORTS == 0:
                self.report_progress(done, total, f"{doing} {unit}")
                self.check_cancelled()
