import { namesBlobs } from "./names-blobs.ts";

export default `
CREATE TABLE programs (
  call TEXT PRIMARY KEY,
  agent TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
  plan TEXT NOT NULL,
  allowed INTEGER NOT NULL DEFAULT 0, -- the model calls that the user has agreed to
  usd REAL NOT NULL DEFAULT 0,
  assumedUsd REAL NOT NULL DEFAULT 0,
  requests INTEGER NOT NULL DEFAULT 0,
  unpriced INTEGER NOT NULL DEFAULT 0,
  held TEXT NOT NULL DEFAULT '[]', -- the blobs that its steps have made, until it ends
  coverage TEXT,
  bookmark TEXT -- where Retry goes back to, if the end of its run cut it short
) STRICT;
CREATE INDEX programs_by_agent ON programs (agent);
${namesBlobs("programs", "held")}

-- Keyed by the hash of what was asked, so that nothing is asked twice.
CREATE TABLE program_replies (
  cone TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
  key TEXT NOT NULL,
  call TEXT NOT NULL,
  state TEXT NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (cone, key)
) STRICT;
CREATE INDEX unsettled_program_replies ON program_replies (call) WHERE state IN ('failed', 'doubtful');

CREATE TABLE program_scoops (
  scoop TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
  agent TEXT NOT NULL,
  key TEXT NOT NULL,
  call TEXT NOT NULL,
  root TEXT NOT NULL -- the outermost program's call
) STRICT;
CREATE INDEX program_scoops_by_piece ON program_scoops (agent, key);
CREATE INDEX program_scoops_by_call ON program_scoops (call);
`;
