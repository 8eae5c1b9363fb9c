import pytest

from japanese_learning_mcp.models.arguments import GetDueReviews
from japanese_learning_mcp.services.worksheet.selection import worksheet


@pytest.fixture
def due(tutor):
    """Save an item that has failed this skill."""

    def save_and_fail(skill, expression, reading=None, meaning=None, language="en", **more):
        item = tutor.save(expression, reading, **{f"meaning_{language}": meaning}, **more)
        tutor.review(item["id"], 0, skill, reviewed_at=tutor.clock.after(days=-1))

    return save_and_fail


@pytest.fixture
def sheet(tutor):
    def make(size=20, **wanted):
        return tutor.memory.read(lambda txn: worksheet(txn, GetDueReviews(**wanted), size))

    return make


@pytest.fixture
def only(sheet):
    """The one question of the sheet."""

    def question():
        [found] = sheet().questions
        return found

    return question
