import { namesBlobs } from "./names-blobs.ts";

export default `
-- A blob with no row here is collected. Triggers fill it: see \`namesBlobs\`.
CREATE TABLE blob_uses (
  source TEXT NOT NULL, -- a table
  row INTEGER NOT NULL,
  blob TEXT NOT NULL,
  PRIMARY KEY (source, row, blob)
) STRICT, WITHOUT ROWID;
CREATE INDEX blob_uses_by_blob ON blob_uses (blob);
${namesBlobs("entries", "body")}
${namesBlobs("inputs", "body")}
`;
