export default `
-- What the user has said about a folder's own .pi/ and .agents/.
CREATE TABLE folderTrust (
  folder TEXT PRIMARY KEY, -- with links resolved
  trusted INTEGER NOT NULL
) STRICT;
`;
