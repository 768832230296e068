export default `
ALTER TABLE agents ADD COLUMN cone TEXT REFERENCES agents ON DELETE CASCADE;
CREATE INDEX agents_by_cone ON agents (cone, archived);

-- Outlives its scoop, as the scoop's folder does.
CREATE TABLE scoop_handles (handle TEXT PRIMARY KEY, slug TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX handles_by_slug ON scoop_handles (slug);

CREATE TABLE scoops (
  id TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
  parent TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'live',
  depth INTEGER NOT NULL, -- 0 for a lasting scoop; for a one-shot, how deeply it is nested
  muted INTEGER NOT NULL DEFAULT 0,
  turn INTEGER,   -- its cone's run, if an agent started it
  startedBy TEXT, -- the call
  droppedBy TEXT, -- the call
  brief TEXT NOT NULL
) STRICT;
CREATE INDEX scoops_by_turn ON scoops (turn);
CREATE INDEX scoops_by_parent ON scoops (parent, state);

-- What a rewind follows: from a call to the scoops it started, dropped, muted or gave work to.
CREATE INDEX scoops_by_start ON scoops (startedBy);
CREATE INDEX scoops_by_drop ON scoops (droppedBy);
CREATE INDEX inputs_by_cause ON inputs (cause) WHERE cause IS NOT NULL;
CREATE TABLE scoop_mutes (cause TEXT NOT NULL, scoop TEXT NOT NULL, was INTEGER NOT NULL) STRICT;
CREATE INDEX mutes_by_cause ON scoop_mutes (cause);

CREATE TABLE scoop_requests (
  id INTEGER PRIMARY KEY REFERENCES inputs ON DELETE CASCADE,
  scoop TEXT NOT NULL,
  asker TEXT, -- the agent that is told of the answer
  quiet INTEGER NOT NULL DEFAULT 0, -- telling it starts no run
  status TEXT, -- null until it is answered
  answeredIn INTEGER,
  kept INTEGER NOT NULL DEFAULT 0, -- held back by a mute or a wait
  lick TEXT,
  filed INTEGER NOT NULL DEFAULT 0,
  report TEXT
) STRICT;
CREATE INDEX requests_by_scoop ON scoop_requests (scoop);
CREATE INDEX requests_by_lick ON scoop_requests (lick) WHERE lick IS NOT NULL;
CREATE INDEX unfiled_reports ON scoop_requests (id) WHERE filed = 0 AND status IS NOT NULL;

-- Which lick told a cone of its scoop's open approval.
CREATE TABLE sudo_requests (wait TEXT PRIMARY KEY, lick TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE scoop_waits (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
  scoops TEXT NOT NULL,
  deadline INTEGER,
  quiet INTEGER NOT NULL DEFAULT 0,
  cause TEXT,
  chain TEXT
) STRICT;
`;
