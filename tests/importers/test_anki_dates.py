"""An item's dates are those of its cards, whatever was done to them in the real Anki."""

import random
import time

import pytest

from benchmarks import anki_dates
from benchmarks.anki_files import (
    AGAIN,
    EASY,
    GOOD,
    add_word,
    answer,
    due_at,
    export_collection,
    export_package,
    lend,
    make_mature,
    pass_days,
    reschedule_with_fsrs,
)
from japanese_learning_mcp.clock import DAY, iso, system_clock
from support import REAL_DATA, discrepancies, instant, needs_real_data, sql, stored_items

BOTH_WAYS = "Basic (and reversed card)"


@pytest.fixture
def clock():
    """Anki has only the real one."""
    return system_clock


@pytest.fixture
def card(anki):
    [mature] = add_word(anki, "橋")
    make_mature(anki, mature)
    return mature


def dates(tutor, word="橋"):
    """The item's date and those of its skills, which must not depend on the scheduler."""
    found = []
    for scheduler in ("fsrs", "fixed"):
        tutor.update_profile(scheduler=scheduler)
        detail = tutor.get_item(item_id=word)
        by_name = {"item": detail["item"], **detail["skills"]}
        found.append({name: instant(each["next_due_at"]) for name, each in by_name.items() if "next_due_at" in each})
    assert found[0] == found[1]
    return found[0]


def move_without_a_log(col, card_id, days):
    card = col.get_card(card_id)
    card.due += days
    col.update_card(card)


@pytest.mark.parametrize("is_logged", [True, False])
def test_a_reset_card_is_new_again_and_keeps_its_history(anki, card, import_anki, tutor, is_logged):
    (anki.sched.schedule_cards_as_new if is_logged else anki.sched.reset_cards)([card])
    assert import_anki()["reviews"] == 3
    assert dates(tutor) == {}
    [row] = tutor.get_due_reviews()["items"]
    assert (row["reason"], row["review_type"]) == ("new", "recognition")
    assert tutor.queue(review_type="recognition") == [("橋", "new")]
    assert tutor.item("橋")["mastery"]["recognition"] == pytest.approx(1 - 0.75**3, abs=0.001)
    progress = tutor.get_progress(days=90)
    assert (progress["reviews"], progress["streak"]) == (3, 0)


@pytest.mark.parametrize("is_logged", [True, False])
@pytest.mark.parametrize("is_studied_again", [True, False])
def test_fsrs_starts_afresh_after_a_reset(anki, card, import_anki, tutor, is_logged, is_studied_again):
    (anki.sched.schedule_cards_as_new if is_logged else anki.sched.reset_cards)([card])
    [fresh] = add_word(anki, "箸")
    if is_studied_again:
        answer(anki, card, GOOD, GOOD)
        answer(anki, fresh, GOOD, GOOD)
    pass_days(anki, 1)
    import_anki()
    assert dates(tutor).get("item") == due_at(anki, card)
    tutor.update_profile(scheduler="fsrs")
    assert tutor.review("橋", 4)["next_due_at"] == tutor.review("箸", 4)["next_due_at"]


def test_a_reset_voids_earlier_reviews_made_here_unless_the_card_was_never_studied(anki, card, import_anki, tutor):
    [unstudied] = add_word(anki, "箸")
    import_anki()
    tutor.review("橋", 4, "speaking")
    kept = tutor.review("箸", 4)["next_due_at"]
    anki.sched.schedule_cards_as_new([card, unstudied])
    import_anki()
    assert dates(tutor) == {}
    assert tutor.item("箸")["next_due_at"] == kept


@pytest.mark.parametrize(
    "move",
    [
        lambda col, card: col.sched.set_due_date([card], "3"),
        lambda col, card: reschedule_with_fsrs(col, 0.7),
        lambda col, card: move_without_a_log(col, card, 100),
    ],
    ids=["Set Due Date", "FSRS", "add-on"],
)
def test_a_moved_card_has_ankis_date_until_it_is_reviewed_here(anki, card, import_anki, tutor, move):
    before = due_at(anki, card)
    move(anki, card)
    import_anki()
    assert due_at(anki, card) != before
    assert dates(tutor) == dict.fromkeys(["item", "recognition"], due_at(anki, card))
    here = tutor.review("橋", 3)["next_due_at"]
    assert "change_id" not in import_anki()
    assert tutor.item("橋")["next_due_at"] == here
    move_without_a_log(anki, card, 1)
    import_anki()
    assert tutor.item("橋")["next_due_at"] == iso(due_at(anki, card))


def test_touching_a_card_in_anki_does_not_overrule_a_review_made_here(anki, card, import_anki, tutor):
    tutor.save("橋")
    here = tutor.review("橋", 3, reviewed_at=iso(system_clock() - DAY))["next_due_at"]
    anki.set_user_flag_for_cards(1, [card])
    import_anki()
    assert tutor.item("橋")["next_due_at"] == here


def test_a_date_set_on_a_card_that_was_never_reviewed_is_due_without_being_a_review(anki, import_anki, tutor):
    [card] = add_word(anki, "橋")
    anki.sched.set_due_date([card], "0")
    report = import_anki()
    assert (report["reviews"], report["due_count"]) == (0, 1)
    assert tutor.queue() == [("橋", "due")]
    assert tutor.queue(review_type="recognition") == [("橋", "due")]
    assert tutor.get_progress()["streak"] == 0
    tutor.save("はし", item_id="橋")
    assert import_anki()["created"] == 0


def test_a_heavy_load_is_described_though_nothing_has_been_reviewed(anki, import_anki, tutor, monkeypatch):
    monkeypatch.setattr("japanese_learning_mcp.services.insight.workload.HEAVY_REVIEWS_PER_DAY", 0)
    anki.sched.set_due_date(add_word(anki, "橋"), "0")
    import_anki()
    assert "Heavy load" in tutor.get_progress()["advice"]


def test_a_preview_is_ignored_but_an_early_review_counts(anki, card, import_anki, tutor):
    before = due_at(anki, card)
    [unstudied] = add_word(anki, "箸")
    previews = lend(anki, [card, unstudied], reschedule=False)
    answer(anki, card, AGAIN)
    answer(anki, unstudied, GOOD)
    assert import_anki()["reviews"] == 3
    assert dates(tutor)["item"] == before
    assert tutor.item("箸")["status"] == "backlog"
    anki.sched.empty_filtered_deck(previews)
    lend(anki, [card], reschedule=True)
    answer(anki, card, GOOD)
    assert import_anki()["reviews"] == 1


def test_a_learning_step_of_days_falls_due_at_a_days_start(anki, import_anki, tutor):
    preset = anki.decks.config_dict_for_deck_id(1)
    preset["new"]["delays"] = [1, 3 * 24 * 60]
    anki.decks.update_config(preset)
    [card] = add_word(anki, "橋")
    answer(anki, card, GOOD)
    import_anki()
    assert dates(tutor)["item"] == anki.sched.day_cutoff + 2 * DAY


def test_each_skill_has_its_cards_date_and_the_item_the_earliest_in_use(anki, import_anki, tutor):
    forward, back = add_word(anki, "橋", BOTH_WAYS)
    make_mature(anki, forward, back)
    anki.sched.set_due_date([back], "2")
    anki.sched.set_due_date([forward], "9")
    soon = due_at(anki, back)
    later = due_at(anki, forward)
    import_anki()
    assert dates(tutor) == {"item": soon, "recognition": later, "recall": soon}
    anki.sched.suspend_cards([back])
    import_anki()
    assert dates(tutor) == {"item": later, "recognition": later}
    anki.sched.schedule_cards_as_new([forward])
    import_anki()
    assert dates(tutor) == {}
    anki.sched.unsuspend_cards([back])
    import_anki()
    assert dates(tutor) == {"item": soon, "recall": soon}


def test_a_deleted_card_no_longer_makes_its_item_due(anki, import_anki, cli, tutor, tmp_path):
    forward, back = add_word(anki, "橋", BOTH_WAYS)
    anki.sched.set_due_date([forward], "9")
    anki.sched.set_due_date([back], "0")
    older = export_package(anki, tmp_path / "older.apkg")
    assert cli("import", older)["due_count"] == 1
    anki.remove_cards_and_orphaned_notes([back])
    import_anki()
    cli("import", older)
    assert dates(tutor) == dict.fromkeys(["item", "recognition"], due_at(anki, forward))


def test_a_word_moved_to_another_deck_takes_the_date_of_its_new_note(anki, import_anki, tutor):
    old_cards = add_word(anki, "橋", BOTH_WAYS)
    for old in old_cards:
        answer(anki, old, EASY)
    pass_days(anki, 200)
    assert import_anki()["due_count"] == 1
    anki.remove_cards_and_orphaned_notes(old_cards)
    [new] = add_word(anki, "橋")
    answer(anki, new, EASY)
    assert import_anki()["due_count"] == 0
    assert dates(tutor)["item"] == due_at(anki, new)
    assert "change_id" not in import_anki()


def test_two_notes_of_one_word_both_keep_their_dates(anki, import_anki, tutor):
    [first], [second] = add_word(anki, "橋"), add_word(anki, "橋")
    answer(anki, first, EASY)
    pass_days(anki, 200)
    answer(anki, second, EASY)
    import_anki()
    assert "change_id" not in import_anki()
    assert dates(tutor)["item"] == due_at(anki, first)


def test_a_suspended_card_dates_its_item_only_if_the_whole_note_is_suspended(anki, card, import_anki, tutor):
    forward, _ = add_word(anki, "箸", BOTH_WAYS)
    answer(anki, forward, EASY)
    anki.sched.suspend_cards([card, forward])
    import_anki()
    assert tutor.queue(include_not_due=True) == [("箸", "new")]
    assert dates(tutor)["item"] == due_at(anki, card)


@pytest.mark.parametrize(
    ("created", "settings", "zone", "expected"),
    [
        ("2024-01-10T04:00+09:00", {"creationOffset": -540}, "Asia/Tokyo", "2024-07-28T04:00+09:00"),
        ("2024-01-10T04:00+09:00", {"creationOffset": -540, "rollover": 0}, "Asia/Tokyo", "2024-07-28T00:00+09:00"),
        ("2024-01-10T04:00+09:00", {"creationOffset": -540}, "America/New_York", "2024-07-28T04:00-04:00"),
        ("2024-01-10T23:00-05:00", {"creationOffset": 300, "rollover": 7}, "America/New_York", "2024-07-28T07:00-04:00"),
        ("2024-01-10T04:00+09:00", {"creationOffset": None, "localOffset": -540}, "Asia/Tokyo", "2024-07-28T04:00+09:00"),
        ("2024-01-10T06:00+09:00", {"creationOffset": None, "schedVer": 1}, "UTC", "2024-07-28T06:00+09:00"),
    ],
)  # fmt: skip
def test_day_200_is_counted_from_the_creation(anki, card, cli, tutor, created, settings, zone, expected):
    tutor.update_profile(timezone=zone)
    anki.db.execute("UPDATE col SET crt = ?", instant(created))
    anki.db.execute("UPDATE cards SET due = 200")
    for name, value in settings.items():
        anki.set_config(name, value)
    anki.close()
    cli("import", anki.path)
    assert dates(tutor)["item"] == instant(expected)
    tutor.update_profile(timezone="Europe/Berlin")
    assert "change_id" not in cli("import", anki.path)


@pytest.mark.parametrize("due", [-(2**40), 999_999_999, 2**62])
def test_an_impossible_date_leaves_the_item_readable(anki, card, cli, tutor, due):
    anki.db.execute("UPDATE cards SET due = ?", due)
    anki.close()
    cli("import", anki.path)
    assert "1971" <= tutor.item("橋")["next_due_at"] < "2200"


def test_a_package_without_scheduling_resets_nothing(anki, card, import_anki, cli, tutor, tmp_path):
    bare = export_package(anki, tmp_path / "bare.apkg", with_scheduling=False)
    cli("import", bare)
    assert tutor.queue() == [("橋", "backlog")]
    import_anki()
    assert "change_id" not in cli("import", export_package(anki, bare, with_scheduling=False))
    assert dates(tutor)["item"] == due_at(anki, card)


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 2, 1, 0), (1, 3, 0, 2)])
def test_the_newest_export_holds_in_any_order_of_import(anki, card, cli, tutor, tmp_path, order):
    packages = [export_package(anki, tmp_path / "0.apkg")]
    anki.sched.schedule_cards_as_new([card])
    packages.append(export_package(anki, tmp_path / "1.apkg"))
    anki.sched.set_due_date([card], "5")
    packages.append(export_package(anki, tmp_path / "2.apkg"))
    move_without_a_log(anki, card, 7)
    packages.append(export_collection(anki, tmp_path / "3.colpkg"))
    for number in order:
        cli("import", packages[number])
    assert dates(tutor)["item"] == due_at(anki, card)
    assert "change_id" not in cli("import", *packages)


def test_resets_and_dates_are_logged_exported_and_undone(anki, card, import_anki, cli, database, tmp_path, monkeypatch):
    import_anki()
    before = stored_items(database, "next_due_at")
    anki.sched.schedule_cards_as_new([card])
    anki.sched.set_due_date([card], "5")
    change = import_anki()["change_id"]
    assert cli("history")["changes"][0]["counts"] == {"anki_events": 2}
    cli("export", "-o", tmp_path / "all.jsonl")
    assert cli("undo", change)["withdrawn"] == {"anki_events": 2}
    assert stored_items(database, "next_due_at") == before
    monkeypatch.setenv("JAPANESE_LEARNING_MCP_DB", str(tmp_path / "new.db"))
    cli("import", tmp_path / "all.jsonl")
    assert stored_items(tmp_path / "new.db", "next_due_at") == [(iso(due_at(anki, card)),)]


def test_fsrs_is_given_the_repeats_of_an_imported_card(anki, import_anki, tutor):
    answer(anki, *add_word(anki, "橋"), AGAIN, GOOD)
    answer(anki, *add_word(anki, "箸"), AGAIN, AGAIN, AGAIN, AGAIN, GOOD)
    pass_days(anki, 9)
    import_anki()
    tutor.update_profile(scheduler="fsrs")
    assert tutor.review("箸", 4)["next_due_at"] < tutor.review("橋", 4)["next_due_at"]


@pytest.mark.parametrize("seed", range(2))
def test_a_collection_used_at_random_is_due_as_in_anki(anki, import_anki, cli, database, seed):
    cards_by_word = anki_dates.study(anki, random.Random(seed), notes=40, rounds=4)
    import_anki()
    expected = anki_dates.ankis_view(anki, cards_by_word)
    for scheduler in ("fixed", "fsrs"):
        cli("profile", "--scheduler", scheduler)
        counts = anki_dates.compare(database, expected, time.time())
        assert (counts["notes"], counts["not Anki's second"]) == (40, 0)
    assert discrepancies(database) == []


@needs_real_data
@pytest.mark.parametrize("path", sorted((REAL_DATA / "anki").glob("*pkg")), ids=lambda path: path.name)
def test_each_real_package_gives_the_dates_of_its_cards(cli, database, path):
    cli("import", path)
    created = instant("2026-12-25T04:00:00Z")
    days = [
        (due - created) // DAY for (due,) in sql(database, "SELECT due_at FROM item_state WHERE due_at ORDER BY item")
    ]
    assert days == [7, 78, 76, 0, 3, 110, 68]


def test_a_deck_that_stays_in_anki_is_known_here_and_queued_only_after_a_failure_here(tutor, anki, card, import_anki):
    def is_queued():
        return bool(tutor.queue(include_not_due=True))

    import_anki()
    tutor.update_profile(external_sources=[tutor.item("橋")["source"]])
    assert "context" not in tutor.get_item(item_id="橋")["reviews"][0]
    assert tutor.get_progress()["remembered"] == 1
    assert not is_queued()
    answer(anki, card, AGAIN)
    import_anki()
    assert tutor.get_progress()["remembered"] == 0
    assert not is_queued()
    tutor.review("橋", 1)
    assert is_queued()
    # Times are whole seconds.
    time.sleep(1.1)
    answer(anki, card, GOOD)
    import_anki()
    assert not is_queued()
