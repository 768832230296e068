import { namesBlobs } from "./names-blobs.ts";

export default `
-- Attachments that were uploaded and are not yet sent.
CREATE TABLE drafted (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  attachment TEXT NOT NULL
) STRICT;
${namesBlobs("drafted", "attachment")}
`;
