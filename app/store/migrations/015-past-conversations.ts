export default `
-- An archived cone that holds what another had said, up to the entry "through", when it began anew.
CREATE TABLE past_conversations (
  id TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
  cone TEXT NOT NULL,
  through INTEGER NOT NULL
) STRICT;

-- Cones that begin anew as soon as their run has stopped.
CREATE TABLE starting_anew (cone TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE) STRICT, WITHOUT ROWID;

CREATE INDEX inputs_from_user ON inputs (agent) WHERE sender = 'user';
`;
