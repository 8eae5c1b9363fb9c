import pytest

from japanese_learning_mcp.services.chat_files.wording import for_tools
from japanese_learning_mcp.services.transfer.entries import switch_command


@pytest.mark.parametrize(
    ("message", "worded"),
    [
        ("pass --map expression=2.", 'pass map=["expression=2"].'),
        (
            "--map expression=2@3 --map meaning=意味, or --map reading=1",
            'map=["expression=2@3","meaning=意味"], or map=["reading=1"]',
        ),
        ('(--map "meaning=In English")', '(map=["meaning=In English"])'),
        ("--map can add one", "`map` can add one"),
        ("pass --item-type grammar or --encoding cp932.", 'pass item_type="grammar" or encoding="cp932".'),
        ("Leave out --jlpt-level, --deck.", "Leave out `jlpt_level`, `deck`."),
        ("words--list.csv --mapped", "words--list.csv --mapped"),
    ],
)
def test_flags_become_arguments(message, worded):
    assert for_tools(message) == worded


def test_the_command_that_switches_the_scheduler_becomes_a_call():
    worded = for_tools(f"To switch, run: {switch_command()}")
    assert worded == 'To switch, ask the learner, then call update_profile with scheduler="fsrs".'
