-- The memories that `restore` replaced with this one, each by the id of its first change. Their backups are no sign
-- of a loss. This is about one folder on one computer, so it is neither history nor exported.
CREATE TABLE replaced_memories (
    first_change TEXT PRIMARY KEY
) WITHOUT ROWID;
