export default `
ALTER TABLE usage ADD COLUMN usd REAL; -- at the price of the time; null if that was unknown
ALTER TABLE usage ADD COLUMN assumedUsd REAL NOT NULL DEFAULT 0; -- what budgets were then charged instead
ALTER TABLE usage ADD COLUMN estimated INTEGER NOT NULL DEFAULT 0; -- the provider gave no count
CREATE INDEX usage_by_run ON usage (run);

-- The usage table summed as it is written, so that no report reads it.
CREATE TABLE usage_totals (
  day TEXT NOT NULL,   -- local; empty for an agent's whole life
  facet TEXT NOT NULL, -- agent, cone, model or origin
  id TEXT NOT NULL,
  name TEXT NOT NULL,  -- as it last was, for when the agent is gone
  usd REAL NOT NULL,
  assumedUsd REAL NOT NULL,
  requests INTEGER NOT NULL,
  unpriced INTEGER NOT NULL,
  inputTokens INTEGER NOT NULL,
  cacheReadTokens INTEGER NOT NULL,
  cacheWriteTokens INTEGER NOT NULL,
  outputTokens INTEGER NOT NULL,
  timedTokens INTEGER NOT NULL, -- the output of the requests that finished,
  timedMs REAL NOT NULL,        -- and how long those took
  PRIMARY KEY (day, facet, id)
) STRICT, WITHOUT ROWID;

-- What counts against each budget. Here an unpriced request is at the catalog's highest price.
CREATE TABLE ledger (
  scope TEXT PRIMARY KEY,
  usd REAL NOT NULL DEFAULT 0,
  tokens INTEGER NOT NULL DEFAULT 0,
  turns INTEGER NOT NULL DEFAULT 0,
  ms REAL NOT NULL DEFAULT 0,
  raised TEXT NOT NULL DEFAULT '{}',
  approvedTurns INTEGER NOT NULL DEFAULT 0 -- its turns when the user last said to go on
) STRICT, WITHOUT ROWID;

CREATE TABLE agent_budgets (
  agent TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
  budget TEXT NOT NULL,
  within TEXT -- the agent whose budget it also spends
) STRICT, WITHOUT ROWID;

-- Open runs that are due to ask their model, and yet have no request out.
CREATE TABLE resting_runs (run INTEGER PRIMARY KEY) STRICT;

-- Requests that are out on a run's behalf, such as summaries.
CREATE TABLE side_requests (id INTEGER PRIMARY KEY AUTOINCREMENT, estimate TEXT NOT NULL) STRICT;
`;
