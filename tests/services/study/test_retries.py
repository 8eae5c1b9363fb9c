import pytest

from support import discrepancies, sql, tutor_on

WRONG = "昨日は寒いでした"
RIGHT = "昨日は寒かったです"


@pytest.fixture
def mistake(tutor):
    return tutor.slip(None, WRONG, problem="conjugation", expected_answer=RIGHT)["mistake"]["id"]


def retry(tutor, mistake, correct=True, **more):
    return tutor.record_session(retries=[{"mistake_id": mistake, "correct": correct}], **more)


def open_ids(tutor):
    return [row["mistake_id"] for row in tutor.plan_practice()["retries"]]


def test_a_sentence_comes_back_until_it_is_right_on_two_later_days(tutor, clock, mistake):
    assert tutor.plan_practice()["retries"] == [{"mistake_id": mistake, "user_answer": WRONG, "expected_answer": RIGHT}]
    assert "plan_practice" in tutor.get_briefing()["practice"]
    retry(tutor, mistake)
    clock.advance(days=1)
    retry(tutor, mistake)
    assert retry(tutor, mistake)["retries"][0]["open"] is True
    assert tutor.plan_practice()["retries"][0]["right_today"] is True
    clock.advance(days=1)
    retry(tutor, mistake, correct=False)
    assert open_ids(tutor) == [mistake]
    closing = retry(tutor, mistake)
    assert closing["retries"][0]["open"] is False
    assert open_ids(tutor) == []
    assert tutor.get_progress()["streak"] == 3
    tutor.undo_change(id=closing["retries"][0]["id"])
    assert open_ids(tutor) == [mistake]


def test_it_is_dropped_after_sixty_days_or_with_its_mistake(tutor, clock, mistake):
    clock.advance(days=60)
    assert open_ids(tutor) == [mistake]
    clock.advance(days=1)
    assert open_ids(tutor) == []
    other = tutor.slip(None, "私は学生あります", problem="grammar")["mistake"]["id"]
    retry(tutor, other)
    tutor.undo_change(id=other)
    assert open_ids(tutor) == []
    assert "no mistake's id" in tutor.refusal("record_session", retries=[{"mistake_id": other, "correct": True}])


def test_those_for_which_today_still_counts_come_first(tutor, clock, mistake):
    clock.advance(days=1)
    newer = tutor.slip(None, "学生あります", problem="grammar")["mistake"]["id"]
    assert open_ids(tutor) == [mistake, newer]
    clock.advance(days=1)
    assert open_ids(tutor) == [newer, mistake]
    retry(tutor, newer)
    assert open_ids(tutor) == [mistake, newer]


def test_a_bad_row_saves_nothing_and_says_what_to_send(tutor, database, mistake):
    tutor.save("寒い")
    of_an_item = tutor.slip("寒い", WRONG, problem="conjugation")["mistake"]["id"]
    tutor.slip(None, problem="other", explanation="no words of theirs")
    assert open_ids(tutor) == [mistake]
    rows = [
        {"mistake_id": mistake, "correct": True},
        {"mistake_id": of_an_item, "correct": True},
        {"mistake_id": mistake},
    ]
    refusal = tutor.refusal("record_session", retries=rows)
    assert "retries[1]: that mistake belongs to 寒い" in refusal
    assert "retries[2]: correct is required" in refusal
    assert sql(database, "SELECT count(*) FROM retries") == [(0,)]


def test_retries_are_history_like_any_other(tutor, clock, cli, database, tmp_path, monkeypatch, mistake):
    clock.advance(days=1)
    first = retry(tutor, mistake, idempotency_key="k")
    assert retry(tutor, mistake, idempotency_key="k")["replayed"] is True
    clock.advance(days=1)
    second = retry(tutor, mistake)
    assert cli("history")["changes"][0]["counts"] == {"retries": 1}
    cli("export", "--format", "jsonl", "-o", tmp_path / "all.jsonl")
    assert tutor.undo_change(id=second["change_id"])["withdrawn"] == {"retries": 1}
    assert cli("undo", first["retries"][0]["id"], "--erase")["withdrawn"] == {"retries": 1}
    cli("undo", mistake, "--erase")
    assert WRONG.encode() not in database.read_bytes()

    copy = tmp_path / "copy" / "memory.db"
    monkeypatch.setenv("JAPANESE_LEARNING_MCP_DB", str(copy))
    cli("import", tmp_path / "all.jsonl")
    with tutor_on(copy, clock) as loaded:
        assert open_ids(loaded) == []
        loaded.undo_change(id=second["retries"][0]["id"])
        assert open_ids(loaded) == [mistake]
    assert discrepancies(copy) == []


def test_sentences_close_even_while_more_come_each_day_than_a_plan_holds(tutor, clock):
    closed = 0
    for day in range(3):
        rows = [{"mistake_id": each, "correct": True} for each in open_ids(tutor)]
        slips = [{"activity_type": "speaking", "problem_type": "other", "user_answer": f"{day}{n}"} for n in range(6)]
        saved = tutor.record_session(retries=rows, mistakes=slips)
        closed += sum(not row["open"] for row in saved.get("retries", []))
        clock.advance(days=1)
    assert closed == 5
