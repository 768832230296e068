export default `
ALTER TABLE agents ADD COLUMN mode TEXT NOT NULL DEFAULT 'auto';
ALTER TABLE agents ADD COLUMN modeAfterPlan TEXT NOT NULL DEFAULT 'auto'; -- where an accepted plan leads

-- What the user has answered "Always" to.
CREATE TABLE grants (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
  scope TEXT NOT NULL,
  grantedAt INTEGER NOT NULL,
  UNIQUE (agent, scope)
) STRICT;
`;
