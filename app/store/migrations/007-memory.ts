export default `
-- Holds no text, only which entries have which runs of characters. A row's id is its entry's.
CREATE VIRTUAL TABLE text_index USING fts5 (grams, content = '', contentless_delete = 1, detail = none, tokenize = ascii);
-- Left to itself it merges in bursts, of up to a second after a deletion. The indexer does it a slice at a time.
INSERT INTO text_index (text_index, rank) VALUES ('automerge', 0);
-- A part is rewritten once this percentage of it is deleted, so a deletion rewrites it about once over.
INSERT INTO text_index (text_index, rank) VALUES ('deletemerge', 50);
CREATE TRIGGER unindex_entry AFTER DELETE ON entries BEGIN
  DELETE FROM text_index WHERE rowid = old.id;
END;

CREATE TABLE memories (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  cone TEXT REFERENCES agents ON DELETE CASCADE, -- null: for all
  text TEXT NOT NULL,
  tags TEXT NOT NULL,
  source TEXT NOT NULL, -- who wrote it, where and when; it outlives that conversation
  editedAt INTEGER,
  version INTEGER NOT NULL DEFAULT 1
) STRICT;
CREATE INDEX memories_by_cone ON memories (cone);
`;
