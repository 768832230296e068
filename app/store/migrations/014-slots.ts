import { namesBlobs } from "./names-blobs.ts";

export default `
CREATE TABLE slots (
  id INTEGER PRIMARY KEY,
  agent TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
  entry INTEGER, -- the agent's head when it was made: it exists on the branches through there
  name TEXT NOT NULL,
  kind TEXT NOT NULL,
  source TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  lines INTEGER NOT NULL,
  files INTEGER NOT NULL,
  content TEXT NOT NULL, -- the blob, and where in it
  layout TEXT NOT NULL   -- members and line marks; last, because it may be long
) STRICT;
CREATE INDEX slots_by_name ON slots (agent, name);
${namesBlobs("slots", "content")}
`;
