export default `
CREATE TABLE standing_instructions (
  cone TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
  text TEXT NOT NULL
) STRICT;

CREATE TABLE refinements (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  cone TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
  call TEXT NOT NULL,
  summary TEXT NOT NULL,
  parts TEXT NOT NULL, -- what the user is shown
  changes TEXT NOT NULL, -- each thing whole, before and after
  acceptedAt INTEGER, -- null while it is only proposed
  rolledBackAt INTEGER
) STRICT;
CREATE INDEX refinements_by_cone ON refinements (cone);

-- Skills that may have been written for a refinement which has not yet committed.
CREATE TABLE refinement_writes (skill TEXT PRIMARY KEY, before TEXT, after TEXT) STRICT;
`;
