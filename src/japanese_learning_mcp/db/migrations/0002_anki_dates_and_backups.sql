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

-- A CHECK can be changed only by making the table again. Rows keep their seq, so every reference still holds.
CREATE TABLE items_with_kana (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    item_type TEXT NOT NULL CHECK (item_type IN ('vocabulary', 'grammar', 'kanji', 'phrase', 'kana')),
    expression TEXT NOT NULL,
    reading TEXT,
    meaning_zh TEXT,
    meaning_en TEXT,
    meaning_ja TEXT,
    jlpt_level TEXT NOT NULL CHECK (jlpt_level IN ('N5', 'N4', 'N3', 'N2', 'N1', 'unknown')),
    notes TEXT,
    source TEXT,
    sources TEXT,
    tags TEXT,
    spellings TEXT,
    -- The status last asked for. Reviews can move the item on from it; item_state has the result.
    chosen_status TEXT NOT NULL CHECK (chosen_status IN ('backlog', 'learning', 'mastered', 'archived')),
    status_at INTEGER NOT NULL,
    status_change INTEGER NOT NULL,
    -- When it was last put in the backlog, so that beginning it counts whatever its status becomes.
    backlog_change INTEGER,
    focus_at INTEGER,
    focus_change INTEGER,
    merged_into INTEGER REFERENCES items DEFERRABLE INITIALLY DEFERRED,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    change INTEGER NOT NULL REFERENCES changes,
    withdrawn_by INTEGER REFERENCES changes
);
INSERT INTO items_with_kana SELECT * FROM items;
DROP TABLE items;
ALTER TABLE items_with_kana RENAME TO items;
CREATE INDEX items_by_merge ON items (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX items_by_change ON items (change);

-- Where a review was made. Imported ones, and those of format 1, have none.
ALTER TABLE reviews ADD COLUMN context TEXT CHECK (context IN ('quiz', 'conversation', 'cards'));
ALTER TABLE profile ADD COLUMN skills TEXT;
ALTER TABLE profile ADD COLUMN external_sources TEXT;

-- A new attempt at a wrong sentence that belongs to no item.
CREATE TABLE retries (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    mistake INTEGER NOT NULL REFERENCES mistakes,
    correct INTEGER NOT NULL CHECK (correct IN (0, 1)),
    at INTEGER NOT NULL,
    study_day TEXT NOT NULL,
    change INTEGER NOT NULL REFERENCES changes,
    withdrawn_by INTEGER REFERENCES changes
);
CREATE INDEX retries_by_mistake ON retries (mistake);
CREATE INDEX retries_by_day ON retries (study_day, withdrawn_by) WHERE withdrawn_by IS NULL;
CREATE INDEX retries_by_change ON retries (change);

DROP INDEX reviews_by_day;
CREATE INDEX reviews_by_day ON reviews (study_day, score, context, withdrawn_by) WHERE withdrawn_by IS NULL;

-- All that follows is derived, and is rebuilt after the migration. `ItemState` describes the new columns.

DROP TRIGGER tally_state_added;
DROP TRIGGER tally_state_removed;
DROP TRIGGER level_state_added;
DROP TRIGGER level_state_removed;
DROP VIEW level_shares;
DROP TABLE level_tally;
DELETE FROM item_state;
DELETE FROM due_tally;

ALTER TABLE item_state ADD COLUMN last_pass_day TEXT;
ALTER TABLE item_state ADD COLUMN needs_quiz INTEGER;
ALTER TABLE item_state ADD COLUMN is_external INTEGER;
ALTER TABLE item_state ADD COLUMN is_left_out INTEGER;
ALTER TABLE item_state ADD COLUMN stage TEXT;
ALTER TABLE item_state ADD COLUMN curve_origin INTEGER;
ALTER TABLE item_state ADD COLUMN curve_weight INTEGER;

-- The queue's indexes hold only what it lists, so that a large deck which is reviewed elsewhere slows nothing.
DROP INDEX state_due;
DROP INDEX state_relearn;
DROP INDEX state_new;
CREATE INDEX state_due ON item_state (due_at, id, item_type, jlpt_level, last_score, status, is_left_out)
    WHERE status = 'learning' AND is_left_out = 0 AND due_at IS NOT NULL;
CREATE INDEX state_relearn ON item_state (due_at, id) WHERE status = 'learning' AND is_left_out = 0 AND last_score = 0;
CREATE INDEX state_new ON item_state (created_at, id, item_type, jlpt_level, status, due_at, is_left_out)
    WHERE status = 'learning' AND is_left_out = 0 AND due_at IS NULL;
CREATE INDEX state_waiting ON item_state (jlpt_level) WHERE status = 'backlog' AND is_left_out = 0;
-- The backlog lets kana in before all else, whenever they were saved.
CREATE INDEX state_waiting_kana ON item_state (item) WHERE status = 'backlog' AND item_type = 'kana';
CREATE INDEX state_needs_quiz ON item_state (due_at) WHERE status = 'learning' AND needs_quiz = 1;
CREATE INDEX state_brought_in ON item_state (due_at) WHERE status = 'learning' AND is_external = 1 AND is_left_out = 0;
CREATE INDEX state_just_learned ON item_state (first_pass_day)
    WHERE status = 'learning' AND is_external = 0 AND first_pass_day = last_pass_day;

CREATE TRIGGER tally_state_added AFTER INSERT ON item_state WHEN new.status = 'learning' AND NOT new.is_left_out BEGIN
    INSERT INTO due_tally VALUES (coalesce(new.due_at / 86400, -1), 1)
        ON CONFLICT (day) DO UPDATE SET items = items + 1;
END;
CREATE TRIGGER tally_state_removed AFTER DELETE ON item_state WHEN old.status = 'learning' AND NOT old.is_left_out BEGIN
    UPDATE due_tally SET items = items - 1 WHERE day = coalesce(old.due_at / 86400, -1);
    DELETE FROM due_tally WHERE day = coalesce(old.due_at / 86400, -1) AND items = 0;
END;

-- `results` has a character for each skill: - if it is untested, 1 if its latest review passed, and 0 if that failed.
CREATE TABLE level_tally (
    status TEXT NOT NULL,
    jlpt_level TEXT NOT NULL,
    stage TEXT NOT NULL,
    is_word INTEGER NOT NULL,
    results TEXT NOT NULL,
    items INTEGER NOT NULL,
    practised INTEGER NOT NULL,
    recognition INTEGER NOT NULL,
    recall INTEGER NOT NULL,
    listening INTEGER NOT NULL,
    speaking INTEGER NOT NULL,
    usage INTEGER NOT NULL,
    PRIMARY KEY (status, jlpt_level, stage, is_word, results)
) WITHOUT ROWID;
CREATE VIEW level_shares AS
SELECT item, status, jlpt_level, stage, item_type IN ('vocabulary', 'phrase') AS is_word,
    coalesce(recognition_score >= 3, '-') || coalesce(recall_score >= 3, '-') || coalesce(listening_score >= 3, '-')
        || coalesce(speaking_score >= 3, '-') || coalesce(usage_score >= 3, '-') AS results,
    1 AS items, practised,
    round(recognition * 1e6) AS recognition, round(recall * 1e6) AS recall, round(listening * 1e6) AS listening,
    round(speaking * 1e6) AS speaking, round(usage * 1e6) AS usage
FROM item_state;
CREATE TRIGGER level_state_added AFTER INSERT ON item_state BEGIN
    INSERT INTO level_tally
        SELECT status, jlpt_level, stage, is_word, results, items, practised,
            recognition, recall, listening, speaking, usage
        FROM level_shares WHERE item = new.item
    ON CONFLICT (status, jlpt_level, stage, is_word, results) DO UPDATE SET
        items = items + 1, practised = practised + excluded.practised, recognition = recognition + excluded.recognition,
        recall = recall + excluded.recall, listening = listening + excluded.listening,
        speaking = speaking + excluded.speaking, usage = usage + excluded.usage;
END;
CREATE TRIGGER level_state_removed BEFORE DELETE ON item_state BEGIN
    UPDATE level_tally SET (items, practised, recognition, recall, listening, speaking, usage) = (
        SELECT level_tally.items - 1, level_tally.practised - practised, level_tally.recognition - recognition,
            level_tally.recall - recall, level_tally.listening - listening, level_tally.speaking - speaking,
            level_tally.usage - usage
        FROM level_shares WHERE item = old.item)
    WHERE status = old.status AND jlpt_level = old.jlpt_level AND stage = old.stage
        AND (is_word, results) = (SELECT is_word, results FROM level_shares WHERE item = old.item);
    DELETE FROM level_tally WHERE status = old.status AND jlpt_level = old.jlpt_level AND stage = old.stage AND items = 0;
END;

-- Forgetting curves with one origin add up to one curve, so `remembered` reads a row for each origin, not each item.
CREATE TABLE curve_tally (
    origin INTEGER PRIMARY KEY,
    items INTEGER NOT NULL,
    weight INTEGER NOT NULL
);
CREATE TRIGGER curve_state_added AFTER INSERT ON item_state WHEN new.curve_origin IS NOT NULL BEGIN
    INSERT INTO curve_tally VALUES (new.curve_origin, 1, new.curve_weight)
        ON CONFLICT (origin) DO UPDATE SET items = items + 1, weight = weight + excluded.weight;
END;
CREATE TRIGGER curve_state_removed AFTER DELETE ON item_state WHEN old.curve_origin IS NOT NULL BEGIN
    UPDATE curve_tally SET items = items - 1, weight = weight - old.curve_weight WHERE origin = old.curve_origin;
    DELETE FROM curve_tally WHERE origin = old.curve_origin AND items = 0;
END;

-- A quiz or card on `day` checked this many of an item's earlier passes in `context`, and `held` of them stood.
CREATE TABLE checks (
    item INTEGER NOT NULL,
    day TEXT NOT NULL,
    context TEXT NOT NULL,
    passes INTEGER NOT NULL,
    held INTEGER NOT NULL,
    PRIMARY KEY (item, day, context)
) WITHOUT ROWID;
CREATE INDEX checks_by_day ON checks (day, context, passes, held);

-- Mistakes that were none: the answer fits the reading or meaning as it was corrected later.
CREATE TABLE excused_mistakes (
    item INTEGER NOT NULL,
    mistake INTEGER NOT NULL,
    PRIMARY KEY (item, mistake)
) WITHOUT ROWID;
CREATE INDEX excused_by_mistake ON excused_mistakes (mistake);
