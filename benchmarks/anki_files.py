"""Collections and packages made by the real `anki` package."""

from contextlib import contextmanager

from anki.collection import Collection, ExportAnkiPackageOptions
from anki.deck_config_pb2 import UpdateDeckConfigsRequest

from japanese_learning_mcp.clock import DAY

AGAIN, HARD, GOOD, EASY = 1, 2, 3, 4
# A larger `due` is a time rather than a day's number.
_LAST_DAY_NUMBER = 1_000_000_000


@contextmanager
def collection(path):
    opened = Collection(str(path))
    try:
        yield opened
    finally:
        opened.close()


def add_note_type(col, name, fields, fronts):
    """With one card for each of the templates in `fronts`."""
    model = col.models.new(name)
    for field in fields:
        col.models.add_field(model, col.models.new_field(field))
    for number, front in enumerate(fronts):
        template = col.models.new_template(f"Card {number}")
        template["qfmt"] = front
        template["afmt"] = "{{FrontSide}}"
        col.models.add_template(model, template)
    col.models.add(model)


def add_note(col, note_type, values, deck="Default", tags=()):
    """Return the ids of its cards."""
    note = col.new_note(col.models.by_name(note_type))
    for name, value in values.items():
        note[name] = value
    note.tags = list(tags)
    col.add_note(note, col.decks.id(deck))
    return note.card_ids()


def add_reviews(col, reviews):
    """Each is (milliseconds, card, button, interval). Anki itself can only answer cards at the present moment."""
    col.db.executemany("INSERT INTO revlog VALUES (?, ?, -1, ?, ?, 0, 2500, 4000, 1)", reviews)


def use_first_scheduler(col):
    col.remove_config("schedVer")
    col.remove_config("creationOffset")


def add_first_scheduler_log(col, card_id, start_ms):
    """Again, Good and Good out of three buttons; Hard and Again in reviews; then Easy out of three."""
    # Seconds from the start, button, interval, the interval before, ease and kind.
    rows = [
        (0, 1, -60, -60, 0, 0),
        (60, 2, -600, -60, 0, 0),
        (660, 2, 1, -600, 2500, 0),
        (DAY, 2, 2, 1, 2350, 1),
        (3 * DAY, 1, -600, 2, 2150, 1),
        (3 * DAY + 600, 3, 1, -600, 2150, 2),
    ]
    col.db.executemany(f"INSERT INTO revlog VALUES ({start_ms} + 1000 * ?, {card_id}, -1, ?, ?, ?, ?, 4000, ?)", rows)


def answer(col, card_id, *buttons):
    for button in buttons:
        card = col.get_card(card_id)
        card.start_timer()
        col.sched.answerCard(card, button)


def pass_days(col, days):
    """Anki's clock cannot be set, so everything in the collection is moved back instead."""
    seconds = days * DAY
    col.db.execute("UPDATE col SET crt = crt - ?", seconds)
    # By way of negative ids, since a row must not land on one that has yet to move.
    col.db.execute("UPDATE revlog SET id = -id")
    col.db.execute("UPDATE revlog SET id = -id - ?", seconds * 1000)
    col.db.execute("UPDATE cards SET mod = mod - ?", seconds)
    col.db.execute("UPDATE cards SET due = due - ? WHERE due > ?", seconds, _LAST_DAY_NUMBER)
    col.db.execute("UPDATE cards SET odue = odue - ? WHERE odue > ?", seconds, _LAST_DAY_NUMBER)
    col.db.execute(
        "UPDATE cards SET data = json_set(data, '$.lrt', (data ->> 'lrt') - ?) WHERE data LIKE '%lrt%'", seconds
    )
    # Anki keeps the day's number while it is open.
    col.close()
    col.reopen()


def lend(col, card_ids, *, reschedule):
    """Put cards in a new filtered deck, and return its id. Without `reschedule`, answers there are previews."""
    deck = col.sched.get_or_create_filtered_deck(0)
    deck.name = f"Filtered {len(col.decks.all_names_and_ids())}"
    deck.allow_empty = True
    deck.config.reschedule = reschedule
    del deck.config.search_terms[1:]
    deck.config.search_terms[0].search = f"cid:{','.join(map(str, card_ids))}"
    deck.config.search_terms[0].limit = len(card_ids)
    return col.sched.add_or_update_filtered_deck(deck).id


def reschedule_with_fsrs(col, retention=0.9):
    """Turn on FSRS with "Reschedule cards on change"."""
    preset = col.decks.get_deck_configs_for_update(1).all_config[0].config
    preset.config.desired_retention = retention
    request = UpdateDeckConfigsRequest(target_deck_id=1, configs=[preset], fsrs=True, fsrs_reschedule=True)
    col.decks.update_deck_configs(request)


def due_at(col, card_id):
    """When Anki shows a card that is in its home deck, or None for a new one. Summer time is not allowed for."""
    card = col.get_card(card_id)
    if not card.type:
        return None
    if card.due > _LAST_DAY_NUMBER:
        return card.due
    return col.sched.day_cutoff + (card.due - col.sched.today - 1) * DAY


def export_package(col, path, *, legacy=False, with_scheduling=True):
    options = ExportAnkiPackageOptions(with_scheduling=with_scheduling, with_media=False, legacy=legacy)
    col.export_anki_package(out_path=str(path), options=options, limit=None)
    return path


def export_collection(col, path):
    col.export_collection_package(str(path), include_media=False, legacy=False)
    col.reopen()
    return path


def add_word(col, word, note_type="Basic"):
    """Return the ids of its cards."""
    return add_note(col, note_type, {"Front": word, "Back": "word"})


def make_mature(col, *card_ids):
    """Three easy answers, the last of them ten days ago, leave the cards due in months."""
    for days in (5, 25, 10):
        for card_id in card_ids:
            answer(col, card_id, EASY)
        pass_days(col, days)
