export default `
CREATE TABLE sprinkles (
  name TEXT PRIMARY KEY,
  owner TEXT REFERENCES agents (id) ON DELETE SET NULL,
  facts TEXT NOT NULL, -- JSON: its files, and who else has changed them
  removedAt INTEGER,
  state TEXT NOT NULL DEFAULT 'null'
) STRICT;

CREATE TABLE dips (
  entry INTEGER NOT NULL REFERENCES entries (id) ON DELETE CASCADE,
  hash TEXT NOT NULL, -- of its text, since a reply may have several
  state TEXT NOT NULL,
  PRIMARY KEY (entry, hash)
) STRICT;
`;
