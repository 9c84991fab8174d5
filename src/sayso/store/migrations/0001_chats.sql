-- What is in the bin stays in its table, with `binned` naming its entry here.
CREATE TABLE bin (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    target_id TEXT NOT NULL,
    title TEXT NOT NULL,
    deleted_at REAL NOT NULL
) STRICT;

CREATE TABLE workspaces (
    id TEXT PRIMARY KEY,
    binned TEXT,
    body TEXT NOT NULL  -- JSON
) STRICT;
INSERT INTO workspaces (id, body) VALUES ('main', '{"id": "main", "name": "Personal", "revision": 1}');

CREATE TABLE assistants (
    id TEXT PRIMARY KEY,
    binned TEXT,
    body TEXT NOT NULL  -- JSON
) STRICT;

CREATE TABLE connections (
    id TEXT PRIMARY KEY,
    binned TEXT,        -- always null: one is removed at once, with its key
    body TEXT NOT NULL  -- JSON
) STRICT;

CREATE TABLE chats (
    id TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL,
    title TEXT NOT NULL,
    titled_by TEXT NOT NULL,
    pinned INTEGER NOT NULL,
    created_at REAL NOT NULL,
    updated_at REAL NOT NULL,
    chosen_root_id TEXT REFERENCES messages (id) ON DELETE SET NULL,
    branch_revision INTEGER NOT NULL DEFAULT 0,
    binned TEXT,
    details TEXT NOT NULL  -- JSON: assistant, model, variables and the rest
) STRICT;
CREATE INDEX chats_by_time ON chats (pinned, updated_at, id) WHERE binned IS NULL;
CREATE INDEX chats_by_workspace ON chats (workspace_id, pinned, updated_at, id) WHERE binned IS NULL;
CREATE INDEX chats_by_root ON chats (chosen_root_id);
CREATE INDEX chats_binned ON chats (binned) WHERE binned IS NOT NULL;

CREATE TABLE messages (
    number INTEGER PRIMARY KEY AUTOINCREMENT,  -- the order of siblings, and the key of the search index
    id TEXT NOT NULL UNIQUE,
    chat_id TEXT NOT NULL REFERENCES chats (id) ON DELETE CASCADE,
    -- No cascade: SQLite stops at a depth of 1,000, and chats grow deeper.
    parent_id TEXT REFERENCES messages (id),
    chosen_child_id TEXT REFERENCES messages (id) ON DELETE SET NULL,
    binned TEXT,
    role TEXT NOT NULL,
    status TEXT NOT NULL,
    created_at REAL NOT NULL,
    details TEXT NOT NULL,  -- JSON: model, timings, token counts and the rest
    parts TEXT NOT NULL     -- JSON: the ordered, typed parts
) STRICT;
CREATE INDEX messages_by_chat ON messages (chat_id, parent_id, binned, id);
CREATE INDEX messages_by_parent ON messages (parent_id);
CREATE INDEX messages_by_choice ON messages (chosen_child_id);
CREATE INDEX messages_streaming ON messages (id) WHERE status = 'streaming';
CREATE INDEX messages_binned ON messages (binned) WHERE binned IS NOT NULL;

-- See store/grams.py, which supplies grams(). A reply is indexed when it ends.
CREATE VIRTUAL TABLE search USING fts5 (
    grams, content = '', columnsize = 0, detail = none, tokenize = ascii, prefix = '1 2 3'
);
CREATE TRIGGER search_insert AFTER INSERT ON messages WHEN new.status != 'streaming' BEGIN
    INSERT INTO search (rowid, grams) VALUES (new.number, grams(new.parts));
END;
CREATE TRIGGER search_delete AFTER DELETE ON messages WHEN old.status != 'streaming' BEGIN
    INSERT INTO search (search, rowid, grams) VALUES ('delete', old.number, grams(old.parts));
END;
CREATE TRIGGER search_update AFTER UPDATE OF parts, status ON messages
WHEN old.parts != new.parts OR old.status != new.status BEGIN
    INSERT INTO search (search, rowid, grams) SELECT 'delete', old.number, grams(old.parts)
    WHERE old.status != 'streaming';
    INSERT INTO search (rowid, grams) SELECT new.number, grams(new.parts) WHERE new.status != 'streaming';
END;

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL  -- JSON
) STRICT;
