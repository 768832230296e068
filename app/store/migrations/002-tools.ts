export default `
-- What each agent last saw of a file, so that it never overwrites a change it does not know of.
CREATE TABLE seen_files (
  agent TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
  path TEXT NOT NULL,    -- with symlinks resolved
  version TEXT NOT NULL, -- the content's hash, or the stamp of a file too large to read whole
  PRIMARY KEY (agent, path)
) STRICT, WITHOUT ROWID;

-- Commands that may still have processes. A row outlives its agent, as they might.
CREATE TABLE process_groups (
  mark TEXT NOT NULL,
  launcher INTEGER NOT NULL,
  leader INTEGER NOT NULL,
  PRIMARY KEY (mark, leader)
) STRICT, WITHOUT ROWID;
`;
