"""What a learner stored with a release must open whole in every later one."""

import json
import sqlite3
from contextlib import closing

import pytest

from japanese_learning_mcp.db import backups
from japanese_learning_mcp.services.memory import Memory
from released import FIXTURES, answers_of, assert_whole, within, write_database
from support import Clock, discrepancies, sql, stored_items, tutor_on

each_format = pytest.mark.parametrize("version", [1, 2])
format_2 = pytest.mark.parametrize("version", [2])


@pytest.fixture(params=["database", "backup", "jsonl"])
def memory(request, version, database, tmp_path, cli):
    """The path of that format's memory, as it comes out of each kind of file."""
    if request.param == "jsonl":
        cli("import", FIXTURES / f"format{version}.jsonl")
    elif request.param == "backup":
        write_database(tmp_path / "backup.db", f"format{version}.sql")
        cli("restore", tmp_path / "backup.db")
    else:
        write_database(database, f"format{version}.sql")
    return database


@pytest.fixture
def tutor(memory, version):
    with tutor_on(memory, Clock(answers_of(version)["now"])) as connected:
        yield connected
    assert discrepancies(memory) == []


def records(path):
    """The lines of a JSONL export, without its header and its closing line."""
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()][1:-1]


def schema_once_opened(path):
    with Memory(path) as opened:
        opened.open()
    return sql(path, "SELECT type, name, sql FROM sqlite_master ORDER BY name")


def reviews_of(tutor, item, key):
    return [review.get(key) for review in tutor.get_item(item_id=item)["reviews"]]


@each_format
def test_it_opens_whole(memory, version, tmp_path, cli):
    assert_whole(memory, version)
    cli("export", "-o", tmp_path / "now.jsonl")
    old = records(FIXTURES / f"format{version}.jsonl")
    assert within(records(tmp_path / "now.jsonl"), old) == old


@each_format
def test_doctor_finds_nothing_wrong(memory, cli):
    statuses = {check["name"]: check["status"] for check in cli("doctor")["checks"]}
    # These two are about the installation.
    for name in ("dictionary", "second database"):
        statuses.pop(name, None)
    assert statuses == {"integrity": "ok", "backups": "ok", "derived state": "ok", "handshake": "ok"}


@each_format
def test_it_gets_the_schema_of_a_new_memory(version, database, tmp_path):
    """This fails if a released migration is edited."""
    write_database(database, f"format{version}.sql")
    assert schema_once_opened(database) == schema_once_opened(tmp_path / "new.db")


@each_format
def test_every_change_can_be_undone(memory, cli):
    for change in cli("history", "--limit", "100")["changes"]:
        if not (change.get("undone") or change.get("undoes")):
            cli("undo", change["change_id"])
    assert stored_items(memory, "id") == []
    for table in ("reviews", "mistakes", "retries", "anki_events"):
        assert sql(memory, f"SELECT * FROM {table} WHERE withdrawn_by IS NULL") == []
    assert discrepancies(memory) == []


@each_format
def test_it_takes_kana_and_no_unknown_type(tutor, memory):
    tutor.save("あ", item_type="kana")
    assert tutor.review("kana:あ", 4)["item"]["expression"] == "あ"
    with pytest.raises(sqlite3.IntegrityError, match="CHECK"):
        sql(memory, "UPDATE items SET item_type = 'rune'")


@format_2
def test_the_queue_follows_the_profile_and_the_dates_from_anki(tutor):
    profile = tutor.get_briefing()["profile"]
    assert (profile["skills"], profile["external_sources"]) == (["recall", "listening"], ["Core"])
    assert tutor.queue() == [("未明", "due"), ("見落とす", "due"), ("〜ざるを得ない", "backlog")]
    assert tutor.queue(source="Core") == [("川", "due"), ("箸", "new")]
    assert tutor.item("橋")["next_due_at"] == "2026-03-22T04:00:00Z"
    assert reviews_of(tutor, "箸", "score") == [4]


@format_2
def test_reviews_keep_their_contexts_through_a_merge_and_an_undo(tutor, memory):
    assert reviews_of(tutor, "kana:ぬ", "context") == ["cards"]
    assert reviews_of(tutor, "見落す", "context") == ["cards", "quiz"]
    assert reviews_of(tutor, "見逃す", "context") == ["quiz", "conversation"]
    assert sql(memory, "SELECT day, context, passes, held FROM checks ORDER BY context") == [
        ("2026-03-03", "conversation", 1, 1),
        ("2026-03-03", "quiz", 1, 0),
    ]


@format_2
def test_an_excused_mistake_stays_excused(tutor):
    [mistake] = tutor.get_item(item_id="未明")["mistakes"]
    assert (mistake["user_answer"], mistake["expected_answer"], mistake["affected"]) == ("みめい", "みみょう", True)
    assert tutor.get_progress()["mistakes_by_type"] == {"particle": 1, "confusion": 1}


@format_2
def test_a_sentence_that_was_retried_needs_one_more_right_day(tutor):
    [retry] = tutor.plan_practice()["retries"]
    assert (retry["user_answer"], retry["right_today"]) == ("駅に友達を会った", True)
    tutor.clock.advance(days=1)
    tutor.record_session(retries=[{"mistake_id": retry["mistake_id"], "correct": True}])
    assert tutor.plan_practice()["retries"] == []


@format_2
@pytest.mark.parametrize(("undone", "scores"), [("mending", [4, 1, 3, 3, 3, 1]), ("first", [])])
def test_mended_reviews_know_both_of_their_imports(tutor, cli, undone, scores):
    assert reviews_of(tutor, "川", "score") == [5, 1, 3, 4, 4, 1]
    *_, mending, first = cli("history", "--limit", "100")["changes"]
    tutor.undo_change(id={"mending": mending, "first": first}[undone]["change_id"])
    assert reviews_of(tutor, "川", "score") == scores


@format_2
def test_an_erased_change_is_listed_without_its_text(tutor, cli):
    undone = [change for change in cli("history", "--limit", "100")["changes"] if change.get("undone")]
    assert [(change["operation"], change["expressions"]) for change in undone] == [
        ("upsert_item", []),
        ("submit_review", ["見逃す"]),
    ]
    assert tutor.get_progress()["item_count"] == 8


def test_a_backup_that_format_2_gave_up_is_no_sign_of_a_loss(database):
    write_database(database, "format2.sql")
    left_behind = backups.unused_name(database, "restore", answers_of(2)["now"])
    write_database(left_behind, "format2.sql")
    with closing(sqlite3.connect(left_behind)) as conn, conn:
        conn.execute(
            "INSERT INTO changes (id, operation, made_at, timezone) SELECT last_change, 'upsert_item', 0, 'UTC' FROM given_up"
        )
    with tutor_on(database) as tutor:
        assert "warning" not in tutor.search_items(query="橋")
    sql(database, "DELETE FROM given_up")
    with tutor_on(database) as tutor:
        assert left_behind.name in tutor.search_items(query="橋")["warning"]
