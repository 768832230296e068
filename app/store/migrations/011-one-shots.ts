export default `
CREATE TABLE one_shots (
  id TEXT PRIMARY KEY REFERENCES scoops ON DELETE CASCADE,
  caller TEXT, -- the agent whose command started it; null for the user's shell
  call TEXT,
  phase TEXT NOT NULL DEFAULT 'working',
  tie TEXT NOT NULL DEFAULT 'attached',
  lick TEXT,
  quiet INTEGER NOT NULL DEFAULT 0, -- its lick starts no run
  session TEXT,
  transcript TEXT NOT NULL,
  firstRun INTEGER NOT NULL,
  repairs INTEGER NOT NULL DEFAULT 0,
  schema TEXT,
  ending TEXT
) STRICT;
CREATE INDEX one_shots_by_session ON one_shots (session) WHERE session IS NOT NULL;
CREATE INDEX unsettled_one_shots ON one_shots (caller) WHERE tie <> 'settled';
`;
