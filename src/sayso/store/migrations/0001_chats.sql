CREATE TABLE chats (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    created_at REAL NOT NULL,
    updated_at REAL NOT NULL,
    chosen_root_id TEXT REFERENCES messages (id) ON DELETE SET NULL
) STRICT;
CREATE INDEX chats_by_time ON chats (updated_at, id);
CREATE INDEX chats_by_root ON chats (chosen_root_id);

CREATE TABLE messages (
    id TEXT PRIMARY KEY,
    chat_id TEXT NOT NULL REFERENCES chats (id) ON DELETE CASCADE,
    -- No cascade: SQLite stops at a depth of 1,000, and chats grow deeper.
    parent_id TEXT REFERENCES messages (id),
    chosen_child_id TEXT REFERENCES messages (id) ON DELETE SET NULL,
    role TEXT NOT NULL,
    status TEXT NOT NULL,
    created_at REAL NOT NULL,
    parts TEXT NOT NULL,   -- JSON: the ordered, typed parts
    details TEXT NOT NULL  -- JSON: model, timings, token counts and the rest
) STRICT;
CREATE INDEX messages_by_chat ON messages (chat_id);
CREATE INDEX messages_by_parent ON messages (parent_id);
CREATE INDEX messages_by_choice ON messages (chosen_child_id);
CREATE INDEX messages_streaming ON messages (id) WHERE status = 'streaming';

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL  -- JSON
) STRICT;
