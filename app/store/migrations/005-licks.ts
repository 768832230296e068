export default `
-- Every event. Those still on their way are the outbox; the rest are the log.
CREATE TABLE licks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent TEXT REFERENCES agents ON DELETE SET NULL,
  channel TEXT NOT NULL,
  source TEXT NOT NULL,
  at INTEGER NOT NULL,
  fate TEXT NOT NULL,
  note TEXT,
  quiet INTEGER NOT NULL,
  input INTEGER,      -- set when it becomes the head of its queue
  entry INTEGER,      -- set when it is placed
  mergedInto INTEGER,
  wait TEXT,          -- its decision
  decidedIn INTEGER,  -- the entry that holds the outcome
  content TEXT NOT NULL
) STRICT;
CREATE INDEX lick_queues ON licks (agent, channel, source) WHERE fate = 'waiting';
CREATE INDEX licks_by_agent ON licks (agent, entry);

CREATE TRIGGER licks_outlive_their_agent BEFORE DELETE ON agents BEGIN
  UPDATE licks SET fate = 'refused', note = old.name || ' was deleted first.' WHERE agent = old.id AND fate = 'waiting';
END;

-- A hash of (channel, source, event id) for each event that was accepted.
CREATE TABLE lick_receipts (id INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE) STRICT;

-- What must be remembered about each schedule, watch and webhook in licks/.
CREATE TABLE lick_triggers (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  token TEXT NOT NULL,
  written TEXT NOT NULL DEFAULT '',
  target TEXT NOT NULL DEFAULT '',
  agent TEXT,
  owner TEXT,
  authors TEXT NOT NULL DEFAULT '[]',
  asked TEXT,
  paused TEXT,
  goneAt INTEGER,
  basis TEXT,
  since INTEGER
) STRICT;

-- Commands that are running in the background, or were when the host died.
CREATE TABLE background_commands (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent TEXT NOT NULL,
  call TEXT NOT NULL,
  root INTEGER NOT NULL,
  origin TEXT NOT NULL,
  command TEXT NOT NULL,
  output TEXT NOT NULL,
  startedAt INTEGER NOT NULL
) STRICT;

-- Each watched file as last reported. It changes in the transaction that raises the lick.
CREATE TABLE watched_files (
  watch INTEGER NOT NULL REFERENCES lick_triggers ON DELETE CASCADE,
  path TEXT NOT NULL,
  stamp TEXT,
  ownHash TEXT, -- what the watch's own agent is about to write there
  PRIMARY KEY (watch, path)
) STRICT, WITHOUT ROWID;
`;
