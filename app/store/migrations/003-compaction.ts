export default `
-- A compaction under way. It is deleted when its summary becomes an entry.
CREATE TABLE compactions (
  agent TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
  plan TEXT NOT NULL,
  summary TEXT -- set once written
) STRICT;
`;
