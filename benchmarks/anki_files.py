"""Collections and packages made by the real `anki` package."""

from contextlib import contextmanager

from anki.collection import Collection, ExportAnkiPackageOptions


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


def export_package(col, path, *, legacy=False):
    options = ExportAnkiPackageOptions(with_scheduling=True, with_media=False, legacy=legacy)
    col.export_anki_package(out_path=str(path), options=options, limit=None)
    return path
