"""A year of a simulated learner through the real services: what conversation saves, and whether progress is true.

Run `python -m benchmarks.learning [--days N] [--seeds N] [--only TEXT]`. Nothing is timed, so any machine gives the same
figures. `docs/practice.md` states the assumptions.
"""

import argparse
import random
import statistics
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from japanese_learning_mcp.clock import DAY
from japanese_learning_mcp.mcp_api import tools
from japanese_learning_mcp.models.terms import PAGE_LIMIT, SESSION_ROW_LIMIT
from japanese_learning_mcp.services.memory import Memory

from .true_memory import FAILED, QUICK, TrueMemory

_TOOLS = {tool.name: tool for tool in tools.on_offer(all_tools=True)}
# Noon on 1 January 2026.
_START = 1_767_268_800
_TARGETS = 20
# The tutor finds no place for the other targets.
_WORKED_IN = 0.9
_KIND_PASSES = 0.75
_DAYS_BETWEEN_LOOKS = 7
# Before that, the few words that were met only yesterday are a large share of all.
_FIRST_JUDGED_DAY = 90
_BREAK_DAYS = 45


class Scenario(NamedTuple):
    name: str
    scheduler: str = "fsrs"
    # Each has its own plan.
    conversations_per_day: int = 0
    is_kind: bool = False
    new_per_day: int = 6
    aptitude: float = 1.0
    conversation_strength: float = 1.0

    @property
    def baseline(self) -> "Scenario":
        """The same learner under FSRS with quizzes alone."""
        return Scenario("", new_per_day=self.new_per_day, aptitude=self.aptitude)


SCENARIOS = (
    Scenario("Fixed table", scheduler="fixed"),
    Scenario("FSRS"),
    Scenario("FSRS and conversation, strict", conversations_per_day=2),
    Scenario("FSRS and conversation, kind", conversations_per_day=2, is_kind=True),
    Scenario("Fixed table and conversation, strict", scheduler="fixed", conversations_per_day=2),
    Scenario("Fixed table and conversation, kind", scheduler="fixed", conversations_per_day=2, is_kind=True),
    Scenario("Strict, one conversation a day", conversations_per_day=1),
    Scenario("Strict, 10 new words a day", conversations_per_day=2, new_per_day=10),
    Scenario("Strict, a recall worth 70% of one in a quiz", conversations_per_day=2, conversation_strength=0.7),
    Scenario("Strict, 60% of the aptitude", conversations_per_day=2, aptitude=0.6),
    Scenario("Strict, twice the aptitude", conversations_per_day=2, aptitude=2),
)


class Outcome(NamedTuple):
    quiz_reviews: float
    all_reviews: float
    # Of all words begun, the mean chance of recall in the mornings of the last 90 days.
    retention: float
    # Of `remembered`, as a share of the truth: on the last day, the largest up to then, and after a break.
    last_error: float
    worst_error: float
    error_after_break: float
    held_in_quiz: float
    held_in_conversation: float
    # Of the weekly looks from day 90 on.
    warned_share: float


class _Look(NamedTuple):
    day: int
    retention: float
    error: float
    progress: dict[str, Any]


class _Year:
    def __init__(self, database: Path, scenario: Scenario, seed: int) -> None:
        self.day = 0
        self.memory = Memory(database, lambda: _START + self.day * DAY)
        self.scenario = scenario
        self.chance = random.Random(seed)
        self.truth = TrueMemory(self.chance, scenario.aptitude)
        self.reviews: Counter[str] = Counter()

    def call(self, name: str, **arguments: Any) -> Any:
        tool = _TOOLS[name]
        sent = tool.arguments.parse(arguments)
        if tool.effect == "reads":
            return self.memory.read(lambda txn: tool.run(txn, sent))
        # `Memory.write` would also copy the file each day, which changes no figure.
        with self.memory.transaction(name, write=True) as txn:
            return tool.run(txn, sent)

    def set_up(self, days: int) -> None:
        scenario = self.scenario
        self.call("update_profile", scheduler=scenario.scheduler, new_per_day=scenario.new_per_day, timezone="UTC")
        rows = []
        for number in range(days * scenario.new_per_day):
            rows.append({"item_type": "vocabulary", "expression": f"w{number}", "status": "backlog"})
        for start in range(0, len(rows), SESSION_ROW_LIMIT):
            self.call("record_session", items=rows[start : start + SESSION_ROW_LIMIT])

    def look(self) -> _Look:
        progress = self.call("get_progress")
        truth = self.truth.remembered(self.day)
        return _Look(self.day, truth / len(self.truth), progress["remembered"] / truth - 1, progress)

    def converse(self) -> None:
        graded = []
        for target in self.call("plan_practice", limit=_TARGETS)["targets"]:
            if self.chance.random() < _WORKED_IN:
                score = self.truth.answer(target["id"], self.day, self.scenario.conversation_strength)
                if score == FAILED and self.scenario.is_kind and self.chance.random() < _KIND_PASSES:
                    score = QUICK
                graded.append((target, score))
        self.record("conversation", graded)

    def quiz(self) -> None:
        while rows := self.call("get_due_reviews", limit=PAGE_LIMIT)["items"]:
            self.record("quiz", [(row, self.truth.answer(row["id"], self.day)) for row in rows])

    def record(self, context: str, graded: Sequence[tuple[dict[str, Any], int]]) -> None:
        rows = [{"item_id": row["id"], "review_type": row["review_type"], "score": score} for row, score in graded]
        if rows:
            self.call("record_session", reviews=rows, context=context)
            self.reviews[context] += len(rows)


def simulate(scenario: Scenario, days: int, seed: int) -> Outcome:
    """Each day has its conversations, if any, and then a quiz on all that is still due and on the new words."""
    looks = []
    with tempfile.TemporaryDirectory() as folder:
        year = _Year(Path(folder) / "memory.db", scenario, seed)
        with year.memory:
            year.set_up(days)
            for year.day in range(days):
                if year.day and (days - 1 - year.day) % _DAYS_BETWEEN_LOOKS == 0:
                    looks.append(year.look())
                for _ in range(scenario.conversations_per_day):
                    year.converse()
                year.quiz()
            year.day += _BREAK_DAYS
            after_break = year.look()
    judged = [look for look in looks if look.day >= _FIRST_JUDGED_DAY] or looks
    contexts = looks[-1].progress["contexts"]
    return Outcome(
        quiz_reviews=year.reviews["quiz"],
        all_reviews=year.reviews.total(),
        retention=statistics.mean(look.retention for look in looks if look.day >= days - 90),
        last_error=looks[-1].error,
        worst_error=max((look.error for look in judged), key=abs),
        error_after_break=after_break.error,
        held_in_quiz=contexts["quiz"]["held"] or 0,
        held_in_conversation=contexts["conversation"]["held"] or 0,
        warned_share=statistics.mean("too kindly" in (look.progress["advice"] or "") for look in judged),
    )


def _mean(outcomes: Sequence[Outcome]) -> Outcome:
    mean = Outcome(*map(statistics.mean, zip(*outcomes, strict=True)))
    return mean._replace(worst_error=max((outcome.worst_error for outcome in outcomes), key=abs))


def _table(scenarios: Sequence[Scenario], outcomes: dict[Scenario, Outcome]) -> Iterator[str]:
    yield (
        "| Practice | Quiz reviews | Of FSRS's | All reviews | True retention (FSRS's) "
        "| Error of `remembered`: last, worst, after a break | `held`, quiz and conversation | Weeks warned |"
    )
    yield "|---" * 8 + "|"
    for scenario in scenarios:
        ours = outcomes[scenario._replace(name="")]
        fsrs = outcomes[scenario.baseline]
        in_conversation = f"{ours.held_in_conversation:.2f}" if scenario.conversations_per_day else "none"
        cells = (
            scenario.name,
            f"{ours.quiz_reviews:,.0f}",
            f"{ours.quiz_reviews / fsrs.quiz_reviews:.0%}",
            f"{ours.all_reviews:,.0f}",
            f"{ours.retention:.3f} ({fsrs.retention:.3f})",
            f"{ours.last_error:+.1%}, {ours.worst_error:+.1%}, {ours.error_after_break:+.1%}",
            f"{ours.held_in_quiz:.2f}, {in_conversation}",
            f"{ours.warned_share:.0%}",
        )
        yield f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--only", default="", help="run the scenarios whose name holds this")
    arguments = parser.parse_args()
    chosen = [scenario for scenario in SCENARIOS if arguments.only in scenario.name]
    needed = {*(scenario._replace(name="") for scenario in chosen), *(scenario.baseline for scenario in chosen)}
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    with ProcessPoolExecutor() as pool:
        runs = {each: [pool.submit(simulate, each, arguments.days, seed) for seed in seeds] for each in needed}
        outcomes = {each: _mean([run.result() for run in its_runs]) for each, its_runs in runs.items()}
    print("\n".join(_table(chosen, outcomes)))


if __name__ == "__main__":
    main()
