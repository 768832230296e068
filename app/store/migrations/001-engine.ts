export default `
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE agents (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  folder TEXT NOT NULL,
  model TEXT,
  thinking TEXT NOT NULL,
  archived INTEGER NOT NULL DEFAULT 0,
  createdAt INTEGER NOT NULL,
  held INTEGER NOT NULL DEFAULT 0, -- no input starts a run until the user sends or retries
  head INTEGER, -- the newest entry of the active branch
  run INTEGER,  -- the newest run of the active branch
  draft TEXT    -- the reply being streamed, as last saved
) STRICT;

CREATE TABLE entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent TEXT NOT NULL,
  parent INTEGER,
  run INTEGER,
  at INTEGER NOT NULL,
  kind TEXT NOT NULL,
  estimate INTEGER NOT NULL, -- the tokens that it adds to a request
  tokens INTEGER NOT NULL,   -- the size of a request that ends with it
  depth INTEGER NOT NULL,    -- its place in its branch, from 1
  jump INTEGER,              -- a far ancestor, chosen so that any other is a few dozen hops away
  agenda INTEGER,            -- the newest agenda entry before it
  body TEXT NOT NULL
) STRICT;
CREATE INDEX entries_by_agent ON entries (agent);

-- Agents whose entries are still to be deleted: there may be too many for one transaction.
CREATE TABLE deleted_agents (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
CREATE TRIGGER note_deleted_agent AFTER DELETE ON agents BEGIN
  INSERT INTO deleted_agents VALUES (old.id);
END;

CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
  -- The agent as it was just before: a fork restores these four.
  previous INTEGER,
  base INTEGER,
  model TEXT,
  thinking TEXT NOT NULL,
  -- Those of the newest input that woke it.
  root INTEGER NOT NULL,
  origin TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'running',
  workedMs INTEGER NOT NULL DEFAULT 0, -- up to its last pause
  workingSince INTEGER, -- null while it is paused
  rounds INTEGER NOT NULL DEFAULT 0,
  steps INTEGER NOT NULL DEFAULT 0, -- calls made
  resumes INTEGER NOT NULL DEFAULT 0, -- crashes since it last stored a whole reply
  reply INTEGER, -- the newest assistant entry
  failure TEXT
) STRICT;
CREATE INDEX runs_by_agent ON runs (agent);

CREATE TABLE inputs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
  requestId TEXT UNIQUE,
  sender TEXT NOT NULL,
  cause TEXT,
  root INTEGER, -- null when it is its own
  origin TEXT NOT NULL,
  body TEXT NOT NULL,
  delivery TEXT NOT NULL,
  wakes INTEGER NOT NULL,
  survivesStop INTEGER NOT NULL,
  state TEXT NOT NULL DEFAULT 'queued',
  returned INTEGER NOT NULL DEFAULT 0,
  run INTEGER,
  at INTEGER NOT NULL
) STRICT;
CREATE INDEX inputs_by_agent ON inputs (agent, state);
CREATE INDEX inputs_by_run ON inputs (run);
CREATE INDEX inputs_returned ON inputs (agent) WHERE returned = 1;

-- Only calls that still lack a result.
CREATE TABLE calls (
  agent TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
  entry INTEGER NOT NULL,
  block INTEGER NOT NULL,
  maxTokens INTEGER, -- the size to which its round's results may take the request
  intent TEXT, -- set once its side effect may have begun
  PRIMARY KEY (agent, entry, block)
) STRICT, WITHOUT ROWID;

CREATE TABLE waits (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
  call TEXT,
  question TEXT NOT NULL,
  askedAt INTEGER NOT NULL,
  expiresAt INTEGER,
  answer TEXT
) STRICT;
CREATE INDEX waits_by_call ON waits (call);
CREATE INDEX waits_by_agent ON waits (agent);
CREATE INDEX open_waits ON waits (agent) WHERE answer IS NULL;

-- Outlives its agent: money spent stays spent.
CREATE TABLE usage (
  agent TEXT NOT NULL,
  run INTEGER NOT NULL,
  root INTEGER NOT NULL,
  origin TEXT NOT NULL,
  at INTEGER NOT NULL,
  model TEXT NOT NULL,
  input INTEGER NOT NULL,
  cacheRead INTEGER NOT NULL,
  cacheWrite INTEGER NOT NULL,
  output INTEGER NOT NULL
) STRICT;
`;
