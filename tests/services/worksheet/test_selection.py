"""A sheet has as many questions as were asked for, or says why not."""

from japanese_learning_mcp.models.records import Shortfall
from support import batches, save_lists, vocabulary


def test_a_long_backlog_gives_the_days_share_and_the_reason_or_else_a_full_sheet(tutor, cli, tmp_path):
    waiting = save_lists(tutor, "n5-words")["created"]
    short = cli("worksheet", "-o", tmp_path / "short.html", "--size", 20, as_json=False)
    assert "10 of 20 questions" in short
    assert f"beyond the day's limit of new items: {waiting - 10}." in short
    assert "--include-not-due" in short
    assert "limit of new items" in (tmp_path / "short.html").read_text(encoding="utf-8")
    full = cli("worksheet", "-o", tmp_path / "full.html", "--size", 20, "--include-not-due")
    assert (len(full["questions"]), full["reasons"]) == (20, [])


def test_items_that_cannot_be_asked_do_not_hide_those_behind_them(tutor, sheet):
    for rows in batches([vocabulary(f"語{number}") for number in range(30)]):
        tutor.record_session(items=rows)
    tutor.save("橋", "はし", meaning_en="bridge")
    assert [question.text for question in sheet(1).questions] == ["橋"]


def test_each_item_that_is_not_asked_is_counted_under_its_reason(tutor, due, sheet):
    due("recall", "あれこれ", None, "this and that")
    due("recall", "あれ")
    due("recognition", "あれこれと", None, "this and that")
    tutor.save("橋", "はし", meaning_en="bridge")
    tutor.review("橋", 5)
    assert sheet().shortfall == Shortfall(lacking=1, clashing=1, not_due=1)
    assert sheet(include_not_due=True).shortfall == Shortfall(lacking=1, clashing=1)
