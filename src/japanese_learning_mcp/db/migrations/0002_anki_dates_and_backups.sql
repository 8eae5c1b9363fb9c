-- The backups whose work `restore` left behind in choosing this memory, each by the id of its last change. They are no
-- sign of a loss. This is about one folder on one computer, so it is neither history nor exported.
CREATE TABLE given_up (
    last_change TEXT PRIMARY KEY
) WITHOUT ROWID;

-- What happened to an Anki card besides its answers. These are no reviews. A `reset` makes the schedulers forget what
-- came before it. A `date` is where the card stood in an imported file, and the one entered last holds.
CREATE TABLE anki_events (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    item INTEGER NOT NULL REFERENCES items,
    kind TEXT NOT NULL CHECK (kind IN ('reset', 'date')),
    skill TEXT NOT NULL CHECK (skill IN ('recognition', 'recall')),
    anki_card INTEGER NOT NULL,
    -- This and the next four are for a `date`. A card that was deleted from its note is stored as new and suspended.
    anki_note INTEGER,
    -- When the file was written, in milliseconds, by which an older export is told from a newer one.
    exported_ms INTEGER NOT NULL DEFAULT 0,
    -- A new card has neither. One that is due at a moment rather than on a day has only the first.
    due_at INTEGER,
    due_day TEXT,
    suspended INTEGER NOT NULL DEFAULT 0,
    -- Its place in the card's log, whose ids are times in milliseconds.
    anki_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    study_day TEXT NOT NULL,
    change INTEGER NOT NULL REFERENCES changes,
    withdrawn_by INTEGER REFERENCES changes
);
CREATE INDEX anki_events_by_item ON anki_events (item);
CREATE INDEX anki_events_by_card ON anki_events (anki_card);
CREATE INDEX anki_events_by_change ON anki_events (change);

-- An import corrects a review by withdrawing it and adding another. This names the change that brought the first.
ALTER TABLE reviews ADD COLUMN first_change INTEGER REFERENCES changes;

-- Progress counts the failures that name their kind, and most reviews name none.
CREATE INDEX reviews_with_error_type ON reviews (study_day, score, error_type)
    WHERE withdrawn_by IS NULL AND error_type IS NOT NULL;
