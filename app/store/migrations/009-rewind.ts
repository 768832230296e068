export default `
-- What was last seen at each tracked path. A stamp stands for inode, size and times.
CREATE TABLE journal_index (
  folder TEXT NOT NULL,
  name TEXT NOT NULL,
  version TEXT NOT NULL,
  stamp TEXT NOT NULL,
  PRIMARY KEY (folder, name)
) STRICT, WITHOUT ROWID;
CREATE TABLE journal_roots (path TEXT PRIMARY KEY, usedAt INTEGER NOT NULL, bytes INTEGER NOT NULL) STRICT;

CREATE TABLE journal_contents (
  hash TEXT PRIMARY KEY,
  pack TEXT NOT NULL,
  offset INTEGER NOT NULL,
  size INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE journal_changes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  at INTEGER NOT NULL,
  path TEXT NOT NULL,
  before TEXT NOT NULL,
  after TEXT NOT NULL,
  suspects TEXT NOT NULL, -- the calls that could have made it
  doubt TEXT,
  reverts INTEGER NOT NULL
) STRICT;
CREATE TABLE journal_suspects (
  call TEXT NOT NULL,
  change INTEGER NOT NULL REFERENCES journal_changes ON DELETE CASCADE,
  PRIMARY KEY (call, change)
) STRICT, WITHOUT ROWID;
CREATE INDEX suspects_by_change ON journal_suspects (change);

CREATE TABLE journal_gaps (
  call TEXT NOT NULL,
  sentence TEXT NOT NULL,
  failed INTEGER NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (call, sentence)
) STRICT, WITHOUT ROWID;

-- Commands whose end has not been captured.
CREATE TABLE journal_commands (call TEXT PRIMARY KEY, command TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE rewinds (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
  at INTEGER NOT NULL,
  state TEXT NOT NULL, -- forked, restoring, done; undoing, undone
  notice INTEGER,
  record TEXT NOT NULL
) STRICT;
CREATE INDEX rewinds_by_agent ON rewinds (agent);
CREATE TABLE rewind_steps (
  rewind INTEGER NOT NULL REFERENCES rewinds ON DELETE CASCADE,
  path TEXT NOT NULL,
  before TEXT NOT NULL,
  after TEXT NOT NULL,
  UNIQUE (rewind, path)
) STRICT;

-- Agents whose conversation began as another's: the newest entry and run that they share.
CREATE TABLE branches (agent TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE, entry INTEGER, run INTEGER) STRICT;
`;
